/** Lists a node's children without ever making the app produce more of them than a read can use. */
import { type ElementGap, type Role, readLimits } from "deskwait/port"
import type { CallBatch } from "../atspi/CallBatch.js"
import * as NativeRole from "../atspi/NativeRole.js"
import { Accessible, Collection, type Reference } from "../atspi/Protocol.js"
import { isSame, type Node } from "../node/Node.js"
import * as Roles from "../node/Roles.js"
import { mayHoldMore } from "../toolkits/web/Aria.js"
import type { Context } from "./Details.js"

export type Listing = ReadonlyArray<Reference> | undefined

/** Calc's sheet claims 2,147,483,647 children, and asking for them hangs it for good. */
const endless = 2 ** 24

const tooMany = ({ count, isManaged }: Node): ElementGap => ({
  ...(count >= endless
    ? { reason: "virtualized", detail: "only the cells of a sheet that are in view are read" }
    : {
        reason: "truncated_children",
        detail: `an element has ${count} children, and ${readLimits.children} are read`,
      }),
  hides: "children",
  only: isManaged ? Roles.ofRows : undefined,
})

export const list = async (node: Node, { calls, toolkit }: Context): Promise<Listing> => {
  const { at, count } = node
  if (count <= 0) return []
  if (count <= readLimits.children) return calls.ask(at, Accessible.children)
  node.gap = tooMany(node)
  if (count >= endless) return toolkit.inView?.(node, calls) ?? []
  const first = Array.from({ length: readLimits.children }, (_, index) => calls.ask(at, Accessible.childAt(index)))
  const children = await Promise.all(first)
  return children.every((child) => child !== undefined) ? children : undefined
}

/** What is searched for besides, since it bears on what a page can prove. */
const landmarks: ReadonlyArray<Role.Role> = ["dialog", "document"]

/** Only a web page is safe to search: the same call holds up GTK 3 for seconds on a long table, and Calc for good. */
export const search = (node: Node, calls: CallBatch, roles: ReadonlyArray<Role.Role>): Promise<Listing> =>
  calls.ask(
    node.at,
    Collection.withRoles(
      [...Roles.nativeNumbers([...roles, ...landmarks]), ...NativeRole.numbersOf(mayHoldMore)],
      readLimits.elements + 1,
    ),
  )

/** Lists them again, as cheaply as is safe. */
export const relist = async (node: Node, context: Context): Promise<Listing> => {
  const { calls } = context
  const isPlain = node.count > 0 && node.count <= readLimits.children && !node.isManaged
  if (isPlain) return calls.ask(node.at, Accessible.children)
  const count = await calls.ask(node.at, Accessible.childCount)
  if (count === undefined) return undefined
  if (count === node.count && !node.isTorn) return node.listed
  node.count = count
  return list(node, context)
}

export const areSame = (a: Listing, b: Listing) =>
  a !== undefined && a.length === b?.length && a.every((at, index) => isSame(at, b[index]))
