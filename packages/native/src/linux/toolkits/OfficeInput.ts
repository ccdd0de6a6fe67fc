/** Acting on LibreOffice's documents. Its dialogs are GTK's own widgets. */
import type { Outcome } from "deskwait/port"
import { Component } from "../atspi/Protocol.js"
import { type Attempt, refusal } from "../input/Attempt.js"
import * as Deliver from "../input/Deliver.js"
import * as Focus from "../input/Focus.js"
import * as Keyboard from "../input/Keyboard.js"
import * as Nearby from "../input/Nearby.js"
import * as Pointer from "../input/Pointer.js"
import type { Distance, InputRules } from "../input/Rules.js"
import * as Scroll from "../input/Scroll.js"
import * as ScrollBars from "../input/ScrollBars.js"
import type { Node } from "../node/Node.js"

export const isCell = (node: Node) => node.role === "cell" && node.isBelow("document spreadsheet")

/**
 * Selects a cell by moving the cursor to it. Calc calls that cell focused, and says "selected" only of a range of
 * cells.
 */
export const select: InputRules["select"] = async (cell, attempt) => {
  await Deliver.call(attempt, cell.at, Component.grabFocus)
  return Focus.arrival(cell, attempt)
}

/** A cell takes text only as real keys. A formula can't be read back, because the cell then shows its result. */
export const type: InputRules["type"] = async (cell, attempt, text) => {
  if (/\p{Cc}/u.test(text)) throw refusal(attempt, "a line break or a tab would move on to another cell")
  const keys = await Keyboard.on(cell, attempt)
  if (text !== "") await keys.type(text)
  // Delete clears the cell, or after typing, whatever Calc has added to complete the word.
  await keys.press(text === "" ? "delete" : "delete enter")
  if (!text.startsWith("=")) return Pointer.landed(attempt)
  const hasLeft = async () => !(await Nearby.is(cell, attempt, "focused"))
  return (await attempt.calls.until(hasLeft, Deliver.effectWithinMs))
    ? { isVerified: true }
    : { unconfirmed: "the cursor stayed in the cell, so Calc may not have taken the formula" }
}

/**
 * Scrolls a document. Its scroll bars count rows or twips rather than pixels, so the bar is first moved by one page, to
 * measure a page in its units. Undefined for a node that is in no document.
 */
export const scroll = async (node: Node, attempt: Attempt, distance: Distance): Promise<Outcome | undefined> => {
  const pane = Nearby.lineOf(node).find(({ native }) =>
    /^document (spreadsheet|text|presentation)$/.test(native),
  )?.parent
  const bar = pane && (await ScrollBars.of(pane, attempt, Scroll.isVertical(distance)))
  if (bar === undefined) return undefined
  const from = await ScrollBars.positionOf(bar, attempt)
  const block = Scroll.signOf(distance) > 0 ? "incrementblock" : "decrementblock"
  if ((await Deliver.action(bar.node, attempt, [block])) === undefined) return undefined
  const page = (await ScrollBars.positionOf(bar, attempt)) - from
  if (page === 0) return Scroll.atEnd(distance)
  if (distance.pages !== 1) await ScrollBars.shift(bar, attempt, Math.round(page * (distance.pages - 1)))
  return {}
}
