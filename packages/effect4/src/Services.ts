import * as Plain from "deskwait/promise"
import * as Context from "effect/Context"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as LogLevel from "effect/LogLevel"
import type * as Scope from "effect/Scope"
import * as Struct from "effect/Struct"
import { attempt } from "./Bridge.js"
import type { DesktopError } from "./Errors.js"

/**
 * The methods that only read. Any other counts as an action, so a new tool is never taken to be harmless by default.
 */
export const readOnly = [
  "until",
  "watch",
  "values",
  "wait",
  "apps",
  "windows",
  "dialog",
  "read",
  "inspect",
  "getAppState",
] as const

/**
 * A desktop that can be looked at. `layer` and `TestDesktop.layer` provide it.
 *
 * @example
 * ```ts
 * import { type Desktop, type DesktopError, Read } from "deskwait-effect4"
 * import type { Effect } from "effect"
 *
 * const onlyLooks: Effect.Effect<unknown, DesktopError, Desktop> = Read.apps()
 * ```
 */
export class Desktop extends Context.Service<
  Desktop,
  Pick<Plain.Desktop, (typeof readOnly)[number]> & { readonly at: (target: Plain.Target) => Plain.Reads }
>()("deskwait-effect4/Desktop") {}

/**
 * Input to the desktop. A program whose type lacks this service cannot touch it.
 *
 * @example
 * ```ts
 * import { Act, type Actions, type DesktopError } from "deskwait-effect4"
 * import type { Effect } from "effect"
 *
 * const save: Effect.Effect<unknown, DesktopError, Actions> = Act.click({
 *   in: { app: "mousepad" },
 *   element: { role: "menu_item", title: "Save" },
 * })
 * ```
 */
export class Actions extends Context.Service<Actions, Plain.ToolMethods & Pick<Plain.Desktop, "at">>()(
  "deskwait-effect4/Actions",
) {}

/** For `layerWith`. */
export interface Options extends Pick<Plain.ConnectOptions, "display" | "env"> {
  /** Replaces the 45 s cap on timeouts. */
  readonly maxTimeout?: Duration.Input | undefined
}

/** @internal */
export const millis = (duration: Duration.Input | undefined) =>
  duration === undefined ? undefined : Math.min(Math.round(Duration.toMillis(duration)), Number.MAX_SAFE_INTEGER)

const levels = { debug: "Debug", warn: "Warn", error: "Error" } as const

/**
 * A connection that lasts as long as the scope, and logs to the Logger that is current now.
 *
 * @internal
 */
export const open = <D extends Plain.Desktop>(
  connect: (options: Plain.ConnectionOptions, signal: AbortSignal) => Promise<D>,
  maxTimeout: Duration.Input | undefined,
): Effect.Effect<
  { readonly connection: D; readonly services: Context.Context<Desktop | Actions> },
  DesktopError,
  Scope.Scope
> =>
  Effect.gen(function* () {
    const fork = Effect.runForkWith(yield* Effect.context())
    const options: Plain.ConnectionOptions = {
      maxTimeoutMs: millis(maxTimeout),
      verbose: yield* LogLevel.isEnabled("Debug"),
      log: ({ level, message }) => fork(Effect.logWithLevel(levels[level])(message)),
    }
    const connection = yield* Effect.acquireDisposable(attempt((signal) => connect(options, signal)))
    const services = Context.make(Desktop, Struct.pick(connection, [...readOnly, "at"])).pipe(
      Context.add(Actions, connection),
    )
    return { connection, services }
  })

/**
 * Like `layer`, on a display of your choice or with another cap on timeouts.
 *
 * @example
 * ```ts
 * import { layerWith, Read } from "deskwait-effect4"
 * import { Effect } from "effect"
 *
 * const onXvfb = Read.apps().pipe(Effect.provide(layerWith({ display: ":99", maxTimeout: "5 minutes" })))
 * ```
 */
export const layerWith = ({ maxTimeout, ...where }: Options): Layer.Layer<Desktop | Actions, DesktopError> =>
  Layer.effectContext(
    Effect.map(
      open((options, signal) => Plain.connect({ ...options, ...where, signal }), maxTimeout),
      ({ services }) => services,
    ),
  )

/**
 * The real desktop of this system. Building it connects, and fails if there is no desktop to connect to.
 *
 * @example
 * ```ts
 * import { layer, Until, wait } from "deskwait-effect4"
 * import { Effect } from "effect"
 *
 * await Effect.runPromise(wait(Until.appRunning({ app: "mousepad" })).pipe(Effect.provide(layer)))
 * ```
 */
export const layer: Layer.Layer<Desktop | Actions, DesktopError> = layerWith({})
