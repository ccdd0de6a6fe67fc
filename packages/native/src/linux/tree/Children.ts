/** Lists a node's children without ever making the app produce more of them than a read can use. */
import { type ElementGap, readLimits } from "deskwait/port"
import type { CallBatch } from "../atspi/CallBatch.js"
import { Accessible, nullPath } from "../atspi/Protocol.js"
import { isSame, type Node } from "../node/Node.js"
import * as Roles from "../node/Roles.js"
import type { Listing, Visit } from "../node/Toolkit.js"
import * as Unpublished from "../node/Unpublished.js"

/** Calc's sheet claims 2,147,483,647 children, and asking for them hangs it for good. */
const endless = 2 ** 24

const tooMany = async (node: Node, visit: Visit): Promise<ElementGap> => {
  const only = node.toolkit.holdsOnlyRows?.(node) ? Roles.ofRows : undefined
  if (node.count >= endless) return { ...(await Unpublished.undrawnRows(node, visit)), only, hasUniqueTitles: true }
  const detail = `an element has ${node.count} children, and ${readLimits.children} are read`
  return { reason: "truncated_children", detail, hides: "children", only }
}

/** An object that embeds another process's tree has one child, which at-spi2 2.46 gives only when asked by index. */
const all = async ({ at, count }: Node, calls: CallBatch): Promise<Listing> => {
  const listed = await calls.ask(at, Accessible.children)
  const plugged = count === 1 && listed?.length === 0 ? await calls.ask(at, Accessible.childAt(0)) : undefined
  return plugged?.owner && plugged.path !== nullPath ? [plugged] : listed
}

/** `listing` has the children, if they were listed when the node was met. */
export const list = async (node: Node, visit: Visit, listing?: Listing): Promise<Listing> => {
  const { calls } = visit
  const { at, count, toolkit } = node
  if (count <= 0) return []
  if (count <= readLimits.children) return listing ?? all(node, calls)
  node.gap = await tooMany(node, visit)
  if (count >= endless) return toolkit.inView?.(node, calls) ?? []
  const first = Array.from({ length: readLimits.children }, (_, index) => calls.ask(at, Accessible.childAt(index)))
  const children = await Promise.all(first)
  return children.every((child) => child !== undefined) ? children : undefined
}

/**
 * Lists a node's children again. Where listing is costly, the old list is kept if the number of children is unchanged.
 */
export const relist = async (node: Node, visit: Visit): Promise<Listing> => {
  const { calls } = visit
  const isPlain = node.count > 0 && node.count <= readLimits.children && !node.isManaged
  if (isPlain) return all(node, calls)
  const count = await calls.ask(node.at, Accessible.childCount)
  if (count === undefined) return undefined
  if (count === node.count && !node.isTorn) return node.listed
  node.count = count
  return list(node, visit)
}

export const areSame = (a: Listing, b: Listing) =>
  a !== undefined && a.length === b?.length && a.every((at, index) => isSame(at, b[index]))
