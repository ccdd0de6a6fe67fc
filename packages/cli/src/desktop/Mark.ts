/**
 * Tells a private desktop's processes from all others. Daemons leave their session and their parent, and Chromium
 * overwrites its environment, but every process keeps the resource limits that it was born with. So the mark is a
 * random number in the limit on file locks, which Linux has not enforced since version 2.4.
 */
import { randomInt } from "node:crypto"
import { readdirSync, readFileSync } from "node:fs"
import * as Programs from "./Programs.js"

export type Mark = string

export const make = (): Mark => String(randomInt(2 ** 40, 2 ** 48))

/** No mark, for a process that must outlive the desktop that it was started on. */
export const none: Mark = "unlimited"

/** The program and arguments that run a command with this mark. The command takes over the process, and its pid. */
export const applied = (mark: Mark, command: ReadonlyArray<string>): [string, Array<string>] => [
  Programs.find("prlimit") ?? "prlimit",
  [`--locks=${mark}:`, "--", ...command],
]

const procFile = (pid: string, name: string) => {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "latin1")
  } catch {
    // The process ended after it was listed.
    return ""
  }
}

/**
 * The pids of the running processes that have this mark. A zombie, which has ended and only waits for its parent, does
 * not count.
 */
export const bearers = (mark: Mark) =>
  readdirSync("/proc")
    .filter((pid) => /^\d+$/.test(pid) && /^Max file locks +(\S+)/m.exec(procFile(pid, "limits"))?.[1] === mark)
    .filter((pid) => !/^State:\s+Z.*^Threads:\s+1$/ms.test(procFile(pid, "status")))
    .map(Number)
