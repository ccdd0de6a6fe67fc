import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import { DesktopError } from "../port/index.js"
import * as Moment from "./Moment.js"

const defaultTimeoutMs = 10_000
export const defaultMaxTimeoutMs = 45_000
/** A running look is cut off this long after the deadline. A wait promises to end within 2 s of its deadline. */
export const lookGraceMs = 1_850
/** Reads must return what they have this long after the deadline, so that their look ends before it is cut off. */
export const readGraceMs = 1_600

/** How long an inspection may take. The inspection after a match may begin as late as the wait's deadline. */
export class InspectionTime extends Context.Reference<InspectionTime>()("deskwait/InspectionTime", {
  defaultValue: () => 10_000,
}) {}

/** How long work may go on past a deadline: long enough for an inspection, and for the last look. */
export const overtime = Effect.map(InspectionTime, (ms) => Math.max(ms, lookGraceMs + 50))

export class MaxTimeout extends Context.Reference<MaxTimeout>()("deskwait/MaxTimeout", {
  defaultValue: () => defaultMaxTimeoutMs,
}) {}

interface Shared {
  readonly deadline: number
  /** Whether a wait with no timeout of its own takes all that is left. */
  readonly replacesDefault: boolean
}

class SharedDeadline extends Context.Reference<SharedDeadline>()("deskwait/SharedDeadline", {
  defaultValue: (): Shared => ({ deadline: Number.POSITIVE_INFINITY, replacesDefault: false }),
}) {}

export const aboveCap = (ms: number, cap: number) =>
  new DesktopError({
    reason: "invalid_request",
    message: `\`timeout_ms\` is ${ms} ms, above the cap of ${cap} ms. Wait again after it, or raise the cap with --max-timeout (in the library, Budget.maxTimeout).`,
    path: ["timeout_ms"],
  })

export const refuseAboveCap = (ms: number | undefined): Effect.Effect<void, DesktopError> =>
  Effect.flatMap(MaxTimeout, (cap) => (ms === undefined || ms <= cap ? Effect.void : aboveCap(ms, cap)))

/** Gives all the waits in an effect one deadline, `ms` from now. An enclosing deadline that comes sooner wins. */
export const sharing =
  (ms: number, options: { readonly replacesDefault: boolean }) =>
  <A, E, R>(self: Effect.Effect<A, E, R>): Effect.Effect<A, E, R> =>
    Effect.flatMap(Moment.millis, (now) =>
      Effect.flatMap(SharedDeadline, (outer) =>
        Effect.provideService(self, SharedDeadline, {
          deadline: Math.min(outer.deadline, now + ms),
          replacesDefault: outer.replacesDefault || options.replacesDefault,
        }),
      ),
    )

/** When the inspection after a wait that ended at `endedAt` must be over. */
export const endOfInspection = (endedAt: number) =>
  Effect.zipWith(SharedDeadline, InspectionTime, ({ deadline }, ms) => Math.min(endedAt, deadline) + ms)

/** The deadline of a wait that starts at `now`. */
export const deadlineFor = (now: number, timeoutMs: number | undefined) =>
  Effect.zipWith(SharedDeadline, MaxTimeout, (shared, cap) => {
    const own = timeoutMs ?? (shared.replacesDefault ? cap : Math.min(cap, defaultTimeoutMs))
    return Math.max(now, Math.min(shared.deadline, now + own))
  })

/** How long to wait for an effect's finalizers: once it has been cut off, and once its caller has been interrupted. */
interface Patience {
  readonly whenCutOff: number
  readonly whenInterrupted: number
}

/**
 * Runs an effect until the time `at`, and then gives `otherwise`. The effect runs in a daemon fiber, so that one which
 * is slow to stop holds the caller up only for as long as `patience` allows.
 */
export const cutOffAt =
  <B, E2>(at: number, otherwise: Effect.Effect<B, E2>, patience: Patience = { whenCutOff: 0, whenInterrupted: 250 }) =>
  <A, E, R>(self: Effect.Effect<A, E, R>): Effect.Effect<A | B, E | E2, R> =>
    Effect.acquireUseRelease(
      Effect.forkDaemon(Effect.interruptible(self)),
      (fiber) =>
        Effect.raceFirst(
          Effect.interruptible(Fiber.join(fiber)),
          Effect.interruptible(Effect.zipRight(Moment.sleepUntil(at), otherwise)),
        ),
      (fiber, exit) => {
        if (fiber.unsafePoll() !== null) return Effect.void
        const ms = Exit.isInterrupted(exit) ? patience.whenInterrupted : patience.whenCutOff
        const ended = Effect.interruptible(Effect.timeoutOption(Fiber.await(fiber), ms))
        // A finalizer can't be interrupted, so the bounded wait runs in a fiber of its own.
        const waited = ms === 0 ? Effect.void : Effect.flatMap(Effect.forkDaemon(ended), Fiber.await)
        return Effect.zipRight(Fiber.interruptFork(fiber), waited)
      },
    )

/** The timeout that a wait with none of its own would get now. */
export const defaultTimeout = Effect.flatMap(Moment.millis, (now) =>
  Effect.map(deadlineFor(now, undefined), (deadline) => Math.round(deadline - now)),
)
