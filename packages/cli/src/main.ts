/** The bin: the one place where layers are chosen, and where the process is touched. */
import * as System from "deskwait/system"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Layer from "effect/Layer"
import * as Cli from "./Cli.js"

const host = Layer.unwrapEffect(Effect.promise(async () => (await import("./NodeHost.js")).layer))

const fiber = Effect.runFork(Cli.run(process.argv.slice(2), System.backend(host)))

let stoppedBy: NodeJS.Signals | undefined
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  // Once only, so that a second Ctrl-C does not wait for the clean-up.
  process.once(signal, () => {
    stoppedBy = signal
    fiber.unsafeInterruptAsFork(fiber.id())
  })
}

fiber.addObserver((exit) => {
  // Dying of the signal, and not with a code, is what stops a shell script around us too.
  if (stoppedBy !== undefined) process.kill(process.pid, stoppedBy)
  else process.exit(Exit.getOrElse(exit, () => 70))
})
