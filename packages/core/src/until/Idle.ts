/** Spares an idle app the looks of the default schedule, which could only find what the look before them did. */
import * as Effect from "effect/Effect"
import type { Examine, Examined } from "../absence/Confirm.js"
import type { Reader } from "../desktop/Reader.js"
import type { ContainersFound } from "../locate/Resolver.js"
import * as Gaps from "../match/Gaps.js"
import * as Aim from "../wait/Aim.js"
import * as Moment from "../wait/Moment.js"
import type { Look } from "../wait/Probe.js"
import { isSame } from "../wait/Sameness.js"
import type { Verdict } from "../wait/Verdict.js"

/** A backend can overlook a change that comes while the app is being read, so an idle app is still read this often. */
const longestRestMs = 5_000

interface Miss<A> {
  readonly examined: Examined<A>
  readonly containers: ContainersFound
  /** No reading that it rests on began before this. */
  readonly readFrom: number
}

/** Whether the same trees would give this verdict again. A quick search leaves the gap `truncated_deadline`. */
const isPlainMiss = ({ _tag, gaps, lookAgainAt }: Verdict<unknown>) =>
  (_tag === "DoesNotHold" || _tag === "Unknown") &&
  lookAgainAt === undefined &&
  gaps.every((gap) => Gaps.isStanding(gap) || gap.reason === "truncated_deadline")

const areAlike = (a: ContainersFound, b: ContainersFound) =>
  a.value.length > 0 && isSame([a.value, a.gaps, a.windows.all], [b.value, b.gaps, b.windows.all])

/**
 * Repeats the latest miss for as long as the app has done nothing. Only a miss that can't end the wait is ever repeated,
 * so this may delay a match, and never gives a verdict.
 */
export const sparing = <A>(reader: Reader, examine: Examine<A>): Examine<A> => {
  let miss: Miss<A> | undefined

  const stillStands = ({ containers, readFrom }: Miss<A>, now: ContainersFound) =>
    Effect.gen(function* () {
      const ageMs = (yield* Moment.millis) - readFrom
      if (ageMs >= longestRestMs || !areAlike(containers, now)) return false
      return yield* Effect.every(now.value, ({ window }) => Effect.map(reader.idleMs(window), (ms) => ms > ageMs))
    })

  const maySpare = (look: Look) => look.isRoutine === true && !Aim.needs(look).provesMiss

  return (look, containers) =>
    Effect.gen(function* () {
      if (miss && maySpare(look) && (yield* stillStands(miss, containers))) return miss.examined
      const examined = yield* examine(look, containers)
      const readFrom = Math.min(look.since.ms, look.hintedAt?.trees.ms ?? look.since.ms)
      miss = isPlainMiss(examined.verdict) ? { examined, containers, readFrom } : undefined
      return examined
    })
}
