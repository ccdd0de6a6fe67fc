/** Reads what is in and around the element that is acted on. Nothing here is remembered, since actions change it. */
import { Accessible, type Reference } from "../atspi/Protocol.js"
import type { States } from "../atspi/States.js"
import * as Details from "../node/Details.js"
import { basics, type Node } from "../node/Node.js"
import type { Visit } from "../node/Toolkit.js"
import * as Children from "../tree/Children.js"
import { place } from "../tree/Placing.js"

/** More children than this are the rows of a view, which are reached by index and never listed. */
const mostChildren = 256

/** The node for an object below `parent`. Undefined if there is none, or it is dead. */
export const nodeAt = async (at: Reference | undefined, parent: Node | undefined, visit: Visit) => {
  const found = at && (await basics(visit.calls, at))
  return found && place(found, parent, visit)
}

/** The node as it is now. */
export const again = (node: Node, visit: Visit) => nodeAt(node.at, node.parent, visit)

/** All of a node's children as they are now, or none if there are more than `most`. */
export const allChildren = async (node: Node, visit: Visit, most = mostChildren) => {
  const now = await again(node, visit)
  const listed = (now && now.count <= most && (await Children.list(now, visit))) || []
  return (await Promise.all(listed.map((at) => nodeAt(at, now, visit)))).filter((child) => child !== undefined)
}

/** A node's shown children as they are now. */
export const children = async (node: Node, visit: Visit) =>
  (await allChildren(node, visit)).filter(({ presence }) => presence === "shown")

/** The outermost shown descendants that pass the test, in reading order. */
export const find = async (node: Node, visit: Visit, test: (each: Node) => boolean): Promise<Array<Node>> => {
  const found = (await children(node, visit)).map((child) => {
    if (test(child)) return [child]
    return child.count > 0 && !node.isWithin(child.at) ? find(child, visit, test) : []
  })
  return (await Promise.all(found)).flat()
}

/** The node and its ancestors, nearest first. */
export const lineOf = (node: Node | undefined): Array<Node> => (node ? [node, ...lineOf(node.parent)] : [])

export const is = async ({ at }: Node, { calls }: Visit, state: Parameters<States["has"]>[0]) =>
  (await calls.ask(at, Accessible.states))?.has(state) === true

/** A call to an interface that an object lacks makes GTK 3 log a critical warning, so this is asked first. */
export const offers = async ({ at }: Node, { calls }: Visit, name: string) =>
  (await calls.ask(at, Accessible.interfaces))?.includes(name) === true

/** Its title or value as a read would give it now. */
export const read = async <F extends "title" | "value" | "bounds">(field: F, node: Node, visit: Visit) => {
  node.details[field] = undefined
  await Details.read(field, node, visit)
  return node.details[field]
}

/** Its title, or if it has none, as is usual for a row in GTK 4, that of the first label in it. */
export const labelOf = async (node: Node, visit: Visit) => {
  const own = await read("title", node, visit)
  const [label] = own ? [] : await find(node, visit, ({ role }) => role === "static_text")
  return own || (label && (await read("title", label, visit))) || ""
}
