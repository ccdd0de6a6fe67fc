import * as Command from "@effect/platform/Command"
import type { PlatformError } from "@effect/platform/Error"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"

const keptCharacters = 4_000

/**
 * Starts a program, and kills it with SIGKILL when the scope closes. The platform's own finalizer sends SIGTERM, and
 * would wait for ever for a process that is stopped.
 */
export const start = (command: Command.Command) =>
  Effect.acquireRelease(Command.start(command), (child) =>
    Effect.ignore(Effect.whenEffect(child.kill("SIGKILL"), child.isRunning)),
  )

/** Drains a program's output, and keeps the start of it. */
export const output = (stream: Stream.Stream<Uint8Array, PlatformError>) =>
  stream.pipe(
    Stream.decodeText(),
    Stream.runFold("", (kept, text) => (kept + text).slice(0, keptCharacters)),
    Effect.map((text) => text.trim()),
  )

/** Runs a program to its end, without a shell. */
export const run = (program: string, ...args: ReadonlyArray<string>) =>
  Effect.scoped(
    Effect.flatMap(start(Command.make(program, ...args)), (child) =>
      Effect.all(
        { stdout: output(child.stdout), stderr: output(child.stderr), exitCode: child.exitCode },
        { concurrency: "unbounded" },
      ),
    ),
  )
