import * as Effect from "effect/Effect"
import type * as Schedule from "effect/Schedule"
import * as Aim from "./Aim.js"
import * as Limits from "./Limits.js"
import * as Moment from "./Moment.js"
import * as Pace from "./Pace.js"
import type { Look, Probe, Timing } from "./Probe.js"
import * as Progress from "./Progress.js"
import * as Verdict from "./Verdict.js"

/** A first look that takes longer than this is listened through, since the window may change under it. */
const slowLookMs = 200

const nothingSeen: Verdict.Seen = { summary: "nothing was read", observation: {} }

/** One look, which is unknown if it has not ended by `limit`. */
export const lookOnce = <A, E, R>(probe: Probe<A, E, R>, look: Look, limit: number, lastSeen = nothingSeen) => {
  const gap = { reason: "truncated_deadline", detail: "the last look did not finish in time" } as const
  return probe.look(look).pipe(
    Limits.cutOffAt(limit, Effect.succeed(Verdict.missed(lastSeen, [gap]))),
    Effect.tap((verdict) => Effect.annotateCurrentSpan("verdict", verdict._tag)),
    Effect.withSpan("deskwait.look", { attributes: { stage: look.stage }, captureStackTrace: false }),
  )
}

/** Looks until the probe holds or the deadline has passed, and gives the last verdict. Looks never overlap. */
export const run = <A, E, R, R2>(
  probe: Probe<A, E, R>,
  timing: Timing,
  schedule: Schedule.Schedule<unknown, void, R2>,
  onLook: () => void,
): Effect.Effect<Verdict.Verdict<A>, E, R | R2> =>
  Effect.gen(function* () {
    const pace = Pace.make(schedule, timing)
    const limit = timing.deadline + Limits.lookGraceMs
    const stage = timing.deadline > timing.startedAt ? "waiting" : "last"
    let look: Look = { ...timing, stage, since: yield* Moment.now, aim: Aim.presence, near: [] }
    let verdict: Verdict.Verdict<A> | undefined

    // Listening costs the app something, so a condition that already holds never starts it, unless its look is slow.
    const hasLooked = yield* Effect.makeLatch()
    const listening = Effect.zipRight(Effect.timeoutOption(hasLooked.await, slowLookMs), probe.listen(pace.notify))
    yield* Effect.forkScoped(Effect.interruptible(listening))

    while (true) {
      const began = yield* Moment.now
      onLook()
      verdict = yield* lookOnce(probe, look, limit, verdict?.seen)
      const ended = yield* Moment.now
      const tooLateForAnother =
        ended.ms >= timing.deadline && 2 * ended.ms - began.ms >= timing.deadline + Limits.readGraceMs
      if (Verdict.isHolds(verdict) || look.stage === "last" || tooLateForAnother) return verdict

      yield* Progress.report({ _tag: "Looked", summary: verdict.seen.summary })
      yield* hasLooked.open
      look = { ...look, ...(yield* pace.next({ since: look.since, began, ended, lookAgainAt: verdict.lookAgainAt })) }
    }
  }).pipe(Effect.scoped) as Effect.Effect<Verdict.Verdict<A>, E, R | R2>
