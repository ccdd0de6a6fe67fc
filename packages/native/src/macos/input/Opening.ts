/**
 * Starts apps. The app and the file may come from an untrusted caller, so neither must offer a way to run a command.
 */
import { spawn } from "node:child_process"
import { once } from "node:events"
import { basename, extname, resolve } from "node:path"
import type { FileSystem } from "@effect/platform/FileSystem"
import { type Action, AppOutput, type DesktopError, type Outcome } from "deskwait/port"
import * as Effect from "effect/Effect"
import { countdown, type Helper } from "../Helper.js"
import * as Protocol from "../Protocol.js"
import * as Failures from "./Failures.js"

/** Programs, scripts, installers, and files that only point at something else. */
const runnable =
  /^\.(app|action|command|fileloc|inetloc|jar|jnlp|mobileconfig|m?pkg|prefpane|saver|scptd?|shortcut|(ba|z|c)?sh|term(inal)?|tool|url|webloc|workflow)$/i
/** Apps that run the file that they are given. Finder does so when the file is an alias. */
const runners =
  /^(Terminal|iTerm2?|Ghostty|kitty|Alacritty|WezTerm|Warp|Hyper|Installer|Python Launcher|JavaLauncher|Jar Launcher|Automator( Installer| Application Stub)?|Shortcuts|Finder)$/i

const quoted = (text: string) => JSON.stringify(text.replace(/\p{Bidi_Control}/gu, " ").slice(0, 200))

const documentAt = (fs: FileSystem, file: string) =>
  Effect.gen(function* () {
    const missing = () => Failures.notSent(`there is no file at ${quoted(file)}, or it can't be read`)
    const path = yield* Effect.mapError(fs.realPath(resolve(file)), missing)
    const { mode, type } = yield* Effect.mapError(fs.stat(path), missing)
    const isProgram = type !== "Directory" && (type !== "File" || (mode & 0o111) !== 0)
    if (isProgram || runnable.test(extname(path))) {
      return yield* Failures.notSent(`${quoted(file)} is a program or a launcher, and only documents are opened`)
    }
    return { path, isPlainFolder: type === "Directory" && extname(path) === "" }
  })

export const open = (
  helper: Helper,
  fs: FileSystem,
  { app, file }: Action<"Open">,
  withinMs: number,
): Effect.Effect<Outcome, DesktopError> =>
  Effect.gen(function* () {
    const left = yield* countdown(withinMs)
    if (app?.includes("/"))
      return yield* Failures.notSent("`app` is an installed app's name or bundle id, and not a path")
    const document = file === undefined ? undefined : yield* documentAt(fs, file)
    const { path } = yield* helper.read(Protocol.findApp({ name: app, file: document?.path }), yield* left)
    if (path === undefined) {
      return yield* Failures.notSent(
        app ? `no installed app is called ${quoted(app)}` : "no installed app opens that file",
      )
    }
    const name = basename(path, ".app")
    if (document && runners.test(name) && !(name === "Finder" && document.isPlainFolder)) {
      return yield* Failures.notSent(`${name} may run the file that it is given; name an app that only shows it`)
    }
    const { bundleId, pid } = yield* helper.act(Protocol.launch({ path, file: document?.path }), yield* left).pipe(
      Effect.catchIf(
        ({ reason }) => reason === "failed",
        () => Failures.failed(`macOS could not open ${quoted(name)}. Open it by hand to see why.`),
      ),
    )
    return { started: { pid: pid > 0 ? pid : undefined, names: bundleId ? [bundleId, name] : [name] } }
  }).pipe(Effect.catchTag("Fault", Failures.ofFault))

/**
 * Starts a program in a session of its own and with none of our streams, so that it outlives us and can't write to an
 * MCP client.
 */
export const run = ({ command: [program, ...args] }: Action<"Run">): Effect.Effect<Outcome, DesktopError> =>
  Effect.flatMap(AppOutput, (outputFor) =>
    Effect.tryPromise({
      try: async () => {
        const output = outputFor(basename(program))
        const child = spawn(program, args, { detached: true, stdio: ["ignore", output, output] })
        await once(child, "spawn")
        child.unref()
        return { started: { pid: child.pid, names: [basename(program)] } }
      },
      catch: () => Failures.notSent(`${quoted(program)} was not found, or is not executable`),
    }),
  )
