/** Each popup that an app has on the screen must be somewhere in its tree. */
import type { Bounds, Element } from "deskwait/port"
import { Component } from "../atspi/Protocol.js"
import type { Node } from "../node/Node.js"
import type { Roles, Visit } from "../node/Toolkit.js"
import * as Unpublished from "../node/Unpublished.js"
import type { Popup } from "../x11/Popups.js"

const likely: Roles = ["menu", "list", "table", "tree", "tooltip", "window", "dialog", "alert"]
const mostChecked = 512
/** A popup's surface also holds its shadow, its arrow and its scroll bar. */
const widestRim = 48

/** Whether a top-level object with this box, in its toolkit's pixels, is the popup itself. */
export const isOutlinedBy = ({ bounds }: Popup, box: Bounds, { scale }: Visit) =>
  (["x", "y", "width", "height"] as const).every((side) => Math.abs(box[side] * scale - bounds[side]) <= 2 * scale)

/** Whether an element with this box is what the popup shows. */
const fills = ({ bounds }: Popup, box: Bounds, { scale }: Visit, hasPosition = true) => {
  const isNear = (inner: number, outer: number, rim: number) => Math.abs(inner * scale - outer) <= rim * scale
  return (
    isNear(box.width, bounds.width, 2 * widestRim) &&
    (!hasPosition || (isNear(box.x, bounds.x, widestRim) && isNear(box.y, bounds.y, widestRim))) &&
    // A long list or menu is taller than the popup that scrolls it.
    (isNear(box.height, bounds.height, 2 * widestRim) || box.height * scale > bounds.height)
  )
}

const isShownBy = async (popup: Popup, node: Node, visit: Visit) => {
  // GTK 4 puts a tooltip straight under its window, with no role.
  if (popup.isTooltip && node.role !== "tooltip" && node.depth > 1) return false
  const box = await visit.calls.ask(node.at, Component.onScreen)
  if (box === undefined || box.width <= 0) return false
  // GTK 3 gives an open menu the box of its title in the bar, so its first item has to stand for it.
  const stretched = node.role === "menu_item" ? { ...box, height: popup.bounds.height / visit.scale } : box
  return fills(popup, stretched, visit, !node.toolkit.hasNoScreenPositions)
}

const isCovered = async (popup: Popup, nodes: ReadonlyArray<Node>, visit: Visit) => {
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

const standIn = ({ bounds, id, isTooltip }: Popup, { calls, query }: Visit): Element => {
  const { x, y, width, height } = bounds
  const detail = `a ${isTooltip ? "tooltip" : "popup"} (${width}×${height} at ${x},${y}) is open, but the app publishes nothing of it`
  const gap = Unpublished.gap("no_accessibility", detail)
  return {
    ref: `${calls.peer.pid} popup ${id}`,
    role: isTooltip ? "tooltip" : "unknown",
    nativeRole: isTooltip ? "tool tip" : "window",
    bounds: query.fields.includes("bounds") ? bounds : undefined,
    states: [],
    children: [],
    gaps: isTooltip
      ? [
          { ...gap, only: ["static_text"] },
          { ...gap, hides: "title" },
        ]
      : [{ ...gap, only: undefined }],
  }
}

/** An element that holds a gap, for each popup that nothing below the window's root accounts for. */
export const uncovered = async (popups: ReadonlyArray<Popup>, root: Node, visit: Visit) => {
  const nodes = root.shownTree().slice(1)
  const areCovered = await Promise.all(popups.map((popup) => isCovered(popup, nodes, visit)))
  return popups.filter((_, index) => !areCovered[index]).map((popup) => standIn(popup, visit))
}
