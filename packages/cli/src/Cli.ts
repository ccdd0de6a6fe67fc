import { Budget } from "deskwait"
import type { DesktopError } from "deskwait/port"
import type { Backend } from "deskwait/system"
import { logLinesTo } from "deskwait/tools"
import * as Cause from "effect/Cause"
import * as Effect from "effect/Effect"
import manifest from "../../../package.json" with { type: "json" }
import { calls, type Report } from "./Calls.js"
import { isCommand } from "./Commands.js"
import * as ExitCode from "./ExitCode.js"
import { inFlags } from "./Flags.js"
import * as Help from "./Help.js"
import * as Invocation from "./Invocation.js"
import * as LiveLine from "./LiveLine.js"
import * as Secrets from "./Secrets.js"
import * as Terminal from "./Terminal.js"

const say = (text: string) => Effect.as(Terminal.print([text]), 0 as const)

const complain = (isJson: boolean, code: string, message: string, path?: DesktopError["path"]) =>
  isJson
    ? Terminal.print([Terminal.json({ error: { code, message, path } })])
    : Terminal.printError([`deskwait: ${Terminal.oneLine(message)}`])

const traced = <R>(invocation: Invocation.Invocation, call: Effect.Effect<Report, DesktopError, R>) => {
  const path = invocation.given.trace
  if (!path) return call
  const tracing = Effect.promise(() => import("./trace/Trace.js"))
  return Effect.flatMap(tracing, ({ recording }) => recording(invocation, path)(call))
}

const execute = (invocation: Invocation.Invocation, backend: Backend<never>) => {
  const { command, given } = invocation
  const isJson = given.json === "true"
  const maxTimeout = given["max-timeout"] === undefined ? undefined : Number(given["max-timeout"])

  if (given.help) return say(Help.about(command))
  if (command === "mcp") {
    const options = { allowActions: given["allow-actions"] === "true", compact: given.compact === "true", maxTimeout }
    return Effect.promise(() => import("deskwait/mcp")).pipe(
      Effect.flatMap(({ serve }) => serve(options)),
      Effect.as(0 as const),
    )
  }
  if (command === "watch") {
    return Effect.flatMap(
      Effect.promise(() => import("./Watching.js")),
      ({ run }) => run(invocation),
    )
  }
  if (command === "desktop") {
    return Effect.flatMap(
      Effect.promise(() => import("./desktop/Command.js")),
      ({ run }) => run(invocation),
    )
  }
  if (command === "doctor") {
    return Effect.promise(() => import("./doctor/Doctor.js")).pipe(
      Effect.flatMap(({ run }) =>
        run(backend.diagnose, {
          isJson,
          isLive: given.live === "true",
          isGrant: given.grant === "true",
          app: given.app || undefined,
          record: given.record,
        }),
      ),
    )
  }
  const call = traced(invocation, calls[command](invocation))
  const capped = maxTimeout === undefined ? call : Effect.provide(call, Budget.maxTimeout(maxTimeout))
  return isJson
    ? Effect.flatMap(capped, ({ code, result }) => Effect.as(Terminal.print([Terminal.json(result)]), code))
    : Effect.flatMap(LiveLine.showing(capped), ({ code, describe }) => {
        const { lines, remarks = [] } = describe()
        return Effect.as(Effect.zipRight(Terminal.print(lines), Terminal.printError(remarks)), code)
      })
}

/** Carries out a command line, prints what came of it, and gives the exit code. */
export const run = (argv: ReadonlyArray<string>, backend: Effect.Effect<Backend<never>>): Effect.Effect<number> => {
  const [first = "help", topic] = argv
  if (["--version", "-v"].includes(first)) return say(manifest.version)
  if (["help", "--help", "-h"].includes(first)) return say(isCommand(topic) ? Help.about(topic) : Help.overview())

  // Even a command line that can't be parsed is answered in the form that it asks for.
  const own = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv
  const isJson = own.includes("--json") || own.includes("--json=true")
  const secrets = Secrets.make()
  // Core's messages name arguments, which are reworded as flags. Those of `run` are not, because a workflow file uses
  // the arguments' own names.
  const refuse = ({ message, path, reason }: DesktopError) =>
    Effect.as(
      first === "run"
        ? complain(isJson, reason, secrets.mask(message), path)
        : complain(isJson, reason, inFlags(message, path)),
      ExitCode.ofError[reason],
    )

  return Effect.flatMap(
    Effect.suspend(() => Invocation.parse(argv)),
    (invocation) =>
      Effect.flatMap(backend, (backend) => Effect.provide(execute(invocation, backend), backend.layer)).pipe(
        Effect.provideService(Secrets.Secrets, secrets),
        logLinesTo((line) => LiveLine.printAbove(secrets.mask(line)), {
          isVerbose: invocation.given.verbose === "true" || process.env.DESKWAIT_LOG === "debug",
        }),
      ),
  ).pipe(
    Effect.catchAll(refuse),
    Effect.catchAllDefect((defect) =>
      Effect.as(
        complain(
          isJson,
          "internal",
          secrets.mask(`An unexpected fault: ${Cause.prettyErrors(Cause.die(defect))[0]?.message}`),
        ),
        70 as const,
      ),
    ),
  )
}
