import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { Desktop, type DesktopError } from "./port/index.js"
import * as Limits from "./wait/Limits.js"
import * as Moment from "./wait/Moment.js"
import { WaitTimeout } from "./wait/WaitTimeout.js"

// Failure is left for the first wait to report: a budget may hold no desktop condition at all.
const warmUp = Effect.ignore(Effect.flatMap(Effect.serviceOptional(Desktop), (desktop) => desktop.ready))

/** The caller's own code runs inside a budget, so an interruption waits for its finalizers as any other would. */
const forFinalizers = { whenCutOff: 1_000, whenInterrupted: Number.POSITIVE_INFINITY }

/**
 * One deadline for every wait inside. A wait with no timeout of its own takes what is left, and anything still running
 * 10 s past the deadline is interrupted.
 */
export const within =
  (duration: Duration.DurationInput) =>
  <A, E, R>(self: Effect.Effect<A, E, R>): Effect.Effect<A, E | DesktopError | WaitTimeout, R> =>
    Effect.gen(function* () {
      const ms = Duration.toMillis(duration)
      yield* Limits.refuseAboveCap(ms)
      yield* warmUp
      const elapsedMs = ms + Limits.overtimeMs
      const message = `A step was still running ${Moment.format(Limits.overtimeMs)} after the budget of ${Moment.format(ms)} ran out.`
      const gaps = [{ reason: "truncated_deadline", detail: "a step was cut off before it could tell" }] as const
      const overrun = Effect.failSync(
        () => new WaitTimeout({ message, elapsedMs, polls: 0, lastObservation: {}, gaps }),
      )
      return yield* self.pipe(
        Limits.sharing(ms, { replacesDefault: true }),
        Limits.cutOffAt((yield* Moment.millis) + elapsedMs, overrun, forFinalizers),
      )
    })

/** Replaces the 45 s cap on timeouts and budgets, for callers that can wait longer. */
export const maxTimeout = (duration: Duration.DurationInput): Layer.Layer<never> =>
  Layer.succeed(Limits.MaxTimeout, Duration.toMillis(duration))
