import * as Arr from "effect/Array"
import * as Gaps from "../match/Gaps.js"
import type { Gap } from "../port/index.js"
import type { Observation, WindowTarget } from "../request/Results.js"
import * as Moment from "./Moment.js"

/** What a look saw, whichever way its verdict went. */
export interface Seen {
  /** A clause that states the fact: `mousepad shows no button "Save"`. */
  readonly summary: string
  /** The summary for logs and histories, if that differs. It has no field's value and no detail that keeps changing. */
  readonly gist?: string | undefined
  readonly observation: Observation
  /** A sentence on what to try. */
  readonly advice?: string | undefined
  /** Set when there was nothing to look in. */
  readonly missing?: "app" | "window" | undefined
  /** The window that was found or looked in. */
  readonly window?: WindowTarget | undefined
}

export const gistOf = ({ gist, summary }: Seen) => gist ?? summary

/** Adds a clause to what was seen. If `detail` is given, the summary gets that, and only the gist gets `clause`. */
export const adding = (seen: Seen, clause: string, detail = clause): Seen => ({
  ...seen,
  summary: `${seen.summary}, ${detail}`,
  gist: `${gistOf(seen)}, ${clause}`,
})

interface Judged {
  readonly seen: Seen
  /** What the look could not see. Something that was found holds in spite of them, but its value may be incomplete. */
  readonly gaps: ReadonlyArray<Gap>
  /** Gaps that lie away from where the sought thing is or was. They could hide a similar thing, but not this one. */
  readonly gapsElsewhere?: ReadonlyArray<Gap> | undefined
  /** Asks for a look at this time, when the mere passing of time could change the verdict. */
  readonly lookAgainAt?: number | undefined
}

export interface Holds<A> extends Judged {
  readonly _tag: "Holds"
  readonly value: A
}
export interface DoesNotHold extends Judged {
  readonly _tag: "DoesNotHold"
  readonly gaps: readonly []
}
export interface Unknown extends Judged {
  readonly _tag: "Unknown"
  readonly gaps: Arr.NonEmptyReadonlyArray<Gap>
}
/**
 * Everything was seen, but more time must pass before the condition can be decided. Neither the condition nor its
 * negation holds, and a wait that ends on this verdict is a timeout with no gaps.
 */
export interface TooEarly extends Judged {
  readonly _tag: "TooEarly"
  readonly gaps: readonly []
}

export type Verdict<A> = Holds<A> | DoesNotHold | Unknown | TooEarly

export const holds = <A>(value: A, seen: Seen, gaps: ReadonlyArray<Gap>): Holds<A> => ({
  _tag: "Holds",
  value,
  seen,
  gaps,
})

/** The gaps for a result: no duplicates, and at most three for each reason, since a large tree can have thousands. */
export const distinct = (gaps: ReadonlyArray<Gap>): ReadonlyArray<Gap> => {
  const byDetail = new Map(gaps.map((gap) => [`${gap.reason} ${gap.detail}`, Gaps.withoutPlace(gap)]))
  return Object.values(Arr.groupBy(byDetail.values(), ({ reason }) => reason)).flatMap((same) => same.slice(0, 3))
}

/** The verdict for a miss. Every miss comes through here, so that one with a gap is always unknown and never absent. */
export const missed = (seen: Seen, gaps: ReadonlyArray<Gap>): DoesNotHold | Unknown =>
  Arr.isNonEmptyReadonlyArray(gaps) ? { _tag: "Unknown", seen, gaps } : { _tag: "DoesNotHold", seen, gaps: [] }

export const tooEarly = (seen: Seen, lookAgainAt: number | undefined): TooEarly => ({
  _tag: "TooEarly",
  seen,
  gaps: [],
  lookAgainAt,
})

const replaceGaps = <A>(verdict: Verdict<A>, gaps: ReadonlyArray<Gap>): Verdict<A> => {
  if (isHolds(verdict)) return { ...verdict, gaps }
  return gaps.length === 0 ? verdict : { ...verdict, ...missed(verdict.seen, gaps) }
}

/** Adds gaps to a verdict. One that holds still holds, and any other becomes unknown. */
export const withGaps = <A>(verdict: Verdict<A>, gaps: ReadonlyArray<Gap>) =>
  replaceGaps(verdict, [...verdict.gaps, ...gaps])

/** The verdict as a wait ends on it, with its gaps as results give them. */
export const published = <A>(verdict: Verdict<A>) => replaceGaps(verdict, distinct(verdict.gaps))

/** Holds if anything was found, even in a partial read. */
export const found = <A>(
  things: ReadonlyArray<A>,
  seen: Seen,
  gaps: ReadonlyArray<Gap>,
): Verdict<Arr.NonEmptyReadonlyArray<A>> =>
  Arr.isNonEmptyReadonlyArray(things) ? holds(things, seen, gaps) : missed(seen, gaps)

export const isHolds = <A>(verdict: Verdict<A>): verdict is Holds<A> => verdict._tag === "Holds"

export const map = <A, B>(verdict: Verdict<A>, f: (value: A, seen: Seen) => B): Verdict<B> =>
  isHolds(verdict) ? { ...verdict, value: f(verdict.value, verdict.seen) } : verdict

/** Negates a verdict. One that is unknown or too early to tell stays as it is. */
export const not = (verdict: Verdict<unknown>): Verdict<void> => {
  const { lookAgainAt, seen } = verdict
  if (verdict._tag === "Unknown" || verdict._tag === "TooEarly") return verdict
  return { ...(isHolds(verdict) ? missed(seen, []) : holds(undefined, seen, [])), lookAgainAt }
}

const together = (verdicts: ReadonlyArray<Verdict<unknown>>) => {
  const seen = verdicts.map((verdict) => verdict.seen)
  const branches = Object.assign({}, ...seen.map(({ observation }) => observation.branches))
  return {
    seen: {
      summary: Arr.dedupe(seen.map(({ summary }) => summary)).join("; "),
      gist: Arr.dedupe(seen.map(gistOf)).join("; "),
      observation: { branches },
      advice: seen.find(({ advice }) => advice !== undefined)?.advice,
      window: seen.find(({ window }) => window !== undefined)?.window,
    },
    gapsElsewhere: verdicts.flatMap((verdict) => verdict.gapsElsewhere ?? []),
    lookAgainAt: Moment.earliest(verdicts.map((verdict) => verdict.lookAgainAt)),
  }
}

/** Combines verdicts when no single one settles the whole: unknown if any is, else too early if any is, else a miss. */
const undecided = (verdicts: ReadonlyArray<Verdict<unknown>>): Verdict<never> => {
  const joint = together(verdicts)
  const gaps = verdicts.flatMap((verdict) => (verdict._tag === "Unknown" ? verdict.gaps : []))
  const isEarly = gaps.length === 0 && verdicts.some(({ _tag }) => _tag === "TooEarly")
  return { ...joint, ...(isEarly ? tooEarly(joint.seen, joint.lookAgainAt) : missed(joint.seen, gaps)) }
}

/** The first that holds, if any does. */
export const some = <A>(verdicts: ReadonlyArray<Verdict<A>>): Verdict<A> =>
  (verdicts.length === 1 ? verdicts[0] : verdicts.find(isHolds)) ?? undecided(verdicts)

/** Holds if all do. One that certainly does not hold decides, whatever else is unknown. */
export const every = <A>(verdicts: ReadonlyArray<Verdict<A>>): Verdict<ReadonlyArray<A>> => {
  const joint = together(verdicts)
  if (verdicts.every(isHolds)) {
    const [values, gaps] = [verdicts.map(({ value }) => value), verdicts.flatMap((verdict) => verdict.gaps)]
    return { ...joint, ...holds(values, joint.seen, gaps) }
  }
  return verdicts.some(({ _tag }) => _tag === "DoesNotHold")
    ? { ...joint, ...missed(joint.seen, []) }
    : undecided(verdicts)
}
