import * as Arr from "effect/Array"
import type { Gap } from "../port/index.js"
import type { Observation, WindowTarget } from "../request/Results.js"

/** What a look saw, whichever way its verdict went. */
export interface Seen {
  /** A clause that states the fact: `mousepad shows no button "Save"`. */
  readonly summary: string
  readonly observation: Observation
  /** A sentence on what to try. */
  readonly advice?: string | undefined
  /** Set when there was nothing to look in. */
  readonly missing?: "app" | "window" | undefined
  /** The window that was found or looked in. */
  readonly window?: WindowTarget | undefined
}

interface Judged {
  readonly seen: Seen
  /** What the look could not see. Something that was found holds in spite of them. */
  readonly gaps: ReadonlyArray<Gap>
  /** Asks for a look at this time, when the mere passing of time could change the verdict. */
  readonly lookAgainAt?: number | undefined
}

export interface Holds<A> extends Judged {
  readonly _tag: "Holds"
  readonly value: A
}
export interface DoesNotHold extends Judged {
  readonly _tag: "DoesNotHold"
}
export interface Unknown extends Judged {
  readonly _tag: "Unknown"
}

export type Verdict<A> = Holds<A> | DoesNotHold | Unknown

export const holds = <A>(value: A, seen: Seen, gaps: ReadonlyArray<Gap> = []): Holds<A> => ({
  _tag: "Holds",
  value,
  seen,
  gaps,
})

/** A large tree can have thousands of gaps, and most say the same. */
export const distinct = (gaps: ReadonlyArray<Gap>): ReadonlyArray<Gap> => {
  const byDetail = new Map(gaps.map((gap) => [`${gap.reason} ${gap.detail}`, gap]))
  return Object.values(Arr.groupBy(byDetail.values(), ({ reason }) => reason)).flatMap((same) => same.slice(0, 3))
}

/** Absent only when certain: every miss becomes a verdict here, and one that had a gap proves nothing. */
export const missed = (seen: Seen, gaps: ReadonlyArray<Gap> = []): DoesNotHold | Unknown => ({
  _tag: gaps.length === 0 ? "DoesNotHold" : "Unknown",
  seen,
  gaps: distinct(gaps),
})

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

/** Unknown stays unknown. */
export const not = (verdict: Verdict<unknown>): Verdict<void> => {
  const { lookAgainAt, seen } = verdict
  if (verdict._tag === "Unknown") return verdict
  return { ...(isHolds(verdict) ? missed(seen) : holds(undefined, seen)), lookAgainAt }
}

const together = (verdicts: ReadonlyArray<Verdict<unknown>>) => {
  const seen = verdicts.map((verdict) => verdict.seen)
  const times = verdicts.flatMap((verdict) => verdict.lookAgainAt ?? [])
  const branches = Object.assign({}, ...seen.map(({ observation }) => observation.branches))
  return {
    seen: {
      summary: Arr.dedupe(seen.map(({ summary }) => summary)).join("; "),
      observation: { branches },
      advice: seen.find(({ advice }) => advice !== undefined)?.advice,
      window: seen.find(({ window }) => window !== undefined)?.window,
    },
    gaps: verdicts.flatMap((verdict) => (verdict._tag === "Unknown" ? verdict.gaps : [])),
    lookAgainAt: times.length === 0 ? undefined : Math.min(...times),
  }
}

/** The first that holds; else unknown if any is. */
export const some = <A>(verdicts: ReadonlyArray<Verdict<A>>): Verdict<A> => {
  const decisive = verdicts.length === 1 ? verdicts[0] : verdicts.find(isHolds)
  if (decisive !== undefined) return decisive
  const { gaps, lookAgainAt, seen } = together(verdicts)
  return { ...missed(seen, gaps), lookAgainAt }
}

/** Holds if all do. One that certainly does not hold decides, whatever else is unknown. */
export const every = <A>(verdicts: ReadonlyArray<Verdict<A>>): Verdict<ReadonlyArray<A>> => {
  const { gaps, lookAgainAt, seen } = together(verdicts)
  if (verdicts.every(isHolds)) {
    const values = verdicts.map(({ value }) => value)
    return holds(
      values,
      seen,
      verdicts.flatMap((verdict) => verdict.gaps),
    )
  }
  return { ...missed(seen, verdicts.some(({ _tag }) => _tag === "DoesNotHold") ? [] : gaps), lookAgainAt }
}
