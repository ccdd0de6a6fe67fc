/** The bin: the one place where layers are chosen, and where the process is touched. */
import * as System from "deskwait/system"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Layer from "effect/Layer"
import * as Scope from "effect/Scope"
import * as Cli from "./Cli.js"

// The Linux layer holds only sockets, which exiting closes sooner than it can. On macOS there is a subprocess to stop.
const backend = Effect.zipWith(System.load(), Scope.make(), (backend, neverClosed) =>
  process.platform === "linux"
    ? { ...backend, layer: Layer.effectContext(Layer.buildWithScope(backend.layer, neverClosed)) }
    : backend,
)

const fiber = Effect.runFork(Cli.run(process.argv.slice(2), backend))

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
