/** The rows of GTK 4's list, grid and column views, which no action selects or activates. */

import { Box, type Outcome } from "deskwait/port"
import { Component, isReal, Selection, Value } from "../../../atspi/Protocol.js"
import * as Aim from "../../../input/Aim.js"
import { type Attempt, orFail } from "../../../input/Attempt.js"
import * as Deliver from "../../../input/Deliver.js"
import * as Keyboard from "../../../input/Keyboard.js"
import * as Nearby from "../../../input/Nearby.js"
import * as Pointer from "../../../input/Pointer.js"
import * as Press from "../../../input/Press.js"
import * as Rows from "../../../input/Rows.js"
import * as ScrollBars from "../../../input/ScrollBars.js"
import type { Node } from "../../../node/Node.js"
import * as Ancestors from "../../../tree/Ancestors.js"
import { reusesRows } from "../Lists.js"

/** A tree's row shows its label in an expander, which calls itself a button. */
const isExpander = async (node: Node, attempt: Attempt) =>
  node.role === "button" && (await Deliver.actionAmong(node, attempt, ["listitem.toggle-expand"])) !== undefined

/**
 * The node that GTK selects when this one is clicked. For a cell of a column view that is its row, and in Nautilus's
 * grid it is the outer of two nested cells.
 */
export const rowOf = async (node: Node, attempt: Attempt): Promise<Node | undefined> => {
  const { parent, role } = node
  if (Rows.isRow(node)) return role === "cell" && parent && Rows.isRow(parent) ? parent : node
  return parent && Rows.isRow(parent) && (await isExpander(node, attempt)) ? rowOf(parent, attempt) : undefined
}

export const isRowOfView = async (row: Node, { calls }: Attempt) =>
  Rows.isRow(row) && row.parent !== undefined && reusesRows(row.parent, calls)

/**
 * Whether the box of a node's row is out of date. In GTK 4.8 a row that has been scrolled out of view keeps its last
 * box, where another row now lies. The view's hit test can be trusted, and tells which of them is there.
 */
export const hasStaleBox = async (node: Node, attempt: Attempt) => {
  const { calls } = attempt
  const row = Nearby.lineOf(node).findLast(Rows.isRow)
  if (!row?.parent || !(await isRowOfView(row, attempt))) return false
  const [own, view] = await Promise.all([row, row.parent].map(({ at }) => calls.ask(at, Component.inWindow)))
  const part = Box.clipped(own, [view])
  const [middle] = part ? Aim.pointsIn(part) : []
  if (middle === undefined) return false
  const hit = await calls.ask(row.parent.at, Component.childAt(middle.x, middle.y))
  return !isReal(hit) || !(await Ancestors.trace(attempt, hit, attempt.frame))?.isWithin(row.at)
}

const isOnlySelected = async (row: Node, attempt: Attempt) =>
  (await Rows.isSelected(row, attempt)) && (await attempt.calls.ask((row.parent ?? row).at, Selection.count)) === 1

/**
 * Whether a row's view is scrolled to its start. A view selects by position in its model, and a row's index among the
 * published rows equals that position only while the first row is published.
 */
const isAtStart = async (row: Node, attempt: Attempt) => {
  const area = row.above(({ role }) => role === "scroll_area")
  const bars = await Promise.all([true, false].map((isVertical) => area && ScrollBars.of(area, attempt, isVertical)))
  const positions = await Promise.all(bars.map((bar) => bar && attempt.calls.ask(bar.node.at, Value.current)))
  return !positions.some(Boolean)
}

/** A view that activates a row on a single click gives itself away by selecting whichever row is under the pointer. */
const isSelectedByHover = async (row: Node, attempt: Attempt) => {
  if (await Rows.isSelected(row, attempt)) return false
  await Pointer.hover(row, attempt)
  // GTK holds a motion back until its next frame.
  return attempt.calls.until(() => Rows.isSelected(row, attempt), 100)
}

/**
 * Selects a row with the pointer. False if hovering was enough to select it, in which case it was not clicked and does
 * not have the focus.
 */
export const clickToSelect = async (row: Node, attempt: Attempt) => {
  if (await isSelectedByHover(row, attempt)) return false
  await Pointer.click(row, attempt, Pointer.once)
  return true
}

export const select = async (row: Node, attempt: Attempt): Promise<Outcome> => {
  if (await isOnlySelected(row, attempt)) return { isVerified: true }
  const byCall = (await isAtStart(row, attempt)) && (await Rows.selectInParent(row, attempt))
  if (!byCall) await clickToSelect(row, attempt)
  return Rows.confirmSelected(row, attempt)
}

/**
 * Activates a row. The second click of a double click could land on whatever the first one brought up. So, where
 * possible, the row is clicked once, seen to be selected, and then activated with Enter.
 */
export const activate = async (row: Node, attempt: Attempt): Promise<Outcome> => {
  const { calls, devices, rules } = attempt
  const hasDevices = (await Pointer.isAvailable(attempt)) && (await Keyboard.isAvailable(attempt))
  if (!hasDevices || (await Rows.isSelected(row, attempt))) return Press.rowByPointer(row, attempt, Pointer.twice)
  if (await isSelectedByHover(row, attempt)) return Pointer.click(row, attempt, Pointer.once)

  const label = await Nearby.labelOf(row, attempt)
  const hasGone = async () =>
    (await Nearby.again(row, attempt))?.presence !== "shown" || (await Nearby.labelOf(row, attempt)) !== label
  const isReady = async () => (await Rows.isSelected(row, attempt)) && (await rules.hasFocus(row, attempt))
  await Pointer.click(row, attempt, Pointer.once)
  await calls.until(async () => (await isReady()) || hasGone(), 500)
  if (await hasGone()) return Pointer.landed(attempt)
  if (!(await isReady())) return { unconfirmed: "the row was clicked once, and its list does not show it as selected" }
  await orFail(devices.press("enter", isReady))
  return Pointer.landed(attempt)
}
