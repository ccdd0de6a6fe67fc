import { readdirSync, readFileSync } from "node:fs"

/** A file under /proc/PID, or "" once the process has gone. */
export const procFile = (pid, name) => {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "latin1")
  } catch {
    return ""
  }
}

/** What /proc says of a process, or undefined if it has ended. */
export const describeProcess = (pid) => {
  const stat = procFile(pid, "stat")
  // The name, in parentheses, may itself hold spaces and parentheses.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ")
  if (stat === "" || fields[0] === "Z" || fields[0] === "X") return undefined
  return { pid, parent: Number(fields[1]) }
}

export const allProcesses = () =>
  readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((name) => describeProcess(Number(name)) ?? [])

/** These pids and those of all their descendants. */
export const withDescendants = (pids, processes = allProcesses()) => {
  const family = new Set(pids)
  for (const pid of family) {
    for (const each of processes) if (each.parent === pid) family.add(each.pid)
  }
  return [...family]
}

/** Signals a process that may already have ended. */
export const signal = (pid, name) => {
  try {
    process.kill(pid, name)
  } catch (error) {
    if (error.code !== "ESRCH") throw error
  }
}
