/** The bin: the one place where layers are chosen, and where the process is touched. */
import * as System from "deskwait/system"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Layer from "effect/Layer"
import * as Scope from "effect/Scope"
import * as Cli from "./Cli.js"

// The Linux layer is never closed, because it holds only sockets, and exiting closes those faster. The macOS layer has
// a subprocess to stop.
const backend = Effect.zipWith(System.load(), Scope.make(), (backend, neverClosed) =>
  process.platform === "linux"
    ? { ...backend, layer: Layer.effectContext(Layer.buildWithScope(backend.layer, neverClosed)) }
    : backend,
)

const fiber = Effect.runFork(Cli.run(process.argv.slice(2), backend))

let stoppedBy: NodeJS.Signals | undefined
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
  // Each signal is handled only once, so a second Ctrl-C ends the process without waiting for the clean-up.
  process.once(signal, () => {
    stoppedBy = signal
    fiber.unsafeInterruptAsFork(fiber.id())
  })
}

fiber.addObserver((exit) => {
  // After a signal, the process raises it again instead of exiting with a code. That makes a calling shell script stop
  // too.
  if (stoppedBy !== undefined) process.kill(process.pid, stoppedBy)
  else process.exit(Exit.getOrElse(exit, () => 70))
})
