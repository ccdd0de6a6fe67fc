export const gapReasons = [
  "truncated_depth",
  "truncated_count",
  "truncated_children",
  "truncated_deadline",
  "truncated_text",
  "incomplete_read",
  "partial_inventory",
  "unresponsive",
  "no_accessibility",
  "virtualized",
  "obscured",
  "locked",
  "ambiguous",
  "scope_missing",
] as const

/** Why something could not be seen. docs/certainty.md says what to do about each. */
export type GapReason = (typeof gapReasons)[number]

/** Something that a read could not see. */
export interface Gap {
  readonly reason: GapReason
  /** A clause for a person, without a full stop: "mousepad (pid 412) has not answered for 2.0 s". */
  readonly detail: string
}

/** What a read saw, and what it could not see. With no gaps, whatever is not in `value` was not there. */
export interface Reading<A> {
  readonly value: A
  readonly gaps: ReadonlyArray<Gap>
}
