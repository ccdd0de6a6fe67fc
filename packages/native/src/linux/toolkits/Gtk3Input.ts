/** Acting on GTK 3's widgets. */
import type { Outcome } from "deskwait/port"
import { Component, isReal, Selection } from "../atspi/Protocol.js"
import * as Aim from "../input/Aim.js"
import type { Attempt } from "../input/Attempt.js"
import * as Deliver from "../input/Deliver.js"
import * as Nearby from "../input/Nearby.js"
import * as Pointer from "../input/Pointer.js"
import * as Press from "../input/Press.js"
import * as Rows from "../input/Rows.js"
import type { InputRules } from "../input/Rules.js"
import * as Scroll from "../input/Scroll.js"
import * as Type from "../input/Type.js"
import { isSame, type Node } from "../node/Node.js"
import * as Office from "./OfficeInput.js"

const viewOf = (node: Node) => (node.native === "table cell" ? node.above(({ isManaged }) => isManaged) : undefined)

/** To focus a cell of a tree view does what a click does: it moves the cursor there, and selects just that row. */
const moveCursor = (cell: Node, attempt: Attempt) => Deliver.call(attempt, cell.at, Component.grabFocus)

/** Caja's icons never say that they are selected, and their view does not say that it takes several, so it is asked. */
const selectIcon = async (icon: Node, view: Node, attempt: Attempt) => {
  const { calls } = attempt
  if (await calls.ask(view.at, Selection.count)) await Deliver.offer(attempt, view.at, Selection.clear)
  await Rows.selectInParent(icon, attempt)
  const [count, first] = await Promise.all([calls.ask(view.at, Selection.count), calls.ask(view.at, Selection.first)])
  return count === 1 && isReal(first) && isSame(first, icon.at) ? { isVerified: true } : Rows.select(icon, attempt)
}

const select: InputRules["select"] = async (node, attempt) => {
  if (Office.isCell(node)) return Office.select(node, attempt)
  if (node.native === "icon" && node.parent) return selectIcon(node, node.parent, attempt)
  if (viewOf(node) === undefined) return Rows.select(node, attempt)
  const outcome = await moveCursor(node, attempt)
  return outcome.unconfirmed ? outcome : Rows.confirmSelected(node, attempt)
}

/** The action "toggle" of a cell with a check box only activates its row, so the box takes a real click. */
const toggleCell = async (cell: Node, attempt: Attempt): Promise<Outcome> => {
  const wasChecked = await Nearby.is(cell, attempt, "checked")
  const outcome = await Pointer.click(cell, attempt, Pointer.once)
  const isToggled = async () => (await Nearby.is(cell, attempt, "checked")) !== wasChecked
  if (await attempt.calls.until(isToggled, Deliver.effectWithinMs)) return { isVerified: true }
  return { unconfirmed: outcome.unconfirmed ?? `it is still ${wasChecked ? "checked" : "not checked"}` }
}

/** Activating a row does not select it, and apps then act on whichever row is selected. */
const press: InputRules["press"] = async (node, attempt) => {
  if (Office.isCell(node)) return Office.select(node, attempt)
  const view = viewOf(node)
  if (view !== undefined) {
    if (await Deliver.actionAmong(node, attempt, ["toggle"])) return toggleCell(node, attempt)
    await moveCursor(node, attempt)
    // A view may allow no selection at all, so the row is checked only if something is selected.
    if (await attempt.calls.ask(view.at, Selection.count)) await Rows.confirmSelected(node, attempt)
    await attempt.recheck()
  } else if (node.native === "icon" && (await Rows.selectInParent(node, attempt))) {
    await attempt.recheck()
  }
  return Press.press(node, attempt)
}

/** A tab's close button is not published, and may reach the middle of a short tab. */
const startOfTab = { ...Aim.fromMiddle, across: [0.2] }

export const rules: Partial<InputRules> = {
  aim: (node, attempt) => (node.role === "tab" ? Aim.pointOn(node, attempt, [], startOfTab) : Aim.aim(node, attempt)),
  press,
  select,
  type: (node, attempt, text) => (Office.isCell(node) ? Office.type : Type.type)(node, attempt, text),
  scroll: async (node, attempt, distance) =>
    (await Office.scroll(node, attempt, distance)) ?? Scroll.scroll(node, attempt, distance),
}
