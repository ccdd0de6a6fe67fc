import { realpathSync } from "node:fs"
import { release } from "node:os"
import type { GapReason } from "deskwait/port"
import type { Check, Diagnosis } from "deskwait/system"
import type * as Results from "deskwait/tools"
import { Tools } from "deskwait/tools"
import * as Effect from "effect/Effect"
import manifest from "../../../../package.json" with { type: "json" }
import * as Terminal from "../Terminal.js"
import * as Rehearsal from "./Rehearsal.js"

const blinding: ReadonlyArray<GapReason> = ["no_accessibility", "unresponsive", "locked", "obscured"]

const checkApp = ({ name, pid }: Results.App): Effect.Effect<Check, never, Rehearsal.Services> =>
  Effect.match(Tools.desktop_inspect.call({ pid, screenshot: false }), {
    onSuccess: ({ result }) => {
      const gap = result.gaps.find(({ reason }) => blinding.includes(reason))
      return { ok: gap === undefined, detail: gap?.detail ?? "can be read" }
    },
    onFailure: ({ message, reason }) =>
      reason === "not_found" ? { ok: true, detail: "has no window to read" } : { ok: false, detail: message },
  }).pipe(Effect.map((check) => ({ name: `${name} (pid ${pid})`, ...check })))

const checkApps = Tools.desktop_apps.call({}).pipe(
  Effect.flatMap(({ result }) => Effect.forEach(result.apps, checkApp, { concurrency: 8 })),
  Effect.option,
)

/** Absolute paths, because a client starts its servers with a PATH of its own. */
const clientConfiguration = (env: Diagnosis["env"]) => ({
  mcpServers: { deskwait: { command: process.execPath, args: [realpathSync(process.argv[1] ?? "."), "mcp"], env } },
})

const line = ({ detail, name, ok }: Check) =>
  `  ${ok ? Terminal.marks.yes() : Terminal.marks.no()} ${Terminal.oneLine(`${name}: ${detail}`)}`

/** An app that can't be read is reported, but is no fault of the desktop: it leaves the exit code alone. */
export const run = (diagnose: Effect.Effect<Diagnosis>, { isJson, isLive }: { isJson: boolean; isLive: boolean }) =>
  Effect.gen(function* () {
    const show = (...lines: ReadonlyArray<string>) => (isJson ? Effect.void : Terminal.print(lines))
    const versions = {
      deskwait: manifest.version,
      node: process.version,
      system: `${process.platform} ${release()} ${process.arch}`,
    }
    yield* show(`deskwait ${versions.deskwait}, Node ${versions.node}, ${versions.system}`)
    const { checks, env } = yield* diagnose
    yield* show("", "Desktop", ...checks.map(line))

    const apps = yield* isLive ? Effect.option(Effect.as(Tools.desktop_apps.call({}), [])) : checkApps
    const finish = <Code>(code: Code, more: object) =>
      Effect.as(isJson ? Terminal.print([Terminal.json({ ...versions, checks, ...more })]) : Effect.void, code)
    if (apps._tag === "None") return yield* finish(4 as const, {})

    // The live report is for a bug tracker, so it says nothing of the user's own apps.
    if (isLive) {
      yield* show("", "Live checks")
      const live = yield* Rehearsal.run((check) => show(line(check)))
      const failed = live.find((check) => !check.ok)
      yield* show(
        "",
        failed ? `Stopped at "${failed.name}". Please report it with this output.` : "All of them passed.",
      )
      return yield* finish(failed ? (1 as const) : (0 as const), { live })
    }
    const mcp = clientConfiguration(env)
    yield* show("", "Apps", ...(apps.value.length === 0 ? ["  None is running."] : apps.value.map(line)))
    yield* show(
      "",
      'For an MCP client (add "--allow-actions" to args to let it click and type):',
      Terminal.json(mcp, 2),
    )
    return yield* finish(checks.every((check) => check.ok) ? (0 as const) : (1 as const), { apps: apps.value, mcp })
  })
