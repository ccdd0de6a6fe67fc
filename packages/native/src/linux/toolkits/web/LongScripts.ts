/**
 * Chromium answers for a page from a copy of its tree, so a page that is stuck in a script looks healthy and still.
 * Only its process shows it: the main thread keeps working, and never goes to sleep.
 */
import { readFileSync } from "node:fs"
import * as Processes from "../../apps/Processes.js"
import type { Peer } from "../../atspi/Peer.js"
import * as Log from "../../io/Log.js"

/** The web's own measure of a long task. */
const longMs = 50

const read = (pid: number, file: string) => {
  try {
    return readFileSync(`/proc/${pid}/task/${pid}/${file}`, "utf8")
  } catch (error) {
    return Log.swallowed("reading /proc", error) ?? ""
  }
}

const descendantsOf = (pid: number): Array<number> =>
  (read(pid, "children").match(/\d+/g) ?? []).map(Number).flatMap((child) => [child, ...descendantsOf(child)])

const runsPages = (pid: number) =>
  Processes.wasGiven(pid, "--type=renderer") &&
  !["--top-chrome-webui", "--extension-process"].some((flag) => Processes.wasGiven(pid, flag))

/** How often a thread had slept when it was first seen to be running, and how much work it had done by then. */
interface Stint {
  readonly sleeps: string | undefined
  readonly workedMs: number
}

const stints = new WeakMap<Peer, ReadonlyMap<number, Stint>>()

/** Whether one of a browser's pages has been at work without a pause since an earlier read. Which one can't be told. */
export const isAnyStuck = (browser: Peer) => {
  const running = new Map<number, Stint>()
  let isStuck = false
  for (const pid of descendantsOf(browser.pid)) {
    const status = read(pid, "status")
    if (!/^State:\s+R/m.test(status) || !runsPages(pid)) continue
    const sleeps = /^voluntary_ctxt_switches:\s+(\d+)/m.exec(status)?.[1]
    const workedMs = Number.parseInt(read(pid, "schedstat"), 10) / 1e6
    const earlier = stints.get(browser)?.get(pid)
    const stint = earlier !== undefined && earlier.sleeps === sleeps ? earlier : { sleeps, workedMs }
    running.set(pid, stint)
    isStuck ||= workedMs - stint.workedMs >= longMs
  }
  stints.set(browser, running)
  return isStuck
}
