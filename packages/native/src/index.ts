import type { Actions, Desktop } from "deskwait"
import * as System from "deskwait/system"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Options } from "./Options.js"

export type { Options }

/**
 * Like `layer`, on a desktop of your choice. Each layer has its own connections, so one program can use several.
 *
 * @example
 * ```ts
 * import { Read } from "deskwait"
 * import * as Native from "deskwait/native"
 * import { Effect } from "effect"
 *
 * const onXvfb = Read.apps().pipe(Effect.provide(Native.layerWith({ display: ":99" })))
 * ```
 */
export const layerWith = (options: Options): Layer.Layer<Desktop | Actions> =>
  Layer.unwrapEffect(Effect.map(System.load(options), ({ layer }) => layer))

/**
 * The real desktop of this system. It connects on first use; on a system other than Linux and macOS, every call fails
 * with `unsupported_platform`. On macOS it runs a helper, through the program's `CommandExecutor` and `FileSystem` if
 * it has them.
 *
 * @example
 * ```ts
 * import { Until, wait } from "deskwait"
 * import * as Native from "deskwait/native"
 * import { Effect } from "effect"
 *
 * await Effect.runPromise(wait(Until.appRunning({ app: "mousepad" })).pipe(Effect.provide(Native.layer)))
 * ```
 */
export const layer: Layer.Layer<Desktop | Actions> = layerWith({})
