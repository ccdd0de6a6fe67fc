import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Port from "./desktop/Port.js"
import { Desktop, type DesktopError } from "./port/index.js"
import * as Limits from "./wait/Limits.js"
import * as Moment from "./wait/Moment.js"
import { WaitTimeout } from "./wait/WaitTimeout.js"

// Connects to the desktop before the budget's clock starts. A failure is ignored here and reported by the first wait
// that needs the desktop, since a budget may hold no such wait.
const warmUp = Effect.serviceOptional(Desktop).pipe(
  Effect.flatMap(Port.check),
  Effect.flatMap(({ ready }) => ready),
  Effect.ignore,
)

/** The caller's own code runs inside a budget, so an interruption waits for its finalizers as any other would. */
const forFinalizers = { whenCutOff: 1_000, whenInterrupted: Number.POSITIVE_INFINITY }

/**
 * Sets one deadline for every wait inside. A wait with no timeout of its own takes the time that is left. Anything that
 * is still running 10 s after the deadline is interrupted; `Budget.inspection` changes that allowance.
 *
 * @example
 * ```ts
 * import { Budget, Until, wait } from "deskwait"
 * import { Effect } from "effect"
 *
 * const editor = { app: "mousepad" }
 * const started = wait(Until.windowAppears(editor)).pipe(
 *   Effect.andThen(wait(Until.settled(editor))),
 *   Budget.within("20 seconds"),
 * )
 * ```
 */
export const within =
  (duration: Duration.DurationInput) =>
  <A, E, R>(self: Effect.Effect<A, E, R>): Effect.Effect<A, E | DesktopError | WaitTimeout, R> =>
    Effect.gen(function* () {
      const ms = Duration.toMillis(duration)
      yield* Limits.refuseAboveCap(ms)
      yield* warmUp
      const overtimeMs = yield* Limits.overtime
      const elapsedMs = ms + overtimeMs
      const message = `A step was still running ${Moment.format(overtimeMs)} after the budget of ${Moment.format(ms)} ran out.`
      const gaps = [{ reason: "truncated_deadline", detail: "a step was cut off before it could tell" }] as const
      const overrun = Effect.failSync(
        () => new WaitTimeout({ message, elapsedMs, polls: 0, lastObservation: {}, gaps }),
      )
      return yield* self.pipe(
        Limits.sharing(ms, { replacesDefault: true }),
        Limits.cutOffAt((yield* Moment.millis) + elapsedMs, overrun, forFinalizers),
      )
    })

/**
 * Replaces the 45 s cap on timeouts and budgets, for callers that can wait longer.
 *
 * @example
 * ```ts
 * import { Budget, Until, wait } from "deskwait"
 * import { Effect } from "effect"
 *
 * const closed = wait(Until.appQuit({ app: "backup" }), { timeout: "10 minutes" }).pipe(
 *   Effect.provide(Budget.maxTimeout("1 hour")),
 * )
 * ```
 */
export const maxTimeout = (duration: Duration.DurationInput): Layer.Layer<never> =>
  Layer.succeed(Limits.MaxTimeout, Duration.toMillis(duration))

/**
 * Replaces the 10 s that an inspection may take: `Read.inspect`, or the one after a match, which may begin at the
 * deadline. It is also how long a budget or a workflow lets a step overrun, though never less than a last look needs.
 *
 * @example
 * ```ts
 * import { Budget, Read } from "deskwait"
 * import { Effect } from "effect"
 *
 * const listing = Read.inspect({ app: "soffice" }).pipe(Effect.provide(Budget.inspection("30 seconds")))
 * ```
 */
export const inspection = (duration: Duration.DurationInput): Layer.Layer<never> =>
  Layer.succeed(Limits.InspectionTime, Duration.toMillis(duration))
