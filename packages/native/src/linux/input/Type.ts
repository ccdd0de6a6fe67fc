/** Replaces what an element holds. */
import type { Outcome } from "deskwait/port"
import { Text, Value } from "../atspi/Protocol.js"
import type { Node } from "../node/Node.js"
import * as Aim from "./Aim.js"
import { type Attempt, failure, refusal } from "./Attempt.js"
import * as Deliver from "./Deliver.js"
import * as DropDowns from "./DropDowns.js"
import * as Keyboard from "./Keyboard.js"
import * as Nearby from "./Nearby.js"
import * as Pointer from "./Pointer.js"
import * as Rows from "./Rows.js"
import type { InputRules } from "./Rules.js"

export const isEditable = ({ states }: Node) => states.has("editable") && !states.has("readOnly")

/** The number that is meant for a slider or a spin button, if the text is one and the element takes one. */
export const numberFor = async (node: Node, attempt: Attempt, text: string) => {
  const isNumber = /^(slider|spin_button)$/.test(node.role) && text.trim() !== "" && Number.isFinite(Number(text))
  return isNumber && (await Nearby.offers(node, attempt, "Value")) ? Number(text) : undefined
}

/** Refuses a number that is out of range, which the toolkit would silently replace with the nearest limit. */
export const checkRange = async (node: Node, attempt: Attempt, number: number) => {
  const [least, most] = await Promise.all(
    [Value.minimum, Value.maximum].map((bound) => attempt.calls.ask(node.at, bound)),
  )
  if (least !== undefined && most !== undefined && least < most && (number < least || number > most)) {
    throw refusal(attempt, `the ${node.role} goes only from ${least} to ${most}`)
  }
}

export const setNumber = async (node: Node, attempt: Attempt, number: number) => {
  await checkRange(node, attempt, number)
  return Deliver.call(attempt, node.at, Value.set(number))
}

/**
 * Whether this is a text with no digits for a numeric spin button. The button would show the text, but drop it on
 * losing the focus.
 */
const wouldDropWords = async (node: Node, attempt: Attempt, text: string) =>
  node.role === "spin_button" && /^\D+$/.test(text) && /\d/.test((await Nearby.read("value", node, attempt)) ?? "")

/**
 * Selects all that a field holds, and types over it with real keys. A tab is refused, since it would move the focus. So
 * is a line break, unless `takesLines`, since Enter may send a form.
 */
export const byKeys = async (node: Node, attempt: Attempt, text: string, takesLines: boolean): Promise<Outcome> => {
  const { calls } = attempt
  if (/\p{Cc}/u.test(takesLines ? text.replaceAll("\n", "") : text)) {
    throw refusal(attempt, "the field takes only keys, and the text has a line break or a tab")
  }
  const keys = await Keyboard.on(node, attempt)
  const oldLength = await calls.ask(node.at, Text.length)
  const isSelected = async () => Boolean(await calls.ask(node.at, Text.selected))
  const isHidden = node.role === "password_field"
  const oldText = isHidden || oldLength === 0 ? undefined : await calls.ask(node.at, Text.all)
  if (oldLength === 0 && text === "") return {}
  if (oldLength !== 0) {
    await keys.press("ctrl+a")
    if (!(await calls.until(isSelected, Deliver.effectWithinMs))) {
      throw failure("the old text could not be selected, so none of the new text was sent")
    }
  }
  await (text === "" ? keys.press("Backspace") : keys.type(text))
  // A browser reads its keys well before its page does, and only the field's length shows when they have all arrived.
  const isWhole = async () => {
    // This is asked before the length, so that the old text's length is never taken for the new one's. The selection
    // alone does not tell, since a browser may publish its end before the new text.
    const isOld =
      (await isSelected()) ||
      (oldText !== undefined && oldText !== text && oldText === (await calls.ask(node.at, Text.all)))
    const length = (await calls.ask(node.at, Text.length)) ?? -1
    if (length > 0 && length === oldLength && isOld) return false
    return isHidden ? [text.length, [...text].length].includes(length) : length >= [...text].length
  }
  const hasLeft = async () => (await Nearby.again(node, attempt))?.presence === "shown" && !(await keys.hasFocus())
  if (!(await calls.until(isWhole, Deliver.effectWithinMs)) && (await hasLeft())) throw failure(Keyboard.strayed)
  return { ...Pointer.landed(attempt), hiddenLength: isHidden ? await calls.ask(node.at, Text.length) : undefined }
}

/** The length of a text that can't be read back. GTK 4 shows that it hides a text only once it holds one. */
const hiddenLength = async (node: Node, attempt: Attempt) => {
  const now = await Nearby.again(node, attempt)
  return now?.role === "password_field" ? attempt.calls.ask(node.at, Text.length) : undefined
}

export const type: InputRules["type"] = async (node, attempt, text) => {
  const { role } = node
  const number = await numberFor(node, attempt, text)
  if (number !== undefined) return setNumber(node, attempt, number)
  if (role === "slider" || (await wouldDropWords(node, attempt, text)))
    throw refusal(attempt, `the ${role} takes only a number`)
  if (!isEditable(node) || role === "combo_box") {
    // A drop-down, a spin button or a libadwaita row may hold the field that takes the text.
    const [field, ...others] =
      Aim.isControl(node) || Rows.isRow(node) ? await Nearby.find(node, attempt, isEditable) : []
    if (field !== undefined && others.length === 0) return attempt.rules.type(field, attempt, text)
    if (role === "combo_box" && !isEditable(node)) return DropDowns.choose(node, attempt, text)
    if (!isEditable(node)) throw refusal(attempt, "the element can't be edited")
  }
  const outcome = (await Nearby.offers(node, attempt, "EditableText"))
    ? await Deliver.call(attempt, node.at, Text.replace(text))
    : await byKeys(node, attempt, text, role === "text_area")
  return { ...outcome, hiddenLength: await hiddenLength(node, attempt) }
}
