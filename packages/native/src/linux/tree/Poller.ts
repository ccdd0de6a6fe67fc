/** Notices what a toolkit does not announce, by asking again about the containers that the latest reads met. */
import type { WindowFacts } from "deskwait/port"
import * as Arr from "effect/Array"
import { CallBatch } from "../atspi/CallBatch.js"
import type { Peer } from "../atspi/Peer.js"
import { Accessible, isReal, type Reference } from "../atspi/Protocol.js"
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
/** A change that is covered or scrolled away is not drawn, so an app that works and draws nothing is asked this often. */
const undrawnRestMs = 1_000
/** How often to see whether an idle app has begun to work, where no drawing would tell. */
const idleRestMs = 40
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

/** The children that a container has gained, if that is all. Naming those spares the next look a read of the others. */
const gained = (before: ReadonlyArray<Reference>, now: ReadonlyArray<Reference> = []) => {
  const known = new Set(before.map(({ path }) => path))
  const [added, kept] = Arr.partition(now, ({ path }) => known.has(path))
  return Children.areSame(kept, before) && added.every(isReal) ? added : undefined
}

/** Where a container has changed since it was read, if anywhere. */
const changesIn = async (node: Node, calls: CallBatch): Promise<ReadonlyArray<Reference>> => {
  if (!node.isManaged && node.listed?.length) {
    const listed = await calls.ask(node.at, Accessible.children)
    return Children.areSame(listed, node.listed) ? [] : (gained(node.listed, listed) ?? [node.at])
  }
  const rows = node.children.slice(0, mostRows).flatMap((row) => (row?.details.title === undefined ? [] : [row]))
  const [count, ...names] = await Promise.all([
    calls.ask(node.at, Accessible.childCount),
    ...rows.map(({ at }) => calls.ask(at, Accessible.name)),
  ])
  return count !== node.count || rows.some(({ details }, index) => details.title !== names[index]) ? [node.at] : []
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
  private isStirred = false
  private stirredAt = performance.now()

  constructor(
    session: Session,
    private readonly peer: Peer,
    private readonly onChange: (near: Reference) => void,
    private readonly signal: AbortSignal,
  ) {
    this.drawings = new Drawings(session, () => this.stir(), signal)
    signal.addEventListener("abort", () => this.wake())
  }

  remember({ at }: Node, met: Met) {
    // A new root may have changed after it was read and before its window's drawings are followed, so it is checked
    // soon.
    if (!this.roots.delete(at.path)) this.stir()
    this.roots.set(at.path, met)
    for (const oldest of [...this.roots.keys()].slice(0, -mostRoots)) this.roots.delete(oldest)
  }

  /**
   * Checks the containers after each drawing in their windows, and whenever the app has done anything else. Where
   * drawings can't be followed, as on Wayland, the latter is all there is to go by, so it is looked for more often.
   */
  async run() {
    const forever = Deadline.none(this.signal)
    const { activity } = this.peer
    let costs: Array<number> = []
    while (forever.leftMs > 0) {
      this.isStirred = false
      const isDrawingFollowed = await forever.race(this.expectDrawing())
      const activeAt = activity.lastAt
      const began = performance.now()
      if (this.roots.size > 0) {
        await CallBatch.run(this.peer, new Deadline(silenceMs, this.signal), (calls) => this.round(calls))
        costs = [...costs.slice(-2), performance.now() - began]
      }
      await forever.pause(restAfter(costs, performance.now() - this.stirredAt))
      const hasWorked = () => activity.lastAt !== activeAt
      if (isDrawingFollowed || !hasWorked()) await this.doze(hasWorked, isDrawingFollowed ? undrawnRestMs : idleRestMs)
    }
  }

  private stir() {
    this.isStirred = true
    this.stirredAt = performance.now()
    this.wake()
  }

  /** Rests until it is stirred or stopped, or until one of its periodic checks finds that the app has worked. */
  private async doze(hasWorked: () => boolean, everyMs: number) {
    if (this.isStirred || this.signal.aborted) return
    const checks = setInterval(() => hasWorked() && this.wake(), everyMs)
    await new Promise<void>((resolve) => {
      this.wake = resolve
    })
    clearInterval(checks)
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
      const changes = (await Promise.all(met.containers.map((node) => changesIn(node, calls)))).flat()
      if (calls.gap !== undefined || changes.length === 0) return
      // A read has ended meanwhile. It may have begun before the change, so the next round checks what it met.
      if (this.roots.get(root) !== met) return this.stir()
      this.roots.delete(root)
      for (const at of changes) this.onChange(at)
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
