/** Actions on a desktop take turns, so that one can't move the focus or the selection while another relies on it. */
import * as Effect from "effect/Effect"
import { perDesktop } from "../desktop/PerDesktop.js"
import * as Port from "../desktop/Port.js"
import { type Action, DesktopError } from "../port/index.js"
import * as Limits from "../wait/Limits.js"
import * as Moment from "../wait/Moment.js"

/** Even an action whose deadline has passed gets this long to queue, and as long again to be sent. */
const leastMs = 5_000

const lockOf = perDesktop(() => Effect.unsafeMakeSemaphore(1))

const timeLeft = Effect.gen(function* () {
  const now = yield* Moment.millis
  const deadline = yield* Limits.deadlineFor(now, yield* Limits.MaxTimeout)
  return Math.max(leastMs, Math.round(deadline - now))
})

const busy = (ms: number) =>
  new DesktopError({
    reason: "busy",
    message: `Nothing was done. Other actions on this desktop were still running after ${Moment.format(ms)}. Try again once they have ended.`,
  })

/** Runs an effect once the actions before it have ended, in this process and in others. */
export const take = <A, E, R>(self: Effect.Effect<A, E, R>) =>
  Effect.gen(function* () {
    const lock = lockOf(yield* Port.desktop)
    const { turn = Effect.void } = yield* Port.actions
    const ms = yield* timeLeft
    let hasBegun = false
    const begin = Effect.suspend(() => {
      hasBegun = true
      return self
    })
    const giveUp = Effect.suspend(() => (hasBegun ? Effect.never : busy(ms)))
    return yield* Effect.raceFirst(
      lock.withPermits(1)(Effect.scoped(Effect.zipRight(turn, begin))),
      Effect.interruptible(Effect.delay(giveUp, ms)),
    )
  })

/** Hands an action to the backend. The caller holds the turn. */
export const send = (action: Action, recheck: Effect.Effect<unknown, DesktopError> = Effect.void) =>
  Effect.gen(function* () {
    const { perform } = yield* Port.actions
    return yield* perform(action, { withinMs: yield* timeLeft, recheck: Effect.asVoid(recheck) })
  })
