import { CommandExecutor, makeExecutor, type Process } from "@effect/platform/CommandExecutor"
import { SystemError } from "@effect/platform/Error"
import * as FileSystem from "@effect/platform/FileSystem"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Queue from "effect/Queue"
import * as Sink from "effect/Sink"
import * as Stream from "effect/Stream"
import * as MacOS from "../../../src/macos/index.js"
import { version } from "../../../src/macos/Protocol.js"

export interface Asked {
  readonly id: number
  readonly op: string
  readonly refs?: ReadonlyArray<string>
  readonly value?: { readonly text?: string }
}

/** The layer over a helper in memory, which writes whatever `reply` gives. `run` counts its starts from 1. */
export const scripted = (reply: (request: Asked, run: number) => ReadonlyArray<Uint8Array>) => {
  let runs = 0
  const start = Effect.gen(function* () {
    const run = ++runs
    const stdout = yield* Queue.unbounded<Uint8Array>()
    yield* stdout.offer(line({ version }))
    const answer = (bytes: Uint8Array) => stdout.offerAll(reply(JSON.parse(Buffer.from(bytes).toString()), run))
    const child: Pick<Process, "isRunning" | "kill" | "stderr" | "stdin" | "stdout"> = {
      stdin: Sink.forEach(answer),
      stdout: Stream.fromQueue(stdout),
      stderr: Stream.empty,
      isRunning: Effect.succeed(true),
      kill: () => stdout.shutdown,
    }
    return child as Process
  })
  const executor = Layer.succeed(
    CommandExecutor,
    makeExecutor(() => start),
  )
  const noDisk = new SystemError({ module: "FileSystem", method: "makeTempDirectoryScoped", reason: "NotFound" })
  const files = FileSystem.layerNoop({ makeTempDirectoryScoped: () => Effect.fail(noDisk) })
  return Layer.provide(MacOS.layer({ helperPath: "scripted" }), [executor, files])
}

export const line = (message: unknown) => Buffer.from(`${JSON.stringify(message)}\n`)
