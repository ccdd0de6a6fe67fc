import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { readMs } from "../read/Once.js"
import * as Aim from "../wait/Aim.js"
import * as Limits from "../wait/Limits.js"
import * as Loop from "../wait/Loop.js"
import * as Moment from "../wait/Moment.js"
import * as Pace from "../wait/Pace.js"
import { type Condition, type Look, type Probe, start } from "../wait/Probe.js"
import type { Verdict } from "../wait/Verdict.js"

/** A wait's loop with no end, which takes one look each time that it is pulled. */
const verdictsOf = <A, E, R>(probe: Probe<A, E, R>): Stream.Stream<Verdict<A>, E, R> =>
  Stream.unwrapScoped(
    Effect.gen(function* () {
      const timing = { startedAt: yield* Moment.millis, deadline: Number.POSITIVE_INFINITY, isArmed: false }
      const pace = Pace.make(Pace.defaultSchedule, timing)
      yield* Effect.forkScoped(Effect.interruptible(probe.listen(pace.notify)))
      let previous: Pace.Previous | undefined

      return Stream.repeatEffect(
        Effect.gen(function* () {
          const pulled = yield* Moment.now
          const cue = previous && (yield* pace.next(previous))
          // Another wait's reading may serve, but not one from the time when the consumer was busy.
          const since = cue !== undefined && Moment.isAfter(cue.since, pulled) ? cue.since : pulled
          const began = yield* Moment.now
          const deadline = began.ms + readMs
          // A wait makes up for its shortcuts in its last look. A watch has none, so each look must be thorough.
          const look: Look = { ...timing, deadline, stage: "waiting", aim: Aim.everything, near: [], since }
          const verdict = yield* Loop.lookOnce(probe, look, deadline + Limits.lookGraceMs)
          previous = { since, began, ended: yield* Moment.now, verdict }
          return verdict
        }),
      )
    }),
  )

/** Looks at a condition for as long as the stream runs. Each alternative has its own loop, as it has in a wait. */
export const follow = <A, E, R>(
  condition: Condition<A, E, R>,
  select: (verdicts: Stream.Stream<Verdict<A>, E, R>) => Stream.Stream<A, E, R>,
): Stream.Stream<A, E, R> =>
  Stream.unwrapScoped(
    Effect.map(condition[start], (probes) =>
      probes.length === 1
        ? select(verdictsOf(probes[0]))
        : Stream.mergeAll(probes.map(verdictsOf).map(select), { concurrency: "unbounded", bufferSize: 1 }),
    ),
  )
