import type { ElementGap } from "deskwait/port"
import * as Frames from "../atspi/Frames.js"
import { type Basics, Node } from "../node/Node.js"
import type { Roles, Visit } from "../node/Toolkit.js"
import { rulesFor } from "../toolkits/index.js"

const vague: Roles = ["group", "unknown"]

const inexpressible = ({ role }: Node, only: Roles): ElementGap => ({
  reason: "no_accessibility",
  detail: `this toolkit has no way to say that an element is a ${only.join(" or ")}, and one with the role ${role} may be one`,
  hides: "role",
  only,
  isLasting: true,
})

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
  const refined = role instanceof Promise ? await role : role
  if (refined !== undefined && refined !== node.role) {
    // The role that the toolkit itself reports is kept too, so that a search for that role still finds the element.
    // "dialog" is not, since every wait for a dialog would count it.
    if (!vague.includes(node.role) && node.role !== "dialog") node.alsoRoles = [...(node.alsoRoles ?? []), node.role]
    node.role = refined
  }
  // GTK 3 makes the options of a drop-down the items of a menu.
  if (node.role === "menu_item" && node.isBelow("combo box")) node.alsoRoles ??= ["list_item"]
  const { roles } = visit.query
  if (roles === undefined || node.presence === "hidden" || roles.includes(node.role)) return node
  // AT-SPI has no role for a column, so a table may have columns that no search can find.
  const seeksColumn = roles.includes("column") && (node.role === "table" || node.role === "tree") && !node.isInPage
  if (seeksColumn) node.shortfalls.push({ ...inexpressible(node, ["column"]), hides: "children" })
  const possible = node.toolkit.mayBe?.(node, visit)
  const only = (possible instanceof Promise ? await possible : possible)?.filter((each) => roles.includes(each))
  if (only?.length) node.shortfalls.push(inexpressible(node, only))
  return node
}
