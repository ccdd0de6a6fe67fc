/** Acting on GTK 4's and libadwaita's widgets, few of which have an action. */
import { Accessible, Component } from "../../../atspi/Protocol.js"
import * as Aim from "../../../input/Aim.js"
import * as Arrows from "../../../input/Arrows.js"
import { type Attempt, failure, orFail, refusal } from "../../../input/Attempt.js"
import * as Deliver from "../../../input/Deliver.js"
import * as DropDowns from "../../../input/DropDowns.js"
import * as Focus from "../../../input/Focus.js"
import * as Keyboard from "../../../input/Keyboard.js"
import * as Nearby from "../../../input/Nearby.js"
import * as Pointer from "../../../input/Pointer.js"
import * as Press from "../../../input/Press.js"
import * as Rows from "../../../input/Rows.js"
import type { InputRules } from "../../../input/Rules.js"
import * as ScrollBars from "../../../input/ScrollBars.js"
import type { Node } from "../../../node/Node.js"
import { focus } from "./Focus.js"
import * as Views from "./Views.js"

const popupLayer = 5

const isPopover = async ({ at }: Node, { calls }: Attempt) => (await calls.ask(at, Component.layer)) === popupLayer

const firstPopover = async (nodes: ReadonlyArray<Node>, attempt: Attempt) =>
  nodes[(await Promise.all(nodes.map((each) => isPopover(each, attempt)))).indexOf(true)]

const popupOf: InputRules["popupOf"] = (node, attempt) => firstPopover(Nearby.lineOf(node), attempt)

/**
 * Finds a drop-down's open list by the scroll area round it. A closed AdwComboRow holds a list too, of the one item
 * that it shows, which must not be taken for that.
 */
const listOf: InputRules["listOf"] = async (dropDown, attempt) => {
  const [area] = await Nearby.find(dropDown, attempt, ({ role }) => role === "scroll_area")
  return area && (await Nearby.find(area, attempt, ({ role }) => role === "list"))[0]
}

/**
 * After its "click" action, a button looks pressed for this long before it really clicks, and ignores any other click
 * meanwhile.
 */
const pressedForMs = 250

const pressButton = async (node: Node, attempt: Attempt) => {
  const { calls } = attempt
  const outcome = await Deliver.action(node, attempt, ["click"])
  if (outcome === undefined || outcome.unconfirmed) return outcome
  await calls.deadline.pause(pressedForMs)
  // Two answers show that the button's timer has fired. One would not, since the app may answer it in the same turn of
  // its loop, just before the timer.
  for (let turns = 0; turns < 2; turns++) await calls.ask(calls.peer.root, Accessible.role)
  return outcome
}

/**
 * Whether a row is in view, but is so filled by its own controls that there is nowhere to click the row itself. A tile
 * that is filled by its preview is an example.
 */
const isFilled = async (row: Node, attempt: Attempt) =>
  row.states.has("focusable") &&
  (await attempt.rules.aim(row, attempt)) === undefined &&
  (await Aim.pointOn(row, attempt, [])) !== undefined

/** Enter would press a control in the row if that had the focus, so the row itself must have it. */
const byEnter = async (row: Node, attempt: Attempt) => {
  await Keyboard.on(row, attempt)
  const isFocused = () => Nearby.is(row, attempt, "focused")
  if (!(await isFocused())) throw failure("the row's own controls fill it and take its focus, so it was not activated")
  await orFail(attempt.devices.press("enter", isFocused))
  return Pointer.landed(attempt)
}

const pressRow = async (row: Node, attempt: Attempt) => {
  const popover = await popupOf(row, attempt)
  const dropDown = DropDowns.around(row)
  if (dropDown && row.parent)
    return popover ? Arrows.choose(row, row.parent, attempt, "selected") : attempt.rules.press(dropDown, attempt)
  // A list in a popover is a kind of menu, and so takes one click, as a list box does.
  if (popover === undefined && (await Views.isRowOfView(row, attempt))) return Views.activate(row, attempt)
  if (popover === undefined && (await isFilled(row, attempt))) return byEnter(row, attempt)
  return Press.rowByPointer(row, attempt, Pointer.once)
}

/**
 * Presses a drop-down and checks that it opened. Only a real click opens an AdwComboRow, and GTK may drop that click.
 */
const pressDropDown = async (dropDown: Node, attempt: Attempt) => {
  const isOpen = async () => (await listOf(dropDown, attempt))?.presence === "shown"
  const wasOpen = await isOpen()
  const outcome = await Press.press(dropDown, attempt)
  if (wasOpen || (await attempt.calls.until(isOpen, Deliver.effectWithinMs))) return outcome
  return { unconfirmed: outcome.unconfirmed ?? "the drop-down has published no open list" }
}

const press: InputRules["press"] = async (node, attempt) => {
  const row = await Views.rowOf(node, attempt)
  if (row !== undefined) return pressRow(row, attempt)
  if (node.role === "combo_box") return pressDropDown(node, attempt)
  return (node.role !== "menu_item" && (await pressButton(node, attempt))) || Press.press(node, attempt)
}

const select: InputRules["select"] = async (node, attempt) => {
  const row = await Views.rowOf(Rows.ownerOf(node), attempt)
  const isOfView = row !== undefined && !DropDowns.around(row) && (await Views.isRowOfView(row, attempt))
  return isOfView ? Views.select(row, attempt) : Rows.select(node, attempt)
}

const byPixels = ScrollBars.scroller(async (_, __, { scale }) => scale)

/**
 * A string that changes when a scroll area's content moves. It is made of the reference, the box and the text of the
 * first label in the area.
 */
const contentOf = async (area: Node, attempt: Attempt) => {
  const [first] = await Nearby.find(area, attempt, ({ count, role }) => count === 0 && role === "static_text")
  return (
    first &&
    JSON.stringify([first.at, await Nearby.read("bounds", first, attempt), await Nearby.labelOf(first, attempt)])
  )
}

/** The content moves only in the next frame, and until then a read would find the old rows. */
const scrollerOf: InputRules["scrollerOf"] = async (area, attempt, isVertical) => {
  const scroller = await byPixels(area, attempt, isVertical)
  return (
    scroller && {
      ...scroller,
      move: async (pixels, round) => {
        const before = await contentOf(area, attempt)
        const hasMoved = await scroller.move(pixels, round)
        const isDrawn = async () => (await contentOf(area, attempt)) !== before
        if (hasMoved && before !== undefined) await attempt.calls.until(isDrawn, Deliver.effectWithinMs / 3)
        return hasMoved
      },
    }
  )
}

/** An expander passes the focus on to its row. */
const hasFocus: InputRules["hasFocus"] = async (node, attempt) =>
  Focus.hasFocus((await Views.rowOf(Rows.ownerOf(node), attempt)) ?? node, attempt)

const shared = { hasFocus, press, select, focus, popupOf, listOf, scrollerOf }

/**
 * GTK leaves each ancestor's padding out of a widget's position, so the widget really lies somewhat further right and
 * down than its box says.
 */
const fromLowerRight = {
  ...Aim.fromMiddle,
  across: [0.65, 0.5, 0.35, 0.8, 0.2, 0.1, 0.9, 0.04],
  down: [0.7, 0.5, 0.25],
}

/**
 * The points to try on a drop-down. A click is often lost where a popover has just been, and the list of an AdwComboRow
 * opens at the row's far end, so the left is tried first.
 */
const fromLowerLeft = { ...fromLowerRight, across: [0.3, ...fromLowerRight.across] }

/** The rules for versions after GTK 4.8. They were checked on 4.18. */
export const current: Partial<InputRules> = {
  ...shared,
  aim: async (node, attempt) => {
    const spread = node.role === "combo_box" ? fromLowerLeft : fromLowerRight
    return Aim.pointOn(node, attempt, await Aim.controlsIn(node, attempt), spread)
  },
}

/**
 * GTK 4.8 leaves a widget's padding out of its box, though a button's padding takes clicks too. So the pointer keeps
 * further away from other controls.
 */
const clearOfPadding = { ...Aim.fromMiddle, margin: { x: 18, y: 6 } }

/** GTK 4.8 does not know where a popover is, so what is in one is worked with the keyboard. */
export const old: Partial<InputRules> = {
  ...shared,
  boxOf: async (node, attempt) => ((await Views.hasStaleBox(node, attempt)) ? undefined : Aim.boxOf(node, attempt)),
  aim: async (node, attempt) => {
    if (await popupOf(node, attempt)) throw refusal(attempt, "GTK 4.8 does not tell where anything in a popover lies")
    return Aim.pointOn(node, attempt, await Aim.controlsIn(node, attempt), clearOfPadding)
  },
  press: async (node, attempt) => {
    const owner = Rows.ownerOf(node)
    const needsPointer =
      (Rows.isRow(owner) && !DropDowns.around(owner)) || /^(check_box|radio_button)$/.test(owner.role)
    if (!needsPointer || !(await popupOf(node, attempt))) return press(node, attempt)
    await Keyboard.tap(owner, attempt, Rows.isRow(owner) ? "enter" : "space")
    return Pointer.landed(attempt)
  },
}
