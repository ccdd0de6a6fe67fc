import * as Processes from "./Processes.js"

/** The desktop id in the name of the systemd unit that a desktop starts an app in, given the text of /proc/PID/cgroup. */
export const appIdIn = (cgroup: string) => {
  const [, scope, service] =
    /\/app-(?:[a-z\d]+-)?(?:([^/\n]+?)-[a-z\d]*\.scope|([^/\n]+?)(?:@[a-z\d]*|-autostart)?\.service)(?:\/|$)/im.exec(
      cgroup,
    ) ?? []
  return (scope ?? service)?.replace(/\\x([\da-f]{2})/g, (_, code: string) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  )
}

/**
 * The desktop id in a process's systemd unit. Whatever an app starts stays in the app's unit, so the id counts only for
 * a process whose parent is outside that unit.
 */
export const appIdOf = ({ parent, pid }: Processes.Process) => {
  const cgroup = Processes.file(pid, "cgroup")
  const id = appIdIn(cgroup)
  return id !== undefined && cgroup !== Processes.file(parent, "cgroup") ? id : undefined
}
