import type { AppFacts } from "deskwait/port"
import type { DesktopEntries, Entry } from "./DesktopEntries.js"
import * as Processes from "./Processes.js"
import type { Survey } from "./Survey.js"
import * as Units from "./Units.js"

const mostIds = 16

const addTo = (set: Set<string>, names: ReadonlyArray<string>) => {
  for (const name of names) if (name !== "" && set.size < mostIds) set.add(name)
}

/** Collects every name that a process is known by, because no single source gives the id of every app. */
export class Names {
  /** When the process started. It is empty if the process can't be seen, as when it is in another pid namespace. */
  readonly startedAt: string
  wasOnBus = false
  private wasOnDesktop = false
  private ofLauncher: ReadonlyArray<string>
  private readonly ofProcess: ReadonlyArray<string>
  private readonly ofWindows = new Set<string>()
  private readonly onWayland = new Set<string>()
  private readonly onBus = new Set<string>()
  private readonly entries = new Map<string, Entry | undefined>()

  constructor(
    private readonly installed: DesktopEntries,
    private readonly pid: number,
    private readonly process?: Processes.Process,
  ) {
    this.startedAt = process?.startedAt ?? ""
    this.ofLauncher = process ? Processes.desktopIds(process) : []
    this.ofProcess = process ? Processes.names(process) : []
    for (const entry of installed.starting(this.ofProcess[0] ?? "")) this.entries.set(entry.id, entry)
  }

  /** Whether both the desktop and the bus have named it, so that another survey would add nothing. */
  get areComplete() {
    return this.onBus.size > 0 && (this.hasXWindow || this.onWayland.size > 0)
  }

  /** Whether it has ever had one. */
  get hasXWindow() {
    return this.ofWindows.size > 0
  }

  /** Its desktop files, the likeliest first. */
  get desktopEntries() {
    return [...this.entries.values()].filter((entry) => entry !== undefined)
  }

  learnFrom({ peersOf, pids, waylandIdsOf, windowsOf }: Survey) {
    // A search by name calls this for every process of the user. To keep that cheap, the systemd unit is read only for
    // a process that is on the desktop.
    if (this.process && !this.wasOnDesktop && pids.has(this.pid)) {
      this.wasOnDesktop = true
      this.ofLauncher = this.ofLauncher.concat(Units.appIdOf(this.process) ?? [])
    }
    const peers = peersOf(this.pid)
    this.wasOnBus ||= peers.length > 0
    addTo(
      this.onBus,
      peers.flatMap(({ identity }) => identity?.name ?? []),
    )
    addTo(
      this.ofWindows,
      windowsOf(this.pid).flatMap(({ ids }) => ids),
    )
    addTo(this.onWayland, waylandIdsOf(this.pid))
    for (const id of [...this.ofLauncher, ...this.ofWindows, ...this.onWayland]) {
      if (!this.entries.has(id)) this.entries.set(id, this.installed.withId(id))
    }
    return this
  }

  facts(isActive?: boolean): AppFacts {
    const { desktopEntries, ofLauncher, ofProcess, ofWindows, onBus, onWayland, pid, startedAt } = this
    const name = [...onBus][0] ?? [...ofWindows].at(-1) ?? ofProcess[0] ?? `pid ${pid}`
    const desktopIds = desktopEntries.map(({ id }) => id)
    const inMenus = desktopEntries.flatMap(({ names }) => names)
    // The first id is shown as the app's own. A process with many ids on Wayland, such as a shell, has them for the
    // services that it offers on the session bus, so those go near the end.
    const [own, services] = onWayland.size > 2 ? [[], onWayland] : [onWayland, []]
    const ids = [...ofLauncher, ...ofWindows, ...desktopIds, ...own, ...onBus, ...ofProcess, ...services, ...inMenus]
    return { pid, startedAt, name, ids: [...new Set(ids)], isActive }
  }
}
