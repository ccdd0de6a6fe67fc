/** `deskwait desktop -- COMMAND`. */
import type { ChildProcess } from "node:child_process"
import { constants } from "node:os"
import { DesktopError } from "deskwait/port"
import { quote } from "deskwait/tools"
import * as Effect from "effect/Effect"
import { type Invocation, invalid } from "../Invocation.js"
import * as Buses from "./Buses.js"
import { PrivateDesktop } from "./PrivateDesktop.js"
import * as Programs from "./Programs.js"
import * as Requirements from "./Requirements.js"
import * as Variables from "./Variables.js"
import * as X11 from "./X11.js"

/** How long an interrupted command has to finish, which may include writing its trace. */
const commandGrace = "10 seconds"
/**
 * How long the apps that the command left running have to quit. An app that is killed may offer to restore itself at
 * its next start.
 */
const appsGraceMs = 2_000

const unavailable = (message: string) => new DesktopError({ reason: "desktop_unavailable", message })

const refusal = ({ given: { size = X11.defaultSize }, program: [name] }: Invocation) => {
  if (name === undefined) return invalid("Name the command to run: deskwait desktop -- COMMAND.")
  if (!/^[1-9]\d{2,3}x[1-9]\d{2,3}$/.test(size)) {
    return invalid(`--size takes a width and a height from 100 to 9999, such as 1920x1080, not ${quote(size, 40)}.`)
  }
  if (process.platform !== "linux") {
    const message = "A private desktop needs Linux. Run the command without deskwait desktop, on the logged-in desktop."
    return new DesktopError({ reason: "unsupported_platform", message })
  }
  const unmet = Requirements.unmet()
  if (unmet !== undefined) return unavailable(unmet)
  if (Programs.find(name) !== undefined) return undefined
  const next = /\s/.test(name) ? "No shell is used, so give each word on its own." : "Install it, or give its path."
  return invalid(`There is no program ${quote(name, 80)} that can be run. ${next}`)
}

const startServers = async (desktop: PrivateDesktop, { given }: Invocation) => {
  const home = given["fresh-home"] === "true" ? desktop.makeFolder("home") : undefined
  Object.assign(desktop.env, Variables.inherited(process.env, home), Variables.ofPrivateDesktop)
  X11.requireCookie(desktop)
  await X11.startServer(desktop, given.size)
  const [{ session }] = await Promise.all([Buses.start(desktop), X11.startWindowManager(desktop)])
  await Buses.turnAccessibilityOn(desktop, session)
}

/** A program's exit code, as a shell gives it. */
const exitOf = (child: ChildProcess) =>
  Effect.async<number>((resume) => {
    const report = () => {
      const code = child.signalCode === null ? child.exitCode : 128 + constants.signals[child.signalCode]
      if (code !== null) resume(Effect.succeed(code))
    }
    child.once("exit", report)
    report()
  })

export const run = (invocation: Invocation): Effect.Effect<number, DesktopError> =>
  Effect.gen(function* () {
    const refused = refusal(invocation)
    if (refused !== undefined) return yield* refused
    const failedToStart = ({ error }: { readonly error: unknown }) =>
      unavailable(`The private desktop did not start: ${error instanceof Error ? error.message : error}`)

    const desktop = yield* Effect.acquireRelease(
      Effect.mapError(
        Effect.try(() => new PrivateDesktop({ graceMs: appsGraceMs })),
        failedToStart,
      ),
      (desktop) => Effect.promise(() => desktop.stop()),
    )
    yield* Effect.mapError(
      Effect.tryPromise(() => startServers(desktop, invocation)),
      failedToStart,
    )
    const child = yield* Effect.acquireRelease(
      Effect.sync(() => desktop.spawn(invocation.program, { stdio: "inherit", detached: false })),
      (child) =>
        Effect.sync(() => child.kill("SIGTERM")).pipe(
          Effect.zipRight(Effect.interruptible(exitOf(child))),
          Effect.timeoutOption(commandGrace),
        ),
    )
    return yield* exitOf(child)
  }).pipe(Effect.scoped)
