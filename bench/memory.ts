import { existsSync, readFileSync, rmSync } from "node:fs"
import { join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { fileURLToPath } from "node:url"
import { procFile } from "../scripts/lib/processes.mjs"

/** Resident memory in MB: "VmRSS" is now, and "VmHWM" the most so far. */
export const residentMb = (pid: number, field: "VmRSS" | "VmHWM") =>
  (Number(new RegExp(`${field}:\\s+(\\d+)`).exec(procFile(pid, "status"))?.[1]) * 1024) / 1e6

/** The flags that let `liveHeapMb` ask a Node process. */
export const heapFlags = ["--expose-gc", "--require", fileURLToPath(new URL("heap.cjs", import.meta.url))]

/** What is left of a process's heap after a full collection, in MB. */
export const liveHeapMb = async (pid: number, home: string) => {
  const file = join(home, "heap")
  rmSync(file, { force: true })
  process.kill(pid, "SIGUSR2")
  for (let tries = 0; tries < 500 && !existsSync(file); tries++) await sleep(20)
  return Number(readFileSync(file, "utf8")) / 1e6
}
