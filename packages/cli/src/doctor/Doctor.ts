import { realpathSync } from "node:fs"
import { release } from "node:os"
import type { GapReason } from "deskwait/port"
import type { Check, Diagnosis } from "deskwait/system"
import type * as Results from "deskwait/tools"
import { Tools } from "deskwait/tools"
import * as Effect from "effect/Effect"
import manifest from "../../../../package.json" with { type: "json" }
import { type ExitCode, ofError } from "../ExitCode.js"
import * as Terminal from "../Terminal.js"
import * as LiveCheck from "./LiveCheck.js"

const blinding: ReadonlyArray<GapReason> = ["no_accessibility", "unresponsive", "locked", "obscured"]

const checkApp = ({ name, pid }: Results.App): Effect.Effect<Check, never, LiveCheck.Services> =>
  Effect.match(Tools.desktop_inspect.call({ pid, screenshot: false }), {
    onSuccess: ({ result }) => {
      const gap = result.gaps.find(({ reason }) => blinding.includes(reason))
      return { ok: gap === undefined, detail: gap?.detail ?? "can be read" }
    },
    onFailure: ({ message, reason }) =>
      reason === "not_found" ? { ok: true, detail: "has no window to read" } : { ok: false, detail: message },
  }).pipe(Effect.map((check) => ({ name: `${name} (pid ${pid})`, ...check })))

/** Absolute paths, because a client starts its servers with a PATH of its own. */
const clientConfiguration = (env: Diagnosis["env"]) => ({
  mcpServers: { deskwait: { command: process.execPath, args: [realpathSync(process.argv[1] ?? "."), "mcp"], env } },
})

const line = ({ detail, name, ok }: Check) =>
  `  ${ok ? Terminal.marks.yes() : Terminal.marks.no()} ${Terminal.oneLine(`${name}: ${detail.replace(`${name} is `, "is ")}`)}`

type Show = (...lines: ReadonlyArray<string>) => Effect.Effect<void>

interface Findings {
  readonly code: ExitCode
  readonly details?: object
}

const isOk = ({ ok }: Check) => ok

/** An app that can't be read is reported, but is no fault of the desktop: it leaves the exit code alone. */
const survey = (running: ReadonlyArray<Results.App>, { checks, env }: Diagnosis, show: Show) =>
  Effect.gen(function* () {
    const apps = yield* Effect.forEach(running, checkApp, { concurrency: 8 })
    const mcp = clientConfiguration(env)
    yield* show("", "Apps", ...(apps.length === 0 ? ["  None is running."] : apps.map(line)))
    yield* show("", 'For an MCP client (add "--allow-actions" to args to let it act):', Terminal.json(mcp, 2))
    return { code: checks.every(isOk) ? 0 : 1, details: { apps, mcp } } satisfies Findings
  })

/** This report is for a bug tracker, so it says nothing of the user's own apps. */
const rehearse = ({ checks }: Diagnosis, show: Show) =>
  Effect.gen(function* () {
    if (!checks.every(isOk))
      return yield* Effect.as(show("", "Mend that before the live checks."), { code: 1 } as const)
    yield* show("", "Live checks")
    const live = yield* LiveCheck.run((check) => show(line(check)))
    yield* show(
      "",
      live.every(isOk) ? "All of them passed." : "They stopped there. Please report it, with this output.",
    )
    return { code: live.every(isOk) ? 0 : 1, details: { live } } satisfies Findings
  })

export const run = (diagnose: Effect.Effect<Diagnosis>, { isJson, isLive }: { isJson: boolean; isLive: boolean }) =>
  Effect.gen(function* () {
    const show: Show = (...lines) => (isJson ? Effect.void : Terminal.print(lines))
    const system = `${process.platform} ${release()} ${process.arch}`
    yield* show(`deskwait ${manifest.version}, Node ${process.version}, ${system}`)
    const diagnosis = yield* diagnose
    yield* show("", "Desktop", ...diagnosis.checks.map(line))

    const { code, details }: Findings = yield* Effect.matchEffect(Tools.desktop_apps.call({}), {
      onSuccess: ({ result }): Effect.Effect<Findings, never, LiveCheck.Services> =>
        isLive ? rehearse(diagnosis, show) : survey(result.apps, diagnosis, show),
      onFailure: ({ reason }) => Effect.succeed({ code: ofError[reason] }),
    })
    const report = { deskwait: manifest.version, node: process.version, system, checks: diagnosis.checks, ...details }
    if (isJson) yield* Terminal.print([Terminal.json(report)])
    return code
  })
