import type { AppFacts, Gap, WindowFacts } from "deskwait/port"
import type { Apps } from "../apps/Apps.js"
import * as Processes from "../apps/Processes.js"
import * as Frames from "../atspi/Frames.js"
import type { Peer } from "../atspi/Peer.js"
import type { Reference } from "../atspi/Protocol.js"
import type { Deadline } from "../io/Deadline.js"
import type { Session } from "../Session.js"
import * as Clients from "../x11/Clients.js"
import type { Server } from "../x11/Server.js"
import * as Pairing from "./Pairing.js"
import * as Windows from "./Windows.js"

export interface FoundFrame {
  readonly peer: Peer
  readonly frame: Reference
  /** How many of the screen's pixels make one of the toolkit's. */
  readonly scale: number
}

const mostRemembered = 256
const strangerWithinMs = 300

const keyOf = ({ id, pid }: WindowFacts) => `${pid} ${id}`

const labelOf = ({ name, pid }: AppFacts) => `${name} (pid ${pid})`

interface Search {
  readonly app: AppFacts
  readonly window: WindowFacts
  readonly peers: ReadonlyArray<Peer>
  readonly deadline: Deadline
}

type Found = (FoundFrame & { readonly isLasting: boolean }) | Gap

const framesOf = async (peers: ReadonlyArray<Peer>, deadline: Deadline) => {
  const owners = new Map<Frames.Frame, Peer>()
  const readings = peers.map(async (peer) => {
    const { gaps, value } = await Windows.framesOf(peer, deadline)
    for (const frame of value) owners.set(frame, peer)
    return gaps
  })
  return { owners, gap: (await Promise.all(readings)).flat()[0] }
}

const unpublished = ({ app, peers }: Search): Gap =>
  peers.some(({ pid }) => pid === app.pid)
    ? { reason: "no_accessibility", detail: `${labelOf(app)} has published no tree for this window yet` }
    : Windows.noTree(app)

/** A Wayland window's id is derived from its frame. */
const byId = async (search: Search): Promise<Found> => {
  const { deadline, peers, window } = search
  const { gap, owners } = await framesOf(
    peers.filter(({ pid }) => pid === window.pid),
    deadline,
  )
  const [frame, peer] = [...owners].find(([{ at }]) => Frames.windowId(at) === window.id) ?? []
  return frame && peer ? { peer, frame: frame.at, scale: 1, isLasting: true } : (gap ?? unpublished(search))
}

/**
 * A sandboxed app reaches the bus through a proxy. Its window then competes with all others that have no app on the
 * bus, for the frames of the connections that draw nothing themselves.
 */
const contestants = async (x: Server, { peers, window }: Search) => {
  const clients = await Clients.list(x)
  const own = peers.filter(({ pid }) => pid === window.pid)
  if (own.length > 0)
    return { windows: await Windows.describe(x, clients, (pid) => pid === window.pid), peers: own, isSandboxed: false }
  const windows = await Windows.describe(x, clients, (pid) => !peers.some((peer) => peer.pid === pid))
  const draws = await Promise.all(peers.map(({ pid }) => Clients.drawsHere(x, clients, pid)))
  return { windows, peers: peers.filter(({ kind }, index) => kind === "app" && !draws[index]), isSandboxed: true }
}

const byLikeness = async (session: Session, search: Search): Promise<Found> => {
  const { app, deadline, window } = search
  const x = await session.x.use(deadline, (server) => contestants(server, search))
  if (x.problem !== undefined) return { reason: "incomplete_read", detail: x.problem }
  const { isSandboxed, peers, windows } = x.value
  const self = windows.find(({ facts }) => facts.id === window.id)
  if (self === undefined) return { reason: "incomplete_read", detail: "the window has closed" }

  const { gap, owners } = await framesOf(peers, isSandboxed ? deadline.atMost(strangerWithinMs) : deadline)
  if (gap !== undefined && !isSandboxed) return gap
  const frames = [...owners.keys()].filter((frame) => !isSandboxed || Pairing.areOne(self, frame))
  const { hasRivals, pairs } = Pairing.pair(windows, frames)
  const pair = pairs.get(window.id)
  const peer = pair && owners.get(pair.frame)
  if (pair && peer)
    return { peer, frame: pair.frame.at, scale: Pairing.scaleOf(self, pair.frame), isLasting: pair.isLasting }
  const detail = `${labelOf(app)} has windows of the same title and size that can't be told apart; focus the one to read`
  return hasRivals(self) ? { reason: "ambiguous", detail } : unpublished(search)
}

/** Finds the accessible frame behind a window. */
export class FrameFinder {
  private readonly remembered = new Map<string, FoundFrame>()

  constructor(
    private readonly session: Session,
    private readonly apps: Apps,
  ) {}

  /** Where the window's frame was last found for certain. It may have died since. */
  recall(window: WindowFacts) {
    const located = this.remembered.get(keyOf(window))
    return located?.peer.hasLeft ? undefined : located
  }

  /** Who serves this process's windows, which for a sandboxed app is another process. */
  peerBehind(pid: number) {
    return [...this.remembered].findLast(([key]) => key.startsWith(`${pid} `))?.[1].peer
  }

  async find(window: WindowFacts, deadline: Deadline): Promise<FoundFrame | Gap> {
    for (const [key, { peer }] of this.remembered)
      if (peer.hasLeft || key === keyOf(window)) this.remembered.delete(key)
    const app = this.apps.factsOf(window.pid)
    if (Processes.isStopped(app.pid)) return { reason: "unresponsive", detail: `${labelOf(app)} is stopped` }
    const bus = await this.session.bus.use(deadline, (server) => server.list(deadline))
    if (bus.problem !== undefined) return { reason: "no_accessibility", detail: bus.problem }

    const search = { app, window, peers: bus.value, deadline }
    const found = await (window.bounds === null ? byId(search) : byLikeness(this.session, search))
    if (!("peer" in found)) return found
    found.peer.goDirect()
    if (found.isLasting) this.remembered.set(keyOf(window), found)
    for (const oldest of [...this.remembered.keys()].slice(0, -mostRemembered)) this.remembered.delete(oldest)
    return found
  }
}
