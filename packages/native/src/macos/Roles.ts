/** Portable roles from Accessibility's, which say less: a page's headers are cells, and its options are texts. */
import { type ElementGap, Role } from "deskwait/port"
import type { Branch } from "./Branch.js"
import { type Node, refsIn } from "./Protocol.js"

/** SwiftUI's container for lazy stacks and grids. */
export const lazyGroup = "AXOpaqueProviderGroup"

const ofName = (name: string) => (name === lazyGroup ? "group" : Role.fromNative(name))

export const of = ({ isInWeb, role, subrole }: Node, parent: Node | undefined): Role.Role => {
  const narrow = subrole === undefined || subrole === "AXUnknown" ? undefined : ofName(subrole)
  if (role === "AXSecureTextField") return "password_field"
  if (parent?.role === "AXList" && role === "AXGroup") return narrow ?? "list_item"
  return (
    narrow ??
    (isInWeb && parent?.role === "AXList" && role === "AXStaticText" ? "list_item" : ofName(role)) ??
    "unknown"
  )
}

/** The native roles and subroles that a role is read from, besides its own. */
const borrowed: Partial<Record<Role.Role, ReadonlyArray<string>>> = {
  group: [lazyGroup],
  list_item: ["AXGroup", "AXStaticText", "AXMenuItem"],
  column_header: ["AXCell"],
  row_header: ["AXCell"],
  button: ["AXPopUpButton"],
  spinner: ["AXProgressIndicator"],
  tree: ["AXTable"],
  document: ["AXDocument"],
}

export const nativeNames = (role: Role.Role) => [...Role.nativeNames(role).ax, ...(borrowed[role] ?? [])]

export const headerLists = { column_header: "AXColumnHeaderUIElements", row_header: "AXRowHeaderUIElements" } as const
const headerRoles = ["column_header", "row_header"] as const

const tableOf = ({ parent }: Branch): Node | undefined =>
  parent === undefined || parent.role === "table" ? parent?.node : tableOf(parent)

/** Undefined if the cell's table does not say which of its cells are such headers. */
const isHeader = (cell: Branch, role: (typeof headerRoles)[number]) =>
  refsIn(tableOf(cell)?.values[headerLists[role]])?.includes(cell.node.ref)

const isWebCell = ({ node }: Branch) => node.isInWeb && node.role === "AXCell"

/** The other roles that find it. An element always answers to its own AX role, whatever its subrole makes of it. */
export const also = (branch: Branch) => {
  const { node, parent, role } = branch
  const others: ReadonlyArray<Role.Role | false | undefined> = [
    role !== "password_field" && ofName(node.role),
    node.role === "AXMenuItem" && parent?.parent?.role === "combo_box" && "list_item",
    node.isInWeb && node.role === "AXPopUpButton" && "button",
    node.role === "AXProgressIndicator" && node.values.AXValue === undefined && !node.errors?.AXValue && "spinner",
    node.subrole === "AXDocument" && "document",
    // A request for the role "application" is read as one for "unknown".
    node.subrole === "AXWebApplication" && "unknown",
    ...headerRoles.map((header) => isWebCell(branch) && isHeader(branch, header) === true && header),
  ]
  const found = others.flatMap((other) => (other && other !== role ? [other] : []))
  return found.length === 0 ? undefined : found
}

/** Gaps for the sought roles that this element may have, though Accessibility can't say so. */
export const doubts = (branch: Branch, sought: ReadonlyArray<Role.Role>): ReadonlyArray<ElementGap> => {
  const { node } = branch
  const untold = isWebCell(branch) ? headerRoles.filter((role) => isHeader(branch, role) === undefined) : []
  const possible: ReadonlyArray<Role.Role> = node.isInWeb && node.role === "AXTable" ? ["tree"] : untold
  const only = possible.filter((role) => sought.includes(role))
  const detail = `macOS does not say whether a page's ${branch.role} is a ${only.join(" or a ")}`
  return only.length === 0 ? [] : [{ reason: "no_accessibility", detail, hides: "role", only }]
}

/** Accessibility has no names for these, so on a Mac they can't be told from a group or an image. */
const nameless: ReadonlyArray<Role.Role> = ["paragraph", "canvas"]

export const gapsOfNameless = (sought: ReadonlyArray<Role.Role>): ReadonlyArray<ElementGap> =>
  sought
    .filter((role) => nameless.includes(role))
    .map((role) => ({
      reason: "no_accessibility",
      detail: `macOS has no role ${role}; try another`,
      hides: "children",
      only: [role],
    }))
