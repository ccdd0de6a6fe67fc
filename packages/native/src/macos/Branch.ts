/** Turns the helper's flat list of nodes into a tree. */
import type { Bounds, ElementGap, Role } from "deskwait/port"
import { boxIn, type Node, type Tree } from "./Protocol.js"
import * as Roles from "./Roles.js"

export interface Branch {
  readonly node: Node
  readonly parent: Branch | undefined
  readonly role: Role.Role
  readonly box: Bounds | undefined
  readonly shownChildren: Array<Branch>
  /** The gaps that the audit found in this element. */
  readonly shortfalls: Array<ElementGap>
}

const make = (node: Node, parent: Branch | undefined, role = Roles.of(node, parent?.node)): Branch => ({
  node,
  parent,
  role,
  box: boxIn(node.values),
  shownChildren: [],
  shortfalls: [],
})

/**
 * Builds the tree, and gives its root. Only the list of windows can tell whether a window is a dialog, so the caller
 * passes the window's role in.
 */
export const nest = ([first, ...rest]: Tree["nodes"], windowRole: Role.Role) => {
  const root = make(first, undefined, first.role === "AXWindow" ? windowRole : undefined)
  const path = [root]
  for (const node of rest) {
    const branch = make(node, path[node.depth - 1])
    branch.parent?.shownChildren.push(branch)
    path[node.depth] = branch
  }
  return root
}

export const below = ({ shownChildren }: Branch): ReadonlyArray<Branch> =>
  shownChildren.flatMap((child) => [child, ...below(child)])

export const above = ({ parent }: Branch): ReadonlyArray<Branch> => (parent ? [parent, ...above(parent)] : [])
