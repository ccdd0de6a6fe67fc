/**
 * Remembers the small containers of an app whose objects never change their role. Most of such an app's tree is boxes
 * in boxes, and each that is known takes two calls and one round trip to read, in place of four and two.
 */
import { readLimits } from "deskwait/port"
import type { CallBatch } from "../atspi/CallBatch.js"
import type { Peer } from "../atspi/Peer.js"
import { Accessible, type Reference } from "../atspi/Protocol.js"
import { type Basics, basics, type Node } from "../node/Node.js"

/** A container with more children than this has them counted before they are listed, since it may be a growing list. */
const fewChildren = 64

/** The native role of each container, by its path. */
const remembered = new WeakMap<Peer, Map<string, string>>()

export const note = (peer: Peer, { at, count, native, toolkit }: Node) => {
  if (!toolkit.hasFixedRoles || at.owner !== peer.name) return
  const known = remembered.get(peer) ?? new Map<string, string>()
  if (known.size >= readLimits.elements) known.clear()
  if (count > 0 && count <= fewChildren) remembered.set(peer, known.set(at.path, native))
  else known.delete(at.path)
}

const withChildren = async (calls: CallBatch, at: Reference, native: string): Promise<Basics | undefined> => {
  const [states, listing] = await Promise.all([calls.ask(at, Accessible.states), calls.ask(at, Accessible.children)])
  // An empty list may mean that the object has died, or that it embeds another process's tree.
  return states && listing?.length ? { at, native, states, count: listing.length, listing } : basics(calls, at)
}

/** Reads a known container's states and children at once. Undefined if the object is not a known container. */
export const read = (calls: CallBatch, at: Reference) => {
  const native = at.owner === calls.peer.name ? remembered.get(calls.peer)?.get(at.path) : undefined
  return native === undefined ? undefined : withChildren(calls, at, native)
}
