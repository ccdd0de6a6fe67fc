/** Notices what a toolkit does not announce, by asking again about the containers that the latest reads met. */
import { CallBatch } from "../atspi/CallBatch.js"
import type { Peer } from "../atspi/Peer.js"
import { Accessible, type Reference } from "../atspi/Protocol.js"
import { Deadline, silenceMs } from "../io/Deadline.js"
import type { Node } from "../node/Node.js"
import * as Children from "./Children.js"

const shortestRestMs = 50
/** Resting this many times as long as a round took keeps the poller to a small share of a core. */
const restPerCost = 15
const longestRestMs = 2_000
const mostRoots = 16
const mostRows = 200

/** By root. An app has an entry only while someone listens. */
const watched = new WeakMap<Peer, Set<Map<string, ReadonlyArray<Node>>>>()

export const remember = (peer: Peer, root: Node, containers: ReadonlyArray<Node>) => {
  for (const roots of watched.get(peer) ?? []) {
    roots.delete(root.at.path)
    roots.set(root.at.path, containers)
    for (const oldest of [...roots.keys()].slice(0, -mostRoots)) roots.delete(oldest)
  }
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

/** Runs until `signal` aborts. Each change is reported once, since the look that it brings is remembered afresh. */
export const run = async (peer: Peer, onChange: (near: Reference) => void, signal: AbortSignal) => {
  const roots = new Map<string, ReadonlyArray<Node>>()
  const listeners = watched.get(peer) ?? new Set()
  watched.set(peer, listeners.add(roots))
  const forever = Deadline.none(signal)

  const round = (calls: CallBatch) =>
    Promise.all(
      [...roots].map(async ([root, containers]) => {
        const changes = await Promise.all(containers.map((node) => hasChanged(node, calls)))
        if (calls.gap !== undefined || !changes.includes(true) || roots.get(root) !== containers) return
        roots.delete(root)
        for (const { at } of containers.filter((_, index) => changes[index])) onChange(at)
      }),
    )

  let costs = [0]
  // The cheapest of the last few rounds, so that one stall of the app does not slow the poller.
  while (await forever.pause(Math.min(longestRestMs, Math.max(shortestRestMs, Math.min(...costs) * restPerCost)))) {
    const began = performance.now()
    if (roots.size > 0) await CallBatch.run(peer, new Deadline(silenceMs, signal), round)
    costs = [...costs.slice(-2), performance.now() - began]
  }
  listeners.delete(roots)
}
