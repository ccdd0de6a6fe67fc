import * as Frames from "../atspi/Frames.js"
import { type Basics, Node } from "../node/Node.js"
import type { Visit } from "../node/Toolkit.js"
import { rulesFor } from "../toolkits/index.js"

const presenceOf = (node: Node, visit: Visit) => {
  const { parent, states, toolkit } = node
  if (parent === undefined) return Frames.isOpen(states) ? "shown" : "hidden"
  return parent.presence === "hidden" ? "hidden" : toolkit.presence(node, parent, visit)
}

/** Puts an object below its parent, which settles whose rules it follows, whether it is shown, and its role. */
export const place = async (found: Basics, parent: Node | undefined, visit: Visit) => {
  const node = new Node(found, parent, rulesFor(found, parent, visit.calls.peer))
  // Most answers need no call, and awaiting each of them would slow the read of a large tree.
  const presence = presenceOf(node, visit)
  node.presence = typeof presence === "string" ? presence : await presence
  const role = node.presence === "hidden" ? undefined : node.toolkit.role?.(node, visit)
  node.role = (role instanceof Promise ? await role : role) ?? node.role
  return node
}
