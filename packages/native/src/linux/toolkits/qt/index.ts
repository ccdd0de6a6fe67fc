/** Qt's widgets and Qt Quick, which share one bridge and can share a window. Seen on 5.15 and 6.8. */

import type { CallBatch } from "../../atspi/CallBatch.js"
import * as NativeRole from "../../atspi/NativeRole.js"
import { Accessible, Component } from "../../atspi/Protocol.js"
import * as Boxes from "../../node/Boxes.js"
import type { Node } from "../../node/Node.js"
import { type Roles, shownIf, type Toolkit, type Visit } from "../../node/Toolkit.js"
import * as Unpublished from "../../node/Unpublished.js"
import * as Captions from "../Captions.js"
import * as QuickControls from "./QuickControls.js"
import * as QuickViews from "./QuickViews.js"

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

/**
 * Only this many cells are checked for widgets. They stand for the rest, since an app puts widgets in whole columns.
 */
const sampledCells = 256

/**
 * Gives a gap if a view may have widgets in its cells. Qt does not publish such a widget, and the only sign of it is a
 * cell with no text.
 */
const widgetsInCells = async (view: Node, visit: Visit) => {
  const { calls } = visit
  // A cell with room for only an icon may hold a button, but no text. So a read of all the text ignores such cells.
  const narrowest = visit.isWhole ? 40 : 1
  const cellAt = async (index: number) => view.listed?.[index] ?? calls.ask(view.at, Accessible.childAt(index))
  const isEmptyCell = async (index: number) => {
    const at = await cellAt(index)
    if (!at?.owner || (await calls.ask(at, Accessible.name)) !== "") return false
    const [role = 0, box] = await Promise.all([calls.ask(at, Accessible.role), calls.ask(at, Component.onScreen)])
    // The corner between the headers is nameless too, and so are the cells of a hidden column.
    if (/panel|header/.test(NativeRole.nameOf(role)) || box === undefined || box.width < narrowest) return false
    // A cell that is spanned by the one before it is nameless as well.
    const before = index > 0 ? await cellAt(index - 1) : undefined
    const span = before?.owner ? await calls.ask(before, Component.onScreen) : undefined
    return span === undefined || Boxes.shareCovered(box, span) < 0.5
  }
  const indexes = Array.from({ length: Math.min(sampledCells, view.count) }, (_, index) => index)
  if (!(await Promise.all(indexes.map(isEmptyCell))).includes(true)) return undefined
  const area = await Unpublished.areaOf(view, visit)
  const detail = `${area} has cells with no text, and Qt publishes no widget that is put in a cell`
  return Unpublished.gap("no_accessibility", detail, widgetRoles)
}

/** A header of one line is less than half as tall as this, in any style. */
const lowestHeaderWithWidgets = 44

/** Qt does not publish a widget that is put in a header either, such as a field that filters its column. */
const widgetsInHeader = async (view: Node, visit: Visit) => {
  const { calls } = visit
  if (view.native !== "table" && view.native !== "tree") return undefined
  // A table's first child is the corner between its headers.
  const index = view.native === "table" ? 1 : 0
  const at = index < view.count ? await calls.ask(view.at, Accessible.childAt(index)) : undefined
  if (!at?.owner) return undefined
  const [role = 0, box] = await Promise.all([calls.ask(at, Accessible.role), calls.ask(at, Component.onScreen)])
  if (!/column header/.test(NativeRole.nameOf(role)) || (box?.height ?? 0) < lowestHeaderWithWidgets) return undefined
  const area = await Unpublished.areaOf(view, visit)
  return Unpublished.gap(
    "no_accessibility",
    `${area} has a tall header, and Qt publishes no widget in one`,
    widgetRoles,
  )
}

const withheld = async (view: Node, visit: Visit) => (await widgetsInCells(view, visit)) ?? widgetsInHeader(view, visit)

/** A QDialog that is built into a window, as the panel of a dock often is, keeps its role there. */
const role: Toolkit["role"] = (node, visit) =>
  node.native === "dialog" && node.parent !== undefined
    ? QuickControls.isQuick(node, visit.calls).then((isPopup) => (isPopup ? undefined : "group"))
    : QuickControls.role(node, visit)

/** A tab bar calls its current tab focused, and Qt Quick calls it checked. */
const isSelected = ({ native, states }: Node) =>
  native === "page tab" && states.has(states.has("checkable") ? "checked" : "focused")

const widgetRoles = Unpublished.contentRoles.filter((role) => !/^(cell|row|\w+_header|(list|tree)_item)$/.test(role))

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
  withheld: (node, visit) => (node.isManaged ? withheld(node, visit) : undefined),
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
