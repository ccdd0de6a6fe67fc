import type { AppFacts, Gap, WindowFacts } from "deskwait/port"
import type { Apps } from "../apps/Apps.js"
import * as Processes from "../apps/Processes.js"
import { CallBatch } from "../atspi/CallBatch.js"
import * as Frames from "../atspi/Frames.js"
import type { Peer } from "../atspi/Peer.js"
import type { Deadline } from "../io/Deadline.js"
import { isSame } from "../node/Node.js"
import type { Session } from "../Session.js"
import type { Wayland } from "../wayland/Wayland.js"
import * as Clients from "../x11/Clients.js"
import type { Server } from "../x11/Server.js"
import * as AppFrames from "./AppFrames.js"
import * as Pairing from "./Pairing.js"
import * as Scaling from "./Scaling.js"
import * as WindowId from "./WindowId.js"
import type { Windows } from "./Windows.js"
import * as XWindows from "./XWindows.js"

export interface FoundFrame extends Scaling.Scaled {
  readonly peer: Peer
}

const mostRemembered = 2_048
const strangerWithinMs = 300

const keyOf = ({ id, pid }: WindowFacts) => `${pid} ${id}`

const labelOf = ({ name, pid }: AppFacts) => `${name} (pid ${pid})`

interface Search {
  /** The app that draws the window, which for a portal's dialog is not the one that it is listed under. */
  readonly app: AppFacts
  readonly window: WindowFacts
  readonly peers: ReadonlyArray<Peer>
  readonly deadline: Deadline
}

type Found = (FoundFrame & { readonly isLasting: boolean }) | Gap

/** What one pairing found for each window that it saw, or the gap that kept it from seeing any. */
type Answers = ReadonlyMap<string, Found> | Gap

const answerFor = (window: WindowFacts, answers: Answers | undefined) =>
  answers && ("reason" in answers ? answers : answers.get(keyOf(window)))

const framesOf = async (peers: ReadonlyArray<Peer>, deadline: Deadline) => {
  const owners = new Map<Frames.Frame, Peer>()
  const readings = peers.map(async (peer) => {
    const { gaps, value } = await AppFrames.read(peer, deadline)
    for (const frame of value) owners.set(frame, peer)
    return gaps
  })
  return { owners, gap: (await Promise.all(readings)).flat()[0] }
}

const unpublished = ({ app, peers }: Search): Gap =>
  peers.some(({ pid }) => pid === app.pid)
    ? { reason: "no_accessibility", detail: `${labelOf(app)} has published no tree for this window yet` }
    : AppFrames.noTree(app)

/** Where no compositor tells of windows, a Wayland window's id is derived from its frame. */
const byId = async (search: Search): Promise<Found> => {
  const { app, deadline, peers, window } = search
  const { gap, owners } = await framesOf(
    peers.filter(({ pid }) => pid === app.pid),
    deadline,
  )
  const [frame, peer] = [...owners].find(([{ at }]) => Frames.windowId(at) === window.id) ?? []
  if (!frame || !peer) return gap ?? unpublished(search)
  // GNOME Shell gives bounds in the screen's pixels.
  const scale = Math.max(1, Math.round((window.bounds?.width ?? 0) / (frame.extents?.width || 1)))
  return { peer, ...Scaling.of(window, frame, scale), isLasting: true }
}

const ambiguous = ({ app }: Search): Gap => ({
  reason: "ambiguous",
  detail: `${labelOf(app)} has windows of the same title and size that can't be told apart; focus the one to read`,
})

/** A compositor's window is paired with its frame as an X window is, except that positions can't be compared. */
const byCompositor = async (wayland: Wayland | undefined, search: Search): Promise<Found> => {
  const { app, deadline, peers, window } = search
  const { problem, value: layout } = (await wayland?.layout(deadline)) ?? {}
  if (problem !== undefined) return { reason: "incomplete_read", detail: problem }
  if (!wayland || !layout?.toplevels.some(({ key }) => WindowId.derive(key) === window.id)) return byId(search)
  const own = peers.filter(({ pid }) => pid === app.pid)
  const { gap, owners } = await framesOf(own, deadline)
  if (gap !== undefined) return gap
  const { hasRivals, pair } = wayland.toplevels.pair(layout, app.pid, owners)(window.id)
  if (pair === undefined) return hasRivals ? ambiguous(search) : unpublished(search)
  if (!Frames.isDialog(pair.frame) || window.dialog) return { ...pair, ...Scaling.of(window, pair.frame, pair.scale) }
  // The window was listed before its app could say that it is a dialog, so this look would wrongly find no dialog.
  return { reason: "incomplete_read", detail: "the window has turned out to be a dialog" }
}

/**
 * The windows and the connections to pair with each other. A sandboxed app reaches the bus through a proxy, which has
 * another pid. So its window competes with all others that have no app on the bus, for the frames of the connections
 * that draw nothing themselves.
 */
const contestants = async (x: Server, { app, peers }: Search) => {
  const clients = await Clients.list(x)
  const own = peers.filter(({ pid }) => pid === app.pid)
  if (own.length > 0)
    return { windows: await XWindows.describe(x, clients, (pid) => pid === app.pid), peers: own, isSandboxed: false }
  const windows = await XWindows.describe(x, clients, (pid) => !peers.some((peer) => peer.pid === pid))
  const draws = await Promise.all(peers.map(({ pid }) => Clients.drawsHere(x, clients, pid)))
  return { windows, peers: peers.filter(({ kind }, index) => kind === "app" && !draws[index]), isSandboxed: true }
}

const pairAll = async (session: Session, search: Search): Promise<Answers> => {
  const { deadline, window } = search
  const x = await session.x.use(deadline, (server) => contestants(server, search))
  if (x.problem !== undefined) return { reason: "incomplete_read", detail: x.problem }
  const { isSandboxed, peers, windows } = x.value
  const asking = windows.find(({ facts }) => facts.id === window.id)
  if (asking === undefined) return new Map()

  const { gap, owners } = await framesOf(peers, isSandboxed ? deadline.atMost(strangerWithinMs) : deadline)
  if (gap !== undefined && !isSandboxed) return gap
  const frames = [...owners.keys()].filter((frame) => !isSandboxed || Pairing.areOne(asking, frame))
  const { hasRivals, pairs } = Pairing.pair(windows, frames)
  const answer = (self: typeof asking): Found => {
    const pair = pairs.get(self.facts.id)
    const peer = pair && owners.get(pair.frame)
    if (!pair || !peer) return hasRivals(self) ? ambiguous(search) : unpublished(search)
    return { peer, ...Scaling.of(self.facts, pair.frame, Pairing.scaleOf(self, pair.frame)), isLasting: pair.isLasting }
  }
  // The asking window is stored under its own key too, since a portal's dialog is listed under another pid than the one
  // that X gives it.
  const others = isSandboxed ? [] : windows.map((each) => [keyOf(each.facts), answer(each)] as const)
  return new Map([...others, [keyOf(window), answer(asking)]])
}

/** Finds the accessible frame behind a window. */
export class FrameFinder {
  private readonly remembered = new Map<string, FoundFrame>()
  /** The pairing that is under way for each process. */
  private readonly pairings = new Map<number, Promise<Answers>>()

  constructor(
    private readonly session: Session,
    private readonly apps: Apps,
    private readonly windows: Windows,
  ) {}

  /** Where the window's frame was last found for certain. It may have died since. */
  recall(window: WindowFacts) {
    const located = this.remembered.get(keyOf(window))
    return located?.peer.hasLeft ? undefined : located
  }

  async recallOrFind(window: WindowFacts, deadline: Deadline) {
    return this.recall(window) ?? this.find(window, deadline)
  }

  /** A remembered frame, with its scale taken anew if it or its window has changed its size. */
  async rescaled(known: FoundFrame, window: WindowFacts, deadline: Deadline) {
    if (!(await CallBatch.run(known.peer, deadline, (calls) => Scaling.isOutdated(known, window, calls)))) return known
    const found = await this.find(window, deadline)
    // The pair stays known even if it can't be told from others any more.
    const best = "peer" in found && isSame(found.frame, known.frame) && !found.isGuess ? found : known
    this.remembered.set(keyOf(window), best)
    return best
  }

  /** The connection that serves this process's windows. For a sandboxed app, it belongs to another process. */
  peerBehind(pid: number) {
    return [...this.remembered].findLast(([key]) => key.startsWith(`${pid} `))?.[1].peer
  }

  async find(window: WindowFacts, deadline: Deadline): Promise<FoundFrame | Gap> {
    for (const [key, { peer }] of this.remembered)
      if (peer.hasLeft || key === keyOf(window)) this.remembered.delete(key)
    const app = this.apps.factsOf(this.windows.drawerOf(window))
    if (Processes.isStopped(app.pid)) return { reason: "unresponsive", detail: `${labelOf(app)} is stopped` }
    const bus = await this.session.bus.use(deadline, (server) => server.list(deadline))
    if (bus.problem !== undefined) return { reason: "no_accessibility", detail: bus.problem }

    const search = { app, window, peers: bus.value, deadline }
    const found = WindowId.isWayland(window)
      ? await byCompositor(await this.session.wayland(), search)
      : await this.byLikeness(search)
    this.remember(keyOf(window), found)
    for (const oldest of [...this.remembered.keys()].slice(0, -mostRemembered)) this.remembered.delete(oldest)
    return found
  }

  private remember(key: string, found: Found) {
    if (!("peer" in found)) return
    found.peer.goDirect()
    if (found.isLasting) this.remembered.set(key, found)
  }

  /**
   * Pairing one window takes a read of all its app's windows, so callers who ask meanwhile share that pairing. It may
   * have begun too early to see a new window, or have run out of its first caller's time. So if it gives no frame, the
   * window is paired once more.
   */
  private async byLikeness(search: Search): Promise<Found> {
    const { app, deadline, window } = search
    for (const isLast of [false, true]) {
      const underWay = this.pairings.get(app.pid)
      if (underWay === undefined) break
      const found = answerFor(window, await deadline.race(underWay, deadline.leftMs))
      if (found && (isLast || "peer" in found)) return found
    }
    const own = pairAll(this.session, search)
    this.pairings.set(app.pid, own)
    const answers = await own.finally(() => this.pairings.get(app.pid) === own && this.pairings.delete(app.pid))
    for (const [key, found] of "reason" in answers ? [] : answers) this.remember(key, found)
    return answerFor(window, answers) ?? { reason: "incomplete_read", detail: "the window has closed" }
  }
}
