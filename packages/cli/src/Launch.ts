import { once } from "node:events"
import { AppOutput, DesktopError } from "deskwait/port"
import { quote } from "deskwait/tools"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"

type OnExit = (code: number | null, signal: string | null) => void

const explanations: Readonly<Record<string, string>> = { ENOENT: "it was not found", EACCES: "it is not executable" }

const failed = (message: string) => new DesktopError({ reason: "action_failed", message })

/** Starts a program without a shell, in a session of its own so that it outlives us, and gives its process. */
export const start = (
  [program = "", ...args]: ReadonlyArray<string>,
  { env, onExit = () => {} }: { readonly env?: NodeJS.ProcessEnv; readonly onExit?: OnExit },
) =>
  Effect.flatMap(AppOutput, (outputFor) =>
    Effect.tryPromise({
      try: async () => {
        const { spawn } = await import("node:child_process")
        const output = outputFor(program)
        const child = spawn(program, args, { detached: true, stdio: ["ignore", output, output], env }).once(
          "exit",
          onExit,
        )
        await once(child, "spawn")
        return child
      },
      catch: (error) => {
        const { code = "", message } = error as NodeJS.ErrnoException
        return failed(`Could not start ${quote(program, 80)}: ${explanations[code] ?? message}.`)
      },
    }),
  )

/**
 * Runs a wait with a command. `wait` gets the effect that starts the command, and is ended early if the command fails.
 */
export const during = <A, E, R>(
  command: ReadonlyArray<string>,
  wait: (after: Effect.Effect<unknown, DesktopError>) => Effect.Effect<A, E, R>,
) =>
  Effect.flatMap(Deferred.make<never, DesktopError>(), (failure) => {
    // An exit with code 0 does not end the wait, because many launchers hand over to an app that is already running.
    const onExit: OnExit = (code, signal) => {
      if (code === 0) return
      const how = signal === null ? `exited with code ${code}` : `was ended by ${signal}`
      const message = `${quote(command[0] ?? "", 80)} ${how} before the condition held. Run it alone to see its output.`
      Deferred.unsafeDone(failure, Effect.fail(failed(message)))
    }
    return Effect.raceFirst(wait(start(command, { onExit })), Deferred.await(failure))
  })
