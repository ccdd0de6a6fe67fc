import { readLimits } from "deskwait/port"
import type { CallBatch } from "../atspi/CallBatch.js"
import type { Peer } from "../atspi/Peer.js"
import { Accessible, type Reference, rootPath } from "../atspi/Protocol.js"
import { type Basics, basics, isSame, type Node } from "../node/Node.js"
import type { Visit } from "../node/Toolkit.js"
import { place } from "./Placing.js"

const mostRemembered = 4_096

/**
 * Each container's parent when it was last seen, by path. This is only a guess at which objects to ask about first, and
 * the real parent is always read.
 */
const likelyParents = new WeakMap<Peer, Map<string, Reference>>()

export const note = (peer: Peer, { at, parent }: Node) => {
  const parents = likelyParents.get(peer) ?? new Map<string, Reference>()
  if (parents.size >= mostRemembered) parents.clear()
  if (parent !== undefined) likelyParents.set(peer, parents.set(at.path, parent.at))
}

/** Whether `inner` is a container that lay somewhere below `outer` when it was last seen. */
export const likelyHolds = (peer: Peer, outer: Reference, inner: Reference) => {
  let at = likelyParents.get(peer)?.get(inner.path)
  for (let depth = 0; at !== undefined && !isSame(at, outer) && depth < readLimits.depth; depth++)
    at = likelyParents.get(peer)?.get(at.path)
  return at !== undefined && isSame(at, outer)
}

interface Rung {
  readonly found: Promise<Basics | undefined>
  readonly parent: Promise<Reference | undefined> | undefined
}

/** Asks about an object and its likely ancestors at once, since an app that is drawing makes each round trip slow. */
const climber = (calls: CallBatch, frame: Reference) => {
  const rungs = new Map<string, Rung>()
  const reach = (at: Reference): Rung => {
    const known = rungs.get(at.owner + at.path)
    if (known !== undefined) return known
    const isTop = isSame(at, frame)
    const rung = { found: basics(calls, at), parent: isTop ? undefined : calls.ask(at, Accessible.parent) }
    rungs.set(at.owner + at.path, rung)
    const likely = isTop ? undefined : likelyParents.get(calls.peer)?.get(at.path)
    if (likely !== undefined && rungs.size < readLimits.depth) reach(likely)
    return rung
  }
  return reach
}

/**
 * Reads an object together with its ancestors, since they decide whether it is shown. It climbs to `frame`, or to the
 * object's own top-level object if that is another. Undefined if the object is dead or detached.
 */
export const trace = async (visit: Visit, from: Reference, frame: Reference) => {
  const { calls } = visit
  const reach = climber(calls, frame)
  const line: Array<Promise<Basics | undefined>> = []
  for (let at: Reference | undefined = from; at.path !== rootPath; ) {
    const rung = reach(at)
    line.unshift(rung.found)
    if (rung.parent === undefined) break
    at = await rung.parent
    if (!at?.owner || line.length > readLimits.depth) return undefined
  }

  let node: Node | undefined
  for (const found of await Promise.all(line)) {
    if (found === undefined) return undefined
    node = await place(found, node, visit)
    note(calls.peer, node)
  }
  return node
}
