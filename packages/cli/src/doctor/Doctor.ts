import { realpathSync } from "node:fs"
import { release } from "node:os"
import type { DesktopError, Gap } from "deskwait/port"
import type { Check, Diagnosis } from "deskwait/system"
import type * as Results from "deskwait/tools"
import { Tools } from "deskwait/tools"
import * as Effect from "effect/Effect"
import manifest from "../../../../package.json" with { type: "json" }
import { type ExitCode, ofError } from "../ExitCode.js"
import { invalid } from "../Invocation.js"
import * as Terminal from "../Terminal.js"
import * as AppCheck from "./AppCheck.js"
import * as LiveCheck from "./LiveCheck.js"
import * as RecordFile from "./RecordFile.js"
import * as Scratch from "./Scratch.js"

const system = `${process.platform} ${release()} ${process.arch}`

/**
 * The configuration for an MCP client. It has absolute paths, because a client starts its servers with a PATH of its
 * own.
 */
const clientConfiguration = (env: Diagnosis["env"]) => ({
  mcpServers: {
    deskwait: {
      command: process.execPath,
      args: [realpathSync(process.argv[1] ?? "."), "mcp", "--compact"],
      ...(Object.keys(env).length > 0 && { env }),
    },
  },
})

/** Gives "name: detail". If the detail starts with the check's name, the name is not repeated. */
const said = ({ detail, name }: Check) => {
  const subject = [`${name} `, `the ${name} `].find((words) => detail.startsWith(words)) ?? ""
  return `${name}: ${detail.slice(subject.length)}`
}

const marked = (lack: () => string) => (check: Check) =>
  `  ${check.ok ? Terminal.marks.yes() : lack()} ${Terminal.oneLine(said(check))}`

const line = marked(Terminal.marks.no)
/** Shows a failed check with a question mark. This is for a limit that can leave waits unknown, but is not a fault. */
const limitLine = marked(Terminal.marks.unknown)

type Show = (...lines: ReadonlyArray<string>) => Effect.Effect<void>

interface Findings {
  readonly code: ExitCode
  readonly details?: object
}

const isOk = ({ ok }: Check) => ok

/**
 * Plain `doctor`. An app that can't be read is reported, but is not a fault of the desktop, so it does not change the
 * exit code.
 */
const survey = (
  { apps: running, gaps }: { apps: ReadonlyArray<Results.App>; gaps: ReadonlyArray<Gap> },
  { checks, env }: Diagnosis,
  show: Show,
) =>
  Effect.gen(function* () {
    const apps = yield* Effect.forEach(running, AppCheck.briefly, { concurrency: 8 })
    const mcp = clientConfiguration(env)
    const doubts = gaps.map(({ detail }) => limitLine({ name: "there may be more", ok: false, detail }))
    yield* show("", "Apps", ...(apps.length + doubts.length === 0 ? ["  None is running."] : apps.map(line)), ...doubts)
    yield* show("", 'For an MCP client (add "--allow-actions" to args to let it act):', Terminal.json(mcp, 2))
    return { code: checks.every(isOk) ? 0 : 1, details: { apps, mcp } } satisfies Findings
  })

/** `doctor --live`. Its report is meant for a bug tracker, so it says nothing about the user's own apps. */
const checkLive = (diagnosis: Diagnosis, file: string | undefined, show: Show) =>
  Effect.gen(function* () {
    const { checks, session } = diagnosis
    if (!checks.every(isOk))
      return yield* Effect.as(show("", "Mend that before the live checks."), { code: 1 } as const)
    yield* show("", "Live checks")
    const checking = Effect.scoped(
      Effect.flatMap(Scratch.make(session ?? process.env), (scratch) =>
        LiveCheck.run(scratch, (check) => show(line(check))),
      ),
    )
    const about = { deskwait: manifest.version, system }
    const { checks: live } = yield* file === undefined ? checking : RecordFile.into(file, diagnosis, about, checking)
    yield* show(
      "",
      live.every(isOk) ? "All of them passed." : "They stopped there. Please report it, with this output.",
      ...(file === undefined ? [] : [`The recording is in ${Terminal.oneLine(file)}.`]),
    )
    return { code: live.every(isOk) ? 0 : 1, details: { live } } satisfies Findings
  })

const checkApp = (app: string, show: Show) =>
  Effect.gen(function* () {
    const reports = yield* AppCheck.inDepth(app)
    for (const { checks, name } of reports) yield* show("", Terminal.oneLine(name), ...checks.map(limitLine))
    return { code: reports.every(({ canBeRead }) => canBeRead) ? 0 : 1, details: { app: reports } } satisfies Findings
  })

const askConsent = ({ grant = Effect.succeed([]) }: Diagnosis, show: Show) =>
  Effect.gen(function* () {
    yield* show("", "Consent (answer the desktop's prompts, if it shows any)")
    const granted = yield* grant
    yield* show(...granted.map(line))
    return { code: granted.every(isOk) ? 0 : 1, details: { grant: granted } } satisfies Findings
  })

interface Options {
  readonly isJson: boolean
  readonly isLive: boolean
  readonly isGrant: boolean
  readonly app: string | undefined
  readonly record: string | undefined
}

export const run = (diagnose: Effect.Effect<Diagnosis>, { app, isGrant, isJson, isLive, record }: Options) =>
  Effect.gen(function* () {
    if ([app, isGrant, isLive].filter(Boolean).length > 1) {
      return yield* invalid("Give doctor only one of --app, --live and --grant.")
    }
    if (record !== undefined && !isLive) {
      return yield* invalid("--record keeps a live run. Add --live.")
    }
    const show: Show = (...lines) => (isJson ? Effect.void : Terminal.print(lines))
    yield* show(`deskwait ${manifest.version}, Node ${process.version}, ${system}`)
    const diagnosis = yield* diagnose
    const { abilities = [], checks } = diagnosis
    yield* show("", "Desktop", ...checks.map(line), ...abilities.map(limitLine))

    const { code, details }: Findings = yield* Effect.matchEffect(Tools.desktop_apps.call({}), {
      onSuccess: ({ result }): Effect.Effect<Findings, DesktopError, LiveCheck.Services> => {
        if (app !== undefined) return checkApp(app, show)
        if (isGrant) return askConsent(diagnosis, show)
        return isLive ? checkLive(diagnosis, record, show) : survey(result, diagnosis, show)
      },
      onFailure: ({ reason }) => Effect.succeed({ code: ofError[reason] }),
    })
    const report = { deskwait: manifest.version, node: process.version, system, checks, abilities, ...details }
    if (isJson) yield* Terminal.print([Terminal.json(report)])
    return code
  })
