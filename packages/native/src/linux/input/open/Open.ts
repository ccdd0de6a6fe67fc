/** Starts apps with their accessibility on. No shell is involved, and an app outlives the process that started it. */
import { spawn } from "node:child_process"
import { once } from "node:events"
import { basename } from "node:path"
import type { Action, Outcome } from "deskwait/port"
import type { Deadline } from "../../io/Deadline.js"
import type { Env } from "../../session/Env.js"
import * as Files from "./Files.js"
import * as Launchers from "./Launchers.js"

interface Context {
  readonly env: Env
  readonly outputFor: (program: string) => number | "ignore"
  readonly deadline: Deadline
}

/** How long a program is watched for failing at once, as one that lacks a library or was given a bad flag does. */
const crashWithinMs = 300
const mostSuggested = 8

const accessibilityOn = {
  ACCESSIBILITY_ENABLED: "1",
  GNOME_ACCESSIBILITY: "1",
  QT_LINUX_ACCESSIBILITY_ALWAYS_ON: "1",
  NO_AT_BRIDGE: undefined,
  GTK_A11Y: undefined,
  // An editor that is built on Electron sets this for its MCP servers. It would turn another such app into plain Node.
  ELECTRON_RUN_AS_NODE: undefined,
}

const chromiumKind = /chrom(e|ium)|electron|brave|microsoft[-.]edge|vivaldi|(^|\.)(opera|code|codium|slack|discord)$/i

/** Chromium and Electron publish their pages only with a flag. `program` is where in the command their name stands. */
const withFlag = (command: ReadonlyArray<string>, program: number) =>
  chromiumKind.test(basename(command[program] ?? ""))
    ? command.toSpliced(program + 1, 0, "--force-renderer-accessibility")
    : command

const notStarted = (why: string) => `${why}, so nothing was started`

const start = async (
  [program = "", ...args]: ReadonlyArray<string>,
  { cwd, names }: { readonly cwd: string | undefined; readonly names: ReadonlyArray<string> },
  { deadline, env, outputFor }: Context,
): Promise<Outcome | string> => {
  if (deadline.leftMs === 0) return notStarted("time ran out")
  if ([program, ...args].some((word) => word.includes("\0"))) return notStarted("the command holds a NUL character")
  const output = outputFor(basename(program))
  const options = { cwd, env: { ...env, ...accessibilityOn }, detached: true }
  const child = spawn(program, args, { ...options, stdio: ["ignore", output, output] })
  child.unref()
  try {
    const [code, signal] = (await deadline.race(once(child, "exit"), crashWithinMs)) ?? []
    if (code || signal) return `${basename(program)} ended at once, with ${signal ?? `exit code ${code}`}`
    return { started: { pid: code === 0 ? undefined : child.pid, names: [...new Set(names)] } }
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    return notStarted(`${JSON.stringify(program)} ${code === "ENOENT" ? "is not installed" : `can't be run (${code})`}`)
  }
}

export const run = ({ command }: Action<"Run">, context: Context) =>
  start(withFlag(command, 0), { cwd: undefined, names: [basename(command[0])] }, context)

const listed = (launchers: ReadonlyArray<Launchers.Launcher>) =>
  launchers
    .slice(0, mostSuggested)
    .map(({ id, names }) => `${JSON.stringify(id)} (${JSON.stringify(names[0] ?? id)})`)
    .join(", ")

const choose = (name: string, env: Env) => {
  const all = Launchers.list(env)
  const fitting = Launchers.named(all, name)
  if (fitting.length > 1) return `${JSON.stringify(name)} fits several apps (${listed(fitting)}); give one's id`
  const similar = Launchers.resembling(all, name)
  const advice =
    similar.length > 0 ? `similar are ${listed(similar)}` : "give its name in menus, or its desktop file's id"
  return fitting[0] ?? `no installed app is called ${JSON.stringify(name)} (${advice})`
}

export const open = async ({ app, file }: Action<"Open">, context: Context) => {
  const { deadline, env } = context
  const { path, problem } = file === undefined ? { path: undefined, problem: undefined } : await Files.check(file)
  if (problem !== undefined) return notStarted(problem)
  const wanted = app === undefined ? await Files.usualApp(path ?? "", env, deadline) : { id: app }
  if (wanted.id === undefined) return notStarted(wanted.problem)
  const launcher = choose(wanted.id, env)
  if (typeof launcher === "string") return notStarted(launcher)

  const { folder, id, isInMenus, needsTerminal, program, windowClass } = launcher
  const label = JSON.stringify(id)
  if (needsTerminal) return notStarted(`${label} has no window of its own; open a terminal and type its command`)
  // Interpreters, installers and autorun handlers register as such helpers. A file's usual app was chosen by the user.
  if (path !== undefined && app !== undefined && !isInMenus)
    return notStarted(`${label} is a helper that is in no menu, and might run the file; leave out app, or name another`)
  if (path !== undefined && !Launchers.takesFile(launcher))
    return notStarted(`${label} can't be given a file; open it alone, and use its own menu`)
  const command = Launchers.commandOf(launcher, path)
  // A Flatpak's own arguments follow its id.
  const named = command.findIndex((word) => (program === "flatpak" ? word === id : basename(word) === program))
  const names = [id, windowClass ?? [], program === "flatpak" ? [] : program].flat()
  return start(withFlag(command, named), { cwd: folder ?? env.HOME, names }, context)
}
