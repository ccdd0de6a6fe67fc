/** Notices what a toolkit does not announce, by asking again about the containers that the latest reads met. */
import type { WindowFacts } from "deskwait/port"
import { CallBatch } from "../atspi/CallBatch.js"
import type { Peer } from "../atspi/Peer.js"
import { Accessible, type Reference } from "../atspi/Protocol.js"
import { Drawings } from "../hints/Drawings.js"
import { Deadline, silenceMs } from "../io/Deadline.js"
import type { Node } from "../node/Node.js"
import type { Session } from "../Session.js"
import { isWayland } from "../windows/WindowId.js"
import * as Children from "./Children.js"

const shortestRestMs = 50
/**
 * A rest is this many times as long as a round took, which keeps the poller to a small share of a core. The longer that
 * nothing happens, the less a few more milliseconds matter, so the factor grows by one every `growsEveryMs`.
 */
const restPerCost = { least: 15, most: 60, growsEveryMs: 100 }
const longestRestMs = 2_000
/** A change that is covered or scrolled away is not drawn, so a window that draws nothing is still asked this often. */
const undrawnRestMs = 1_000
const mostRoots = 16
const mostRows = 200

/** The containers that the latest read of one root met, and the window that they are in. */
interface Met {
  readonly window: WindowFacts
  readonly containers: ReadonlyArray<Node>
}

/** An app has pollers only while someone listens to it. */
const pollersOf = new WeakMap<Peer, Set<Poller>>()

export const remember = (peer: Peer, root: Node, met: Met) => {
  for (const poller of pollersOf.get(peer) ?? []) poller.remember(root, met)
}

const hasChanged = async (node: Node, calls: CallBatch) => {
  if (!node.isManaged && node.listed?.length) {
    return !Children.areSame(await calls.ask(node.at, Accessible.children), node.listed)
  }
  const rows = node.children.slice(0, mostRows).flatMap((row) => (row?.details.title === undefined ? [] : [row]))
  const [count, ...names] = await Promise.all([
    calls.ask(node.at, Accessible.childCount),
    ...rows.map(({ at }) => calls.ask(at, Accessible.name)),
  ])
  return count !== node.count || rows.some(({ details }, index) => details.title !== names[index])
}

/** The cheapest of the last few rounds counts, so that one stall of the app does not slow the poller. */
const restAfter = (costs: ReadonlyArray<number>, stillMs: number) => {
  const factor = Math.min(restPerCost.most, restPerCost.least + stillMs / restPerCost.growsEveryMs)
  const cost = costs.length > 0 ? Math.min(...costs) : 0
  return Math.min(longestRestMs, Math.max(shortestRestMs, cost * factor))
}

class Poller {
  private readonly roots = new Map<string, Met>()
  private readonly drawings: Drawings
  /** Ends the wait for the next round. */
  private wake = () => {}
  private readAt = 0
  private stirredAt = performance.now()

  constructor(
    session: Session,
    private readonly peer: Peer,
    private readonly onChange: (near: Reference) => void,
    private readonly signal: AbortSignal,
  ) {
    this.drawings = new Drawings(session, () => this.stir(), signal)
  }

  remember({ at }: Node, met: Met) {
    // A new root may have changed after it was read and before its window's drawings are followed, so it is checked
    // soon.
    if (!this.roots.delete(at.path)) this.stir()
    this.roots.set(at.path, met)
    this.readAt = performance.now()
    for (const oldest of [...this.roots.keys()].slice(0, -mostRoots)) this.roots.delete(oldest)
  }

  /**
   * Checks the containers after each drawing in their windows. Where drawings can't be followed, as on Wayland, it
   * checks them after every rest.
   */
  async run() {
    const forever = Deadline.none(this.signal)
    let costs: Array<number> = []
    while (forever.leftMs > 0) {
      const woken = new Promise<true>((resolve) => {
        this.wake = () => resolve(true)
      })
      const willBeWoken = await forever.race(this.expectDrawing())
      const began = performance.now()
      if (this.roots.size > 0) {
        await CallBatch.run(this.peer, new Deadline(silenceMs, this.signal), (calls) => this.round(calls))
        costs = [...costs.slice(-2), performance.now() - began]
      }
      await forever.pause(restAfter(costs, performance.now() - this.stirredAt))
      if (willBeWoken) await this.restUntil(woken, forever)
    }
  }

  private stir() {
    this.stirredAt = performance.now()
    this.wake()
  }

  /** Rests until it is woken, or until no round and no read has asked the app for `undrawnRestMs`. */
  private async restUntil(woken: Promise<true>, forever: Deadline) {
    for (let restMs = undrawnRestMs; restMs > 0 && forever.leftMs > 0; ) {
      if (await forever.race(woken, restMs)) return
      restMs = Math.floor(this.readAt + undrawnRestMs - performance.now())
    }
  }

  private async expectDrawing() {
    const windows = [...this.roots.values()].map(({ window }) => window)
    const areDrawn = windows.every((window) => window.isOnScreen && !isWayland(window))
    return areDrawn && this.drawings.expect([...new Set(windows.map(({ id }) => id))])
  }

  /**
   * Checks every root once. A root that has changed is forgotten, so that the change is reported only once. The look
   * that the hint brings then remembers the root anew.
   */
  private round(calls: CallBatch) {
    const check = async ([root, met]: [string, Met]) => {
      const changes = await Promise.all(met.containers.map((node) => hasChanged(node, calls)))
      if (calls.gap !== undefined || !changes.includes(true)) return
      // A read has ended meanwhile. It may have begun before the change, so the next round checks what it met.
      if (this.roots.get(root) !== met) return this.stir()
      this.roots.delete(root)
      for (const { at } of met.containers.filter((_, index) => changes[index])) this.onChange(at)
    }
    return Promise.all([...this.roots].map(check))
  }
}

/** Runs until `signal` aborts. */
export const run = async (session: Session, peer: Peer, onChange: (near: Reference) => void, signal: AbortSignal) => {
  const poller = new Poller(session, peer, onChange, signal)
  const pollers = pollersOf.get(peer) ?? new Set()
  pollersOf.set(peer, pollers.add(poller))
  await poller.run().finally(() => pollers.delete(poller))
}
