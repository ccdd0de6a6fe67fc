/** Which files may be opened, and which app opens one. */
import { execFile } from "node:child_process"
import { realpath, stat } from "node:fs/promises"
import { resolve } from "node:path"
import { promisify } from "node:util"
import type { Deadline } from "../../io/Deadline.js"
import type { Env } from "../../session/Env.js"

/** Files that a file manager or their usual app would run or install, with no need for them to be executable. */
const launcher = /\.(desktop|jar|jnlp|appimage|exe|msi|bat|cmd|com|lnk|run|flatpak|flatpakref|snap|deb|rpm)$/i
/** Whether a script's usual app edits it or runs it is up to the user's settings. */
const runnableType = /executable|sharedlib|script|x-(desktop|python|perl|ruby|php|lua|tcl|java)/

/** The file's absolute path, or why it must not be opened. */
export const check = async (file: string) => {
  const path = resolve(file)
  const found = await Promise.all([realpath(path), stat(path)]).catch(() => undefined)
  if (found === undefined) return { problem: `there is no file ${JSON.stringify(path)}` }
  const [real, facts] = found
  if (facts.isDirectory()) return { path }
  if (!facts.isFile()) return { problem: `${JSON.stringify(path)} is neither a file nor a folder` }
  const couldRun = (facts.mode & 0o111) !== 0 || launcher.test(path) || launcher.test(real)
  return couldRun
    ? { problem: `${JSON.stringify(path)} is executable or a launcher, and opening could run it` }
    : { path }
}

/** The id of the app that the desktop would open a file with. GLib's own tool knows all the rules for that. */
export const usualApp = async (path: string, env: Env, deadline: Deadline) => {
  const options = { env: { ...env, LC_ALL: "C" }, signal: deadline.signal, timeout: Math.ceil(deadline.leftMs) + 1 }
  const gio = async (...args: Array<string>) => (await promisify(execFile)("gio", args, options)).stdout
  try {
    const info = await gio("info", "--attributes=standard::content-type", path)
    const type = [...info.matchAll(/^ {2}standard::content-type: (\S+)$/gm)].at(-1)?.[1] ?? "application/octet-stream"
    if (runnableType.test(type) && !/postscript/.test(type))
      return { problem: `its usual app might run a file of type ${type}; name an editor as app` }
    const [, id] = /^Default application for .*: (.+)\.desktop$/m.exec(await gio("mime", type)) ?? []
    return id === undefined ? { problem: `no app is set to open files of type ${type}; name one as app` } : { id }
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === "ENOENT"
    const why = isMissing ? "gio is not installed (Debian has it in libglib2.0-bin)" : "gio failed"
    return { problem: `the file's usual app can't be found, because ${why}; name one as app` }
  }
}
