import { readLimits } from "deskwait/port"
import * as Frames from "../atspi/Frames.js"
import { Accessible, type Reference, rootPath } from "../atspi/Protocol.js"
import type { Context } from "./Details.js"
import { type Basics, basics, isSame, Node } from "./Node.js"

/**
 * An object in its place, since whether it is shown depends on its ancestors. Undefined if it is dead or detached.
 * It climbs to `frame`, or if it lies elsewhere, to its own top-level object.
 */
export const trace = async (context: Context, from: Reference, frame: Reference) => {
  const { errand, toolkit } = context
  const line: Array<Promise<Basics | undefined>> = []
  for (let at: Reference | undefined = from; at.path !== rootPath; ) {
    line.unshift(basics(errand, at))
    if (isSame(at, frame)) break
    at = await errand.ask(at, Accessible.parent)
    if (!at?.owner || line.length > readLimits.depth) return undefined
  }

  let node: Node | undefined
  for (const found of await Promise.all(line)) {
    if (found === undefined) return undefined
    const parent: Node | undefined = node
    node = new Node(found, parent, toolkit)
    if (parent === undefined) node.presence = Frames.isOpen(node.states) ? "shown" : "hidden"
    else node.presence = parent.presence === "hidden" ? "hidden" : await toolkit.presence(node, parent, context)
  }
  return node
}
