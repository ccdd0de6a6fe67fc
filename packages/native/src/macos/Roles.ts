/**
 * Maps Accessibility's roles to portable ones. Accessibility makes fewer distinctions: a web page's table headers are
 * cells, and its options are texts.
 */
import { type ElementGap, Role } from "deskwait/port"
import type { Branch } from "./Branch.js"
import { type Node, refsIn } from "./Protocol.js"

/** SwiftUI's container for lazy stacks and grids. */
export const lazyGroup = "AXOpaqueProviderGroup"

const ofName = (name: string) => (name === lazyGroup ? "group" : Role.fromNative(name))

export const of = ({ isInWeb, role, subrole }: Node, parent: Node | undefined): Role.Role => {
  const bySubrole = subrole === undefined || subrole === "AXUnknown" ? undefined : ofName(subrole)
  if (role === "AXSecureTextField") return "password_field"
  if (parent?.role === "AXList" && role === "AXGroup") return bySubrole ?? "list_item"
  return (
    bySubrole ??
    (isInWeb && parent?.role === "AXList" && role === "AXStaticText" ? "list_item" : ofName(role)) ??
    "unknown"
  )
}

/** For each portable role, the native roles and subroles that can stand for it besides those that core lists. */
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

/** Whether a cell is this kind of header. Gives undefined if its table does not list its headers of that kind. */
const isHeader = (cell: Branch, role: (typeof headerRoles)[number]) =>
  refsIn(tableOf(cell)?.values[headerLists[role]])?.includes(cell.node.ref)

const isWebCell = ({ node }: Branch) => node.isInWeb && node.role === "AXCell"

/**
 * The other roles by which a search finds this element. They include the one for its AX role, when its subrole gave it
 * a different one.
 */
export const also = (branch: Branch) => {
  const { node, parent, role } = branch
  const others: ReadonlyArray<Role.Role | false | undefined> = [
    role !== "password_field" && ofName(node.role),
    node.role === "AXMenuItem" && parent?.parent?.role === "combo_box" && "list_item",
    node.isInWeb && node.role === "AXPopUpButton" && "button",
    node.role === "AXProgressIndicator" && node.values.AXValue === undefined && !node.errors?.AXValue && "spinner",
    node.subrole === "AXDocument" && "document",
    // Core maps the role name "application" to "unknown", so this lets that name find a web application.
    node.subrole === "AXWebApplication" && "unknown",
    ...headerRoles.map((header) => isWebCell(branch) && isHeader(branch, header) === true && header),
  ]
  const found = others.flatMap((other) => (other && other !== role ? [other] : []))
  return found.length === 0 ? undefined : found
}

/** Gives a gap if this element may have one of the sought roles, and Accessibility does not say whether it has. */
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
