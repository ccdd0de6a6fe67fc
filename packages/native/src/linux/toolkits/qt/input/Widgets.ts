/** Acting on Qt's widgets. */
import { Text } from "../../../atspi/Protocol.js"
import * as Aim from "../../../input/Aim.js"
import * as Arrows from "../../../input/Arrows.js"
import { type Attempt, refusal } from "../../../input/Attempt.js"
import * as Deliver from "../../../input/Deliver.js"
import * as DropDowns from "../../../input/DropDowns.js"
import * as Focus from "../../../input/Focus.js"
import * as Nearby from "../../../input/Nearby.js"
import * as Pointer from "../../../input/Pointer.js"
import * as Press from "../../../input/Press.js"
import * as Rows from "../../../input/Rows.js"
import type { InputRules } from "../../../input/Rules.js"
import * as ScrollBars from "../../../input/ScrollBars.js"
import * as Wheel from "../../../input/Wheel.js"
import type { Node } from "../../../node/Node.js"
import * as Items from "./Items.js"
import * as MenuItems from "./MenuItems.js"
import * as Toggles from "./Toggles.js"
import * as Viewport from "./Viewport.js"

/** A tab's close button is not published. It may fill the middle of a short tab, but never reaches a corner. */
const cornerOfTab = { ...Aim.fromMiddle, across: [0.15], down: [0.15] }

export const aim: InputRules["aim"] = (node, attempt) =>
  node.role === "tab" ? Aim.pointOn(node, attempt, [], cornerOfTab) : Items.aim(node, attempt)

/** A button is held down for 100 ms before it clicks, and a second press in that time is lost. */
const pressButton = async (node: Node, attempt: Attempt) => {
  const outcome = await Press.press(node, attempt)
  const isUp = async () => !(await Nearby.is(node, attempt, "pressed"))
  // A button that opens a menu stays down, so it is not waited for.
  if (!node.states.has("hasPopup")) await attempt.calls.until(isUp, Deliver.effectWithinMs)
  return outcome
}

export const press: InputRules["press"] = async (node, attempt) => {
  const dropDown = DropDowns.around(node)
  if (dropDown) return DropDowns.whileOpen(dropDown, attempt, (list) => Arrows.choose(node, list, attempt, "focused"))
  if (Rows.isRow(node)) return Items.activate(node, attempt)
  if (node.role === "menu_item") return MenuItems.press(node, attempt)
  if (await Toggles.isOnlySetByAction(node, attempt)) return Toggles.click(node, attempt)
  return /button$/.test(node.role) ? pressButton(node, attempt) : Press.press(node, attempt)
}

/** Many apps go by a view's current item, which only a click or a key moves. Qt calls that item focused. */
const selectItem = async (item: Node, attempt: Attempt) => {
  const lack = await attempt.devices.lacks("pointer")
  if (lack === undefined) {
    const label = await Nearby.labelOf(item, attempt)
    await Pointer.click(item, attempt, Pointer.once)
    const hasMissed = !(await Rows.comesToBeSelected(item, attempt))
    if (hasMissed && (await Nearby.labelOf(item, attempt)) === label && (await Rows.selectInParent(item, attempt))) {
      await Rows.confirmSelected(item, attempt)
      return {
        isVerified: true,
        unconfirmed: "the click missed it, so it was selected directly and may not be the current item",
      }
    }
    return Rows.confirmSelected(item, attempt)
  }
  if (!(await Rows.selectInParent(item, attempt))) throw refusal(attempt, `that takes the real pointer, and ${lack}`)
  await Rows.confirmSelected(item, attempt)
  return {
    isVerified: true,
    unconfirmed: `it is selected, but is not its view's current item: that takes the real pointer, and ${lack}`,
  }
}

export const select: InputRules["select"] = async (node, attempt) => {
  if (Rows.isRow(node) && !DropDowns.around(node)) return selectItem(node, attempt)
  if (node.role !== "tab") return Rows.select(node, attempt)
  await Press.press(node, attempt)
  // Qt 5 calls the current tab focused, and never selected.
  return (await Nearby.is(node, attempt, "focused")) ? { isVerified: true } : {}
}

/**
 * Focuses an item by clicking it, since neither a view nor its items take a request for the focus. The item's state is
 * not checked first, because every view's current item says that it is focused.
 */
export const focus: InputRules["focus"] = async (node, attempt) => {
  if (!Rows.isRow(node)) return Focus.focus(node, attempt)
  await Pointer.click(node, attempt, Pointer.once)
  return Focus.arrival(node, attempt)
}

/** A text editor's scroll bar counts either lines or pixels. To find out which, it is moved by one unit and back. */
const byBar = ScrollBars.scroller(async (container, bar, attempt) => {
  if (container.role !== "text_area") return attempt.scale
  const top = async () => (await attempt.calls.ask(container.at, Text.firstCharacterBox))?.y ?? 0
  const before = await top()
  const step = (await ScrollBars.shift(bar, attempt, 1)) || (await ScrollBars.shift(bar, attempt, -1))
  const pixels = Math.abs((await top()) - before)
  await ScrollBars.shift(bar, attempt, -step)
  return pixels === 1 ? attempt.scale : ScrollBars.lineHeight(container, attempt)
})

/** A list, a tree or a table publishes no scroll bars, so it is scrolled with the wheel. */
export const scrollerOf: InputRules["scrollerOf"] = async (node, attempt, isVertical) => {
  if (!node.isManaged) return byBar(node, attempt, isVertical)
  const whole = await Aim.boxOf(node, attempt)
  if (whole === undefined || node.count <= 0) return undefined
  const box = await Viewport.ofItems(node, whole, attempt)
  const marker = () => Viewport.markerOf(node, attempt)
  return Wheel.scroller({ node, box, marker, glides: false }, attempt, isVertical)
}
