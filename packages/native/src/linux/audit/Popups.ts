/** Each popup that an app has on the screen must be somewhere in its tree. */
import { Audit, type Bounds } from "deskwait/port"
import { Component } from "../atspi/Protocol.js"
import * as Boxes from "../node/Boxes.js"
import type { Node } from "../node/Node.js"
import type { Roles, Visit } from "../node/Toolkit.js"
import type { Popup } from "../x11/Popups.js"

const likely: Roles = ["menu", "list", "table", "tree", "tooltip", "window", "dialog", "alert"]
const mostChecked = 512

/** Whether a top-level object with this box, in its toolkit's pixels, is the popup itself. */
export const isOutlinedBy = ({ bounds }: Popup, box: Bounds, { scale }: Visit) =>
  (["x", "y", "width", "height"] as const).every((side) => Math.abs(box[side] * scale - bounds[side]) <= 2 * scale)

const isShownBy = async (popup: Popup, node: Node, visit: Visit) => {
  // GTK 4 puts a tooltip straight under its window, with no role.
  if (popup.isTooltip && node.role !== "tooltip" && node.depth > 1) return false
  const box = await visit.calls.ask(node.at, Component.onScreen)
  if (box === undefined || box.width <= 0) return false
  const scale = await Boxes.scaleOf(node, visit)
  // GTK 3 gives an open menu the box of its title in the menu bar. So the menu's first item is compared instead,
  // stretched to the popup's height.
  const stretched = node.role === "menu_item" ? { ...box, height: popup.bounds.height / scale } : box
  return Audit.fillsPopup(popup.bounds, stretched, scale, !node.toolkit.hasNoScreenPositions)
}

const isAccountedFor = async (popup: Popup, nodes: ReadonlyArray<Node>, visit: Visit) => {
  const anyOf = async (candidates: ReadonlyArray<Node>) =>
    (await Promise.all(candidates.slice(-mostChecked).map((node) => isShownBy(popup, node, visit)))).includes(true)
  const isFirstItem = (node: Node) =>
    node.role === "menu_item" &&
    node.parent?.role !== "menu_bar" &&
    node.parent?.shownChildren.find(({ role }) => role === "menu_item") === node
  return (
    (await anyOf(nodes.filter((node) => !node.parent || likely.includes(node.role) || isFirstItem(node)))) ||
    // Each popup of GTK 4 is a widget, often with no role.
    anyOf(nodes.filter(({ count, role, toolkit }) => toolkit.hasNoScreenPositions && role === "group" && count > 0))
  )
}

const standIn = (popup: Popup, { calls, query }: Visit) =>
  Audit.popupStandIn(popup, {
    ref: `${calls.peer.pid} popup ${popup.id}`,
    nativeRole: popup.isTooltip ? "tool tip" : "window",
    hasBounds: query.fields.includes("bounds"),
  })

/** Makes a stand-in element with a gap for each popup that no node below the window's root accounts for. */
export const uncovered = async (popups: ReadonlyArray<Popup>, root: Node, visit: Visit) => {
  const nodes = root.shownTree().slice(1)
  const areAccountedFor = await Promise.all(popups.map((popup) => isAccountedFor(popup, nodes, visit)))
  return popups.filter((_, index) => !areAccountedFor[index]).map((popup) => standIn(popup, visit))
}
