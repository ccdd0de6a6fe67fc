import type { Actions, Desktop } from "deskwait/port"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Diagnosis } from "./Diagnosis.js"
import { type Options, variablesOf } from "./Options.js"
import * as Unsupported from "./Unsupported.js"

export type { Check, Diagnosis } from "./Diagnosis.js"

export interface Backend<R = never> {
  readonly layer: Layer.Layer<Desktop | Actions, never, R>
  readonly diagnose: Effect.Effect<Diagnosis, never, R>
}

/** Loads the backend for this system, and no other. */
export const load = (options: Options = {}) =>
  Effect.promise(async (): Promise<Backend> => {
    const { platform } = process
    if (platform === "linux") {
      const linux = await import("./linux/index.js")
      const env = variablesOf(options)
      return { layer: linux.layer({ env }), diagnose: linux.diagnose({ env }) }
    }
    if (platform !== "darwin") return Unsupported.backend(platform)
    if (options.display !== undefined || options.env !== undefined) {
      return Unsupported.refusing("`display` and `env` choose a desktop on Linux. A Mac has only one: leave them out.")
    }
    const [macos, host] = await Promise.all([import("./macos/index.js"), import("./NodeHost.js")])
    return { layer: Layer.provide(macos.layer(), host.layer), diagnose: Effect.provide(macos.diagnose(), host.layer) }
  })
