/** Acting on Qt Quick's controls. Most of their actions only set a property, and skip the app's handlers. */
import { Value } from "../../../atspi/Protocol.js"
import { type Attempt, refusal } from "../../../input/Attempt.js"
import * as Deliver from "../../../input/Deliver.js"
import * as DropDowns from "../../../input/DropDowns.js"
import * as Keyboard from "../../../input/Keyboard.js"
import * as Nearby from "../../../input/Nearby.js"
import * as Pointer from "../../../input/Pointer.js"
import * as Press from "../../../input/Press.js"
import * as Rows from "../../../input/Rows.js"
import type { InputRules } from "../../../input/Rules.js"
import * as Type from "../../../input/Type.js"
import type { Node } from "../../../node/Node.js"
import * as QuickScrolling from "./QuickScrolling.js"
import { unheard } from "./Unheard.js"

/**
 * Presses a button with the Space key. Any kind of button takes that for a user's click, wherever on the screen it is.
 */
const bySpace = async (node: Node, attempt: Attempt) => {
  const lack = await attempt.devices.lacks("keyboard")
  if (lack !== undefined && (await Deliver.action(node, attempt, ["toggle"])))
    return unheard(`that takes real keys, and ${lack}`)
  await Keyboard.tap(node, attempt, "space")
  return Pointer.landed(attempt)
}

/**
 * Clicks a row. A ListView is published only if the app gives it a role, and otherwise a row just outside it seems to
 * be in view. The click is then confirmed only if the row changes.
 */
const pressRow = async (row: Node, attempt: Attempt) => {
  const outcome = await Pointer.click(row, attempt, Pointer.once)
  if (outcome.unconfirmed || (await QuickScrolling.viewOf(row, attempt))) return outcome
  const now = await Nearby.again(row, attempt)
  const hasAnswered = now?.presence !== "shown" || !now.states.equals(row.states)
  return hasAnswered
    ? outcome
    : { unconfirmed: "Qt Quick does not say where this list ends, so the row may be out of view" }
}

export const press: InputRules["press"] = async (node, attempt) => {
  const owner = Rows.ownerOf(node)
  if (Rows.isRow(owner) && !(await Deliver.actionAmong(owner, attempt, ["press"]))) return pressRow(owner, attempt)
  const isCheckable = owner.states.has("checkable") || /^(check_box|switch|radio_button)$/.test(owner.role)
  const needsKey = isCheckable || /^(tab|combo_box|menu_item)$/.test(owner.role)
  return needsKey && owner.states.has("focusable") ? bySpace(owner, attempt) : Press.press(node, attempt)
}

/**
 * Qt Quick can select a row or a tab only by clicking it. That is done for a tab or a radio button, which a click only
 * checks.
 */
export const select: InputRules["select"] = async (node, attempt) => {
  if (/^(tab|radio_button)$/.test(node.role)) return press(node, attempt)
  throw refusal(attempt, "Qt Quick has no way to select an element without activating it (click it instead)")
}

/** The list of a drop-down is the last thing in its window, and calls itself a dialog. */
export const listOf: InputRules["listOf"] = async (dropDown, attempt) => {
  const popup = (await Nearby.children(dropDown.top, attempt)).at(-1)
  const [first] = popup?.native === "dialog" ? await Nearby.children(popup, attempt) : []
  return first && /^(menu_item|list_item)$/.test(first.role) ? popup : undefined
}

/**
 * Sets a number, steps away from it, and steps back with an arrow key. It is the key that tells the app that the user
 * has changed the value.
 */
const setNumber = async (node: Node, attempt: Attempt, number: number) => {
  const { calls, devices } = attempt
  const outcome = await Type.setNumber(node, attempt, number)
  const lack = await devices.lacks("keyboard")
  if (lack !== undefined) return unheard(`that takes real keys, and ${lack}`)
  const isThere = async () => Math.abs(((await calls.ask(node.at, Value.current)) ?? Number.NaN) - number) < 1e-6
  if (!(await isThere())) return outcome
  const keys = await Keyboard.on(node, attempt)
  const box = await attempt.rules.boxOf(node, attempt)
  const [up, down] = node.role === "slider" && box && box.width > box.height ? ["right", "left"] : ["up", "down"]
  await Deliver.action(node, attempt, ["decrease"])
  const isLeast = await isThere()
  if (isLeast) await Deliver.action(node, attempt, ["increase"])
  await keys.press(isLeast ? down : up)
  if (await calls.until(isThere, Deliver.effectWithinMs / 3)) return {}
  await Type.setNumber(node, attempt, number)
  return unheard("no key leads to that number")
}

export const type: InputRules["type"] = async (node, attempt, text) => {
  const number = await Type.numberFor(node, attempt, text)
  if (number !== undefined) return setNumber(node, attempt, number)
  // The field in a drop-down always says that it is editable, but it is focusable only if that is true.
  const [field] = node.role === "combo_box" ? await Nearby.find(node, attempt, Type.isEditable) : []
  if (field && !field.states.has("focusable")) return DropDowns.choose(node, attempt, text)
  return Type.type(node, attempt, text)
}
