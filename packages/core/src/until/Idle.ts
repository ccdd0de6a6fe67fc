/** Spares an idle app the looks of the default schedule, which could only find what the look before them did. */
import * as Effect from "effect/Effect"
import type { Judge } from "../absence/Confirm.js"
import type { Need, Resolver } from "../locate/Resolver.js"
import * as Gaps from "../match/Gaps.js"
import type { WindowFacts } from "../port/index.js"
import * as Aim from "../wait/Aim.js"
import * as Moment from "../wait/Moment.js"
import type { Look } from "../wait/Probe.js"
import type { Verdict } from "../wait/Verdict.js"

/** A backend can overlook a change that comes while the app is being read, so an idle app is still read this often. */
const longestRestMs = 5_000

interface Miss<A> {
  readonly verdict: Verdict<A>
  readonly windows: ReadonlyArray<WindowFacts>
  /** No reading that it rests on began before this. */
  readonly readFrom: number
}

/** Whether the same trees would give this verdict again. A quick search leaves the gap `truncated_deadline`. */
const isPlainMiss = ({ _tag, gaps, lookAgainAt }: Verdict<unknown>) =>
  (_tag === "DoesNotHold" || _tag === "Unknown") &&
  lookAgainAt === undefined &&
  gaps.every((gap) => Gaps.isStanding(gap) || gap.reason === "truncated_deadline")

/**
 * Makes the look function for one wait. It repeats the latest miss for as long as the app has done nothing and no hint
 * has come. Only a miss that can't end the wait is ever repeated, so this may delay a match, and never gives a verdict.
 */
export const sparing = <A>({ containers, reader }: Resolver, need: Need, judge: Judge<A>) => {
  let miss: Miss<A> | undefined

  const stillStands = ({ readFrom, windows }: Miss<A>) =>
    Effect.gen(function* () {
      const ageMs = (yield* Moment.millis) - readFrom
      if (ageMs >= longestRestMs) return false
      return yield* Effect.every(windows, (window) => Effect.map(reader.idleMs(window), (ms) => ms > ageMs))
    })

  return (look: Look) =>
    Effect.gen(function* () {
      const { provesMiss } = Aim.needs(look)
      if (miss && look.isRoutine && !provesMiss && (yield* stillStands(miss))) return miss.verdict
      const found = yield* containers(look, need)
      const verdict = yield* judge(look, found)
      const windows = found.value.map(({ window }) => window)
      const readFrom = Math.min(look.since.ms, look.hintedAt?.trees.ms ?? look.since.ms)
      miss = !provesMiss && windows.length > 0 && isPlainMiss(verdict) ? { verdict, windows, readFrom } : undefined
      return verdict
    })
}
