import type { ElementGap } from "deskwait/port"
import type { Reference } from "../../atspi/Protocol.js"
import { States } from "../../atspi/States.js"
import { Node } from "../../node/Node.js"

/**
 * Stands for a part of a page that has no object, so that its gap has a place of its own and does not hide what is
 * removed beside it. It is named after a neighbour, which gives it the same ref in every read.
 */
export const make = (parent: Node, { owner, path }: Reference, gap: ElementGap) => {
  const at = { owner, path: `${path}/unpublished` }
  const node = new Node({ at, native: "filler", states: new States(0, 0), count: 0 }, parent, parent.toolkit)
  node.shortfalls.push(gap)
  return node
}
