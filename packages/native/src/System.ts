import type { CommandExecutor } from "@effect/platform/CommandExecutor"
import type { FileSystem } from "@effect/platform/FileSystem"
import type { Actions, Desktop } from "deskwait/port"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import type { Diagnosis } from "./Diagnosis.js"
import * as Unsupported from "./Unsupported.js"

export type { Check, Diagnosis } from "./Diagnosis.js"

/** What the macOS backend needs to build and run its subprocess. */
export type Host = CommandExecutor | FileSystem

export interface Backend<R> {
  readonly layer: Layer.Layer<Desktop | Actions, never, R>
  readonly diagnose: Effect.Effect<Diagnosis, never, R>
}

/** Loads the backend for a system, and no other. `host` is built only on macOS. */
export const backend = <R>(host: Layer.Layer<Host, never, R>, system: string = process.platform) =>
  Effect.promise(async (): Promise<Backend<R>> => {
    if (system === "linux") {
      const linux = await import("./linux/index.js")
      return { layer: linux.layer(), diagnose: linux.diagnose() }
    }
    if (system === "darwin") {
      const macos = await import("./macos/index.js")
      return { layer: Layer.provide(macos.layer(), host), diagnose: Effect.provide(macos.diagnose(), host) }
    }
    return Unsupported.backend(system)
  })

export const layer = <R>(host: Layer.Layer<Host, never, R>): Layer.Layer<Desktop | Actions, never, R> =>
  Layer.unwrapEffect(Effect.map(backend(host), ({ layer }) => layer))
