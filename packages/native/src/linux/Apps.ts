import type { AppFacts, Gap, Reading } from "deskwait/port"
import { Errand } from "./atspi/Errand.js"
import * as Frames from "./atspi/Frames.js"
import type { Peer } from "./atspi/Peer.js"
import { type Deadline, silenceMs } from "./Deadline.js"
import * as Processes from "./Processes.js"
import type { Session } from "./Session.js"
import * as Clients from "./x11/Clients.js"

/** Only a native Wayland app knows whether it is in front, and one that is slow to say must not hold up the list. */
const activeWithinMs = 150

interface Known {
  readonly startedAt: string
  readonly desktopIds: ReadonlyArray<string>
  readonly processNames: ReadonlyArray<string>
  windowIds: ReadonlyArray<string>
  busNames: ReadonlyArray<string>
  wasOnBus: boolean
}

const partial = (detail: string): Gap => ({ reason: "partial_inventory", detail })

const learn = (process: Processes.Process | undefined): Known => ({
  // A window's process may be out of sight, in another pid namespace.
  startedAt: process?.startedAt ?? "",
  desktopIds: process ? Processes.desktopIds(process) : [],
  processNames: process ? Processes.names(process) : [],
  windowIds: [],
  busNames: [],
  wasOnBus: false,
})

const factsOf = (pid: number, known: Known, isActive: boolean | undefined): AppFacts => {
  const ids = [...new Set([...known.desktopIds, ...known.windowIds, ...known.busNames, ...known.processNames])]
  const name = known.busNames[0] ?? known.windowIds.at(-1) ?? known.processNames[0] ?? `pid ${pid}`
  return { pid, startedAt: known.startedAt, name, ids, isActive }
}

const hasActiveFrame = async (peer: Peer, deadline: Deadline) => {
  if (peer.kind !== "app" || peer.silentMs > activeWithinMs) return undefined
  const { frames, isWhole } = await Errand.run(peer, deadline.atMost(activeWithinMs), Frames.list)
  return frames.some(({ states }) => states.has("active")) || (isWhole ? false : undefined)
}

/** The apps of one desktop. An app keeps its ids while it lives, so that losing a window or a bus is not quitting. */
export class Apps {
  private readonly known = new Map<number, Known>()

  constructor(private readonly session: Session) {}

  async list(deadline: Deadline): Promise<Reading<ReadonlyArray<AppFacts>>> {
    const { describe, gaps, pids } = await this.survey(deadline)
    return { value: await Promise.all(pids.map(describe)), gaps }
  }

  async processes(sought: { readonly pid: number } | { readonly name: string }, deadline: Deadline) {
    if ("name" in sought) return { value: this.named(sought.name.toLowerCase()), gaps: [] }
    const process = Processes.find(sought.pid)
    return { value: process === undefined ? [] : [await this.one(process, deadline)], gaps: [] }
  }

  /** What an app is called, for messages. */
  factsOf(pid: number) {
    return factsOf(pid, this.known.get(pid) ?? learn(undefined), undefined)
  }

  private async one(process: Processes.Process, deadline: Deadline) {
    const { pid, startedAt } = process
    const known = this.known.get(pid)
    // The bus has no more to say of it, and is at its busiest just after a change.
    if (known?.startedAt === startedAt && known.busNames.length > 0 && known.windowIds.length > 0) {
      const { value } = await this.session.x.use(deadline, Clients.list)
      return factsOf(
        pid,
        known,
        value?.all.some((client) => client.pid === pid && client.id === value.active),
      )
    }
    const { describe, pids } = await this.survey(deadline)
    return pids.includes(pid) ? describe(pid) : this.offDesktop(process)
  }

  private offDesktop(process: Processes.Process) {
    const known = this.known.get(process.pid)
    return factsOf(process.pid, known?.startedAt === process.startedAt ? known : learn(process), undefined)
  }

  private named(name: string) {
    return Processes.own()
      .map((process) => this.offDesktop(process))
      .filter(({ ids }) => ids.some((id) => id.toLowerCase() === name))
  }

  private async survey(deadline: Deadline) {
    const { session } = this
    const [x, bus] = await Promise.all([
      session.x.use(deadline, async (server) => ({ server, ...(await Clients.list(server)) })),
      session.bus.use(deadline, (server) => server.list(deadline)),
    ])
    const clients = x.value?.all ?? []
    const peers = bus.value ?? []
    const hasWayland = session.hasWayland(x.value?.server)
    const windowsOf = (pid: number) => clients.filter((client) => client.pid === pid)
    const peersOf = (pid: number) =>
      peers.filter((peer) => peer.pid === pid && (peer.kind === "app" || peer.isRegistered))

    const present = new Set(
      [...clients, ...peers.filter((peer) => peersOf(peer.pid).length > 0)].flatMap(({ pid }) => pid ?? []),
    )
    for (const pid of new Set([...present, ...this.known.keys()])) {
      const process = Processes.find(pid)
      const earlier = this.known.get(pid)
      const known = earlier?.startedAt === (process?.startedAt ?? "") ? earlier : undefined
      if (present.has(pid)) this.known.set(pid, update(known ?? learn(process), windowsOf(pid), peersOf(pid)))
      else if (known === undefined || process === undefined) this.known.delete(pid)
    }

    const unnamed = peers.filter(
      (peer) =>
        peer.kind === "asked" &&
        (peer.isRegistered || hasWayland) &&
        performance.now() - peer.askedAt < silenceMs &&
        windowsOf(peer.pid).length === 0 &&
        !Processes.isStopped(peer.pid),
    )
    const gaps = [
      ...(session.env.DISPLAY && x.problem ? [x.problem] : []),
      ...(hasWayland && bus.problem ? [bus.problem] : []),
      ...unnamed.map(({ pid }) => `the app with pid ${pid} has yet to say its name`),
    ].map(partial)

    const isActive = async (pid: number) => {
      if (x.value && (!hasWayland || windowsOf(pid).length > 0))
        return windowsOf(pid).some(({ id }) => id === x.value.active)
      const answers = await Promise.all(peersOf(pid).map((peer) => hasActiveFrame(peer, deadline)))
      return answers.includes(true) || (answers.length > 0 && !answers.includes(undefined) ? false : undefined)
    }
    const listed = new Map([...this.known].filter(([pid, { wasOnBus }]) => wasOnBus || present.has(pid)))
    const describe = async (pid: number) => factsOf(pid, listed.get(pid) ?? learn(undefined), await isActive(pid))
    return { pids: [...listed.keys()], describe, gaps }
  }
}

const update = (known: Known, windows: ReadonlyArray<Clients.Client>, peers: ReadonlyArray<Peer>) => {
  const add = (old: ReadonlyArray<string>, more: ReadonlyArray<string>) => [...new Set([...old, ...more])].slice(0, 16)
  known.windowIds = add(
    known.windowIds,
    windows.flatMap(({ ids }) => ids),
  )
  known.busNames = add(
    known.busNames,
    peers.flatMap(({ identity }) => identity?.name || []),
  )
  known.wasOnBus ||= peers.length > 0
  return known
}
