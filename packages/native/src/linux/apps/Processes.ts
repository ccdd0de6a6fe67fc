/**
 * Reads processes from /proc. Its files are made in memory, so a synchronous read is quicker than a trip to Node's
 * thread pool.
 */
import { closeSync, openSync, readdirSync, readFileSync, readlinkSync, readSync, statSync } from "node:fs"
import * as Log from "../io/Log.js"

export interface Process {
  readonly pid: number
  readonly parent: number
  readonly startedAt: string
  /** The kernel's name for it, cut to 15 bytes. */
  readonly command: string
  readonly isStopped: boolean
}

export const attempt = <A>(read: () => A) => {
  try {
    return read()
  } catch (error) {
    // Processes end, and others' files are closed to us, all the time.
    const isUsual = ["ENOENT", "ESRCH", "EACCES"].includes((error as NodeJS.ErrnoException).code ?? "")
    return isUsual ? undefined : Log.swallowed("reading a file", error)
  }
}

const scratch = Buffer.allocUnsafeSlow(1024)

/** Reads a one-line file with the fewest system calls, since these are read at every look. */
const readLine = (pid: number, name: "schedstat" | "stat") => {
  try {
    const line = openSync(`/proc/${pid}/${name}`, "r")
    try {
      return scratch.toString("utf8", 0, readSync(line, scratch))
    } finally {
      closeSync(line)
    }
  } catch (error) {
    // Any other failure, such as having no descriptor left, does not show that the process has ended.
    if (["ENOENT", "ESRCH"].includes((error as NodeJS.ErrnoException).code ?? "")) return ""
    throw error
  }
}

/** Undefined for a process that has ended, even if its parent has yet to notice. */
export const parseStat = (pid: number, stat: string): Process | undefined => {
  // The command may itself hold spaces and brackets.
  const end = stat.lastIndexOf(")")
  const fields = stat.slice(end + 2).split(" ")
  const [state, threads, startedAt] = [fields[0], fields[17], fields[19]]
  // A process whose first thread has ended is listed as a zombie while its others run on.
  if (startedAt === undefined || state === "X" || (state === "Z" && Number(threads) <= 1)) return undefined
  const command = stat.slice(stat.indexOf("(") + 1, end)
  return { pid, parent: Number(fields[1]), startedAt, command, isStopped: state === "T" }
}

export const find = (pid: number) => parseStat(pid, readLine(pid, "stat"))

export const isStopped = (pid: number) => attempt(() => find(pid))?.isStopped === true

/** The CPU time that a process's first thread has used. Undefined where the kernel keeps no such count. */
export const mainThreadCpuMs = (pid: number) =>
  attempt(() => Number.parseInt(readLine(pid, "schedstat"), 10) / 1e6) || undefined

const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1)
const interpreter = /^(python|perl|ruby|gjs|node|lua|wish|java|mono)[\d.]*$/

/** The text of one of a process's files in /proc, or "" if the process has ended or is another user's. */
export const file = (pid: number, name: string) => attempt(() => readFileSync(`/proc/${pid}/${name}`, "utf8")) ?? ""

const executable = (pid: number) => attempt(() => readlinkSync(`/proc/${pid}/exe`))?.replace(/ \(deleted\)$/, "")

const commandLine = (pid: number) => file(pid, "cmdline")

export const wasGiven = (pid: number, flag: string) => commandLine(pid).split(/[\0 ]/).includes(flag)

/** The names that a process was started by. For a script, the script's name comes before its interpreter's. */
export const names = ({ pid, command }: Process) => {
  const [program = "", ...args] = commandLine(pid).split("\0")
  // Chromium rewrites its arguments as one string.
  const called = baseName(program.replace(/ -.*/s, ""))
  const script = interpreter.test(called) ? baseName(args.find((arg) => !arg.startsWith("-")) ?? "") : ""
  const real = baseName(executable(pid) ?? "")
  return [script, script.replace(/\.\w+$/, ""), called, real, command].filter((name) => name !== "")
}

/**
 * Gives a look-up of the environment variables that a process was started with. Chromium overwrites its own, so they
 * can't be read.
 */
export const variables = (pid: number) => {
  const all = file(pid, "environ").split("\0")
  return (name: string) => all.find((each) => each.startsWith(`${name}=`))?.slice(name.length + 1)
}

/**
 * A process's Flatpak id, and the id of the desktop file that launched it. Child processes inherit GLib's variable for
 * that file, so it counts only if the pid that GLib set with it is this process's.
 */
export const desktopIds = ({ pid }: Process) => {
  const value = variables(pid)
  const entry = value("GIO_LAUNCHED_DESKTOP_FILE_PID") === String(pid) ? value("GIO_LAUNCHED_DESKTOP_FILE") : undefined
  return [value("FLATPAK_ID"), entry && baseName(entry).replace(/\.desktop$/, "")].flatMap((id) => id || [])
}

/** The user's other processes. */
export const own = () =>
  readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid > 0 && pid !== process.pid)
    .filter((pid) => attempt(() => statSync(`/proc/${pid}`).uid) === process.getuid?.())
    .flatMap((pid) => find(pid) ?? [])
