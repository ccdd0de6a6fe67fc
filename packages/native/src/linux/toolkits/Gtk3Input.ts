/** Acting on GTK 3's widgets. */
import { Component, Selection } from "../atspi/Protocol.js"
import type { Attempt } from "../input/Attempt.js"
import * as Deliver from "../input/Deliver.js"
import * as Press from "../input/Press.js"
import * as Rows from "../input/Rows.js"
import type { InputRules } from "../input/Rules.js"
import * as Scroll from "../input/Scroll.js"
import * as Type from "../input/Type.js"
import type { Node } from "../node/Node.js"
import * as Office from "./OfficeInput.js"

const viewOf = (node: Node) => (node.native === "table cell" ? node.above(({ isManaged }) => isManaged) : undefined)

/** To focus a cell of a tree view does what a click does: it moves the cursor there, and selects just that row. */
const moveCursor = (cell: Node, attempt: Attempt) => Deliver.call(attempt, cell.at, Component.grabFocus)

const select: InputRules["select"] = async (node, attempt) => {
  if (Office.isCell(node)) return Office.select(node, attempt)
  if (viewOf(node) === undefined) return Rows.select(node, attempt)
  const outcome = await moveCursor(node, attempt)
  return outcome.unconfirmed ? outcome : Rows.confirmSelected(node, attempt)
}

/** Activating a row does not select it, and apps then act on whichever row is selected. */
const press: InputRules["press"] = async (node, attempt) => {
  if (Office.isCell(node)) return Office.select(node, attempt)
  const view = viewOf(node)
  if (view !== undefined) {
    await moveCursor(node, attempt)
    // A view may allow no selection at all, so the row is checked only if something is selected.
    if (await attempt.calls.ask(view.at, Selection.count)) await Rows.confirmSelected(node, attempt)
    await attempt.recheck()
  } else if (node.native === "icon" && (await Rows.selectInParent(node, attempt))) {
    await attempt.recheck()
  }
  return Press.press(node, attempt)
}

export const rules: Partial<InputRules> = {
  press,
  select,
  type: (node, attempt, text) => (Office.isCell(node) ? Office.type : Type.type)(node, attempt, text),
  scroll: async (node, attempt, distance) =>
    (await Office.scroll(node, attempt, distance)) ?? Scroll.scroll(node, attempt, distance),
}
