/** Qt's widgets and Qt Quick, which share one bridge and can share a window. Seen on 5.15 and 6.8. */

import type { CallBatch } from "../../atspi/CallBatch.js"
import { Component } from "../../atspi/Protocol.js"
import * as Boxes from "../../node/Boxes.js"
import type { Node } from "../../node/Node.js"
import { type Roles, shownIf, type Toolkit } from "../../node/Toolkit.js"
import * as Captions from "../Captions.js"
import * as QuickControls from "./QuickControls.js"
import * as QuickViews from "./QuickViews.js"
import * as WidgetsInViews from "./WidgetsInViews.js"

/**
 * Whether a widget takes up any room on the screen. Qt gives no size to a hidden one. It moves a pane that is shut, or
 * a dock behind another, above and to the left of its parent.
 */
const takesRoom = async ({ at }: Node, parent: Node, calls: CallBatch) => {
  const mayBeParked = !parent.isManaged && parent.native !== "combo box"
  const [box, around] = await Promise.all([
    calls.ask(at, Component.onScreen),
    mayBeParked ? calls.ask(parent.at, Component.onScreen) : undefined,
  ])
  const isParked = box && around && box.x + box.width <= around.x && box.y + box.height <= around.y
  return box === undefined || (Boxes.area(box) > 0 && !isParked)
}

/**
 * In Qt Quick, an item that is scrolled out of view has the states of a hidden one, but keeps its size. A closed dock
 * looks the same, so the item must also be one of Qt Quick's.
 */
const isScrolledAway = async (node: Node, calls: CallBatch) => {
  const box = await Boxes.of(node, calls)
  return box !== undefined && Boxes.area(box) > 0 && QuickControls.isQuick(node, calls)
}

const presence: Toolkit["presence"] = (node, parent, { calls }) => {
  const { native, states } = node
  // A closed menu and its items have the states of hidden widgets.
  if (parent.presence === "closed") return "closed"
  // A closed drop-down's list says that it is showing, but has no size.
  if (parent.native === "combo box" && native === "list") {
    return takesRoom(node, parent, calls).then((isOpen) => (isOpen ? "shown" : "closed"))
  }
  if (states.has("visible")) {
    // A column or a pane that has been dragged shut, and a tab that is switched off, still say that they are visible.
    const mayBeShut =
      (parent.isManaged && native !== "list item") ||
      parent.native === "split pane" ||
      /^(frame|page tab)$/.test(native)
    return mayBeShut ? takesRoom(node, parent, calls).then(shownIf) : "shown"
  }
  if (native === "popup menu") return "closed"
  // The other pages of a SwipeView lie beside the window.
  if (parent.native === "page tab list" && native !== "page tab") return "hidden"
  // A row that is out of view has the states of a hidden one, but it still has a size.
  return (parent.isManaged ? takesRoom(node, parent, calls) : isScrolledAway(node, calls)).then(shownIf)
}

/** A QDialog that is built into a window, as the panel of a dock often is, keeps its role there. */
const role: Toolkit["role"] = (node, visit) =>
  node.native === "dialog" && node.parent !== undefined
    ? QuickControls.isQuick(node, visit.calls).then((isPopup) => (isPopup ? undefined : "group"))
    : QuickControls.role(node, visit)

/** A tab bar calls its current tab focused, and Qt Quick calls it checked. */
const isSelected = ({ native, states }: Node) =>
  native === "page tab" && states.has(states.has("checkable") ? "checked" : "focused")

const inexpressible: Record<string, Roles> = {
  "table cell": ["row", "list_item", "tree_item"],
  // A BusyIndicator has no role, and looks the same when it has stopped.
  unknown: ["spinner"],
  "check box": ["switch", "toggle_button"],
  label: ["link"],
  filler: ["scroll_area"],
}

export const qt: Toolkit = {
  presence,
  holdsOnlyRows: ({ isManaged }) => isManaged,
  withheld: (node, visit) => (node.isManaged ? WidgetsInViews.gap(node, visit) : undefined),
  describe: Captions.ofContainer,
  audit: QuickViews.audit,
  role,
  isSelected,
  mayBe: (node, visit) => inexpressible[node.native] ?? QuickControls.mayBe(node, visit),
  readers: { value: QuickControls.value },
  // Qt Quick separates the lines of a text with U+2029, the paragraph separator.
  cleanText: (text) => text.replaceAll("\u2029", "\n"),
  // Positions within a window can't be trusted. Qt 5 gets them wrong in a main window, and Qt 6 measures those in a
  // dock from the dock's corner.
  hasNoWindowPositions: true,
  namesChoice: true,
  input: async () => (await import("./input/index.js")).rules,
  // Removing or moving a widget, and changing or adding a row, bring no event.
  isSilent: true,
}
