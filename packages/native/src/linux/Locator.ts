import type { Gap, WindowFacts } from "deskwait/port"
import type { Apps } from "./Apps.js"
import * as Frames from "./atspi/Frames.js"
import type { Peer } from "./atspi/Peer.js"
import type { Reference } from "./atspi/Protocol.js"
import { Deadline } from "./Deadline.js"
import * as Pairing from "./Pairing.js"
import * as Processes from "./Processes.js"
import type { Session } from "./Session.js"
import * as Windows from "./Windows.js"
import * as Clients from "./x11/Clients.js"

export interface Located {
  readonly peer: Peer
  readonly frame: Reference
}

const mostRemembered = 256
const strangerWithinMs = 300

const keyOf = ({ id, pid }: WindowFacts) => `${pid} ${id}`

/** Finds the accessible frame behind a window. */
export class Locator {
  private readonly remembered = new Map<string, Located>()

  constructor(
    private readonly session: Session,
    private readonly apps: Apps,
  ) {}

  /** Where the window's frame was last found for certain. It may have died since. */
  recall(window: WindowFacts) {
    const located = this.remembered.get(keyOf(window))
    return located?.peer.bus.isOpen ? located : undefined
  }

  /** Who serves this process's windows, which for a sandboxed app is another process. */
  peerBehind(pid: number) {
    return [...this.remembered].findLast(([key]) => key.startsWith(`${pid} `))?.[1].peer
  }

  async find(window: WindowFacts, deadline: Deadline): Promise<Located | Gap> {
    const { id, pid } = window
    this.remembered.delete(keyOf(window))
    const app = this.apps.factsOf(pid)
    const label = `${app.name} (pid ${pid})`
    if (Processes.isStopped(pid)) return { reason: "unresponsive", detail: `${label} is stopped` }

    const [bus, x] = await Promise.all([
      this.session.bus.use(deadline, (server) => server.list(deadline)),
      window.bounds === null ? undefined : this.neighbours(pid, deadline),
    ])
    if (bus.problem !== undefined) return { reason: "no_accessibility", detail: bus.problem }
    if (x?.problem !== undefined) return { reason: "incomplete_read", detail: x.problem }

    // A sandboxed app reaches the bus through a proxy, which is no client of X.
    const own = bus.value.filter((peer) => peer.pid === pid)
    const isSandboxed = own.length === 0 && x !== undefined
    const peers = isSandboxed ? bus.value.filter((peer) => peer.kind === "app" && !x.value.pids.has(peer.pid)) : own
    const patience = isSandboxed ? new Deadline(Math.min(deadline.leftMs, strangerWithinMs), deadline.signal) : deadline
    const readings = await Promise.all(peers.map((peer) => Windows.framesOf(peer, patience)))
    const frames = readings.flatMap(({ value }) => value)
    const settle = ({ at }: Frames.Frame, isLasting: boolean) => {
      const peer = peers[readings.findIndex(({ value }) => value.some((frame) => frame.at === at))]
      return peer && this.keep(window, { peer, frame: at }, isLasting)
    }
    const [unread] = isSandboxed ? [] : readings.flatMap(({ gaps }) => gaps)
    const unpublished: Gap = {
      reason: "no_accessibility",
      detail: `${label} has published no tree for this window yet`,
    }
    const missing = unread ?? (own.length === 0 ? Windows.noTree(app) : unpublished)

    if (x === undefined) {
      const frame = frames.find(({ at }) => Frames.windowId(at) === id)
      return (frame && settle(frame, true)) ?? missing
    }
    const { windows } = x.value
    const self = windows.find(({ facts }) => facts.id === id)
    if (self === undefined) return { reason: "incomplete_read", detail: "the window has closed" }
    if (unread !== undefined) return unread
    const { hasRivals, pairs } = Pairing.pair(
      windows,
      isSandboxed ? frames.filter((each) => Pairing.areOne(self, each)) : frames,
    )
    const pair = pairs.get(id)
    const detail = `${label} has windows of the same title and size that can't be told apart; focus the one to read`
    return (pair && settle(pair.frame, pair.isLasting)) ?? (hasRivals(self) ? { reason: "ambiguous", detail } : missing)
  }

  private neighbours(pid: number, deadline: Deadline) {
    return this.session.x.use(deadline, async (server) => {
      const clients = await Clients.list(server)
      const windows = await Windows.describe(server, clients, (each) => each === pid)
      return { windows, pids: new Set([...clients.pids.values(), ...clients.all.map((client) => client.pid)]) }
    })
  }

  private keep(window: WindowFacts, located: Located, isLasting: boolean) {
    located.peer.goDirect()
    if (isLasting) this.remembered.set(keyOf(window), located)
    const [oldest] = this.remembered.keys()
    if (this.remembered.size > mostRemembered && oldest !== undefined) this.remembered.delete(oldest)
    return located
  }
}
