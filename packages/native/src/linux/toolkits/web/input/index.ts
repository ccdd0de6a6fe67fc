/** How things are done to what a browser engine draws. */
import { Accessible } from "../../../atspi/Protocol.js"
import { refusal } from "../../../input/Attempt.js"
import * as Nearby from "../../../input/Nearby.js"
import * as Press from "../../../input/Press.js"
import * as Rows from "../../../input/Rows.js"
import type { InputRules } from "../../../input/Rules.js"
import * as Type from "../../../input/Type.js"
import * as HostFocus from "./HostFocus.js"

export const page: Partial<InputRules> = {
  hasFocus: async (node, attempt) =>
    (await Nearby.is(node, attempt, "focused")) && !(await HostFocus.isElsewhere(attempt.calls, node.at)),
  // Chromium's fields can't be set; Firefox's say that they have been, and stay as they were.
  type: async (node, attempt, text) => {
    if (!node.states.has("editable") || node.states.has("readOnly")) return Type.type(node, attempt, text)
    // Return sends a form, or a message from a rich editor; only in a <textarea> is it sure to be a line break.
    const tag = (await attempt.calls.ask(node.at, Accessible.attributes))?.get("tag")
    return Type.byKeys(node, attempt, text, tag === "textarea")
  },
}

/** How long one of Chromium's own dialogs must have been open before it takes a click. */
const dialogGuardMs = 600

export const chromium: Partial<InputRules> = {
  ...page,
  press: async (node, attempt) => {
    if (!node.isInPage && (node.isBelow("dialog") || node.isBelow("alert"))) {
      await attempt.calls.deadline.pause(dialogGuardMs)
      await attempt.recheck()
    }
    return Press.press(node, attempt)
  },
}

/** An option says that it has been pressed, and nothing happens. */
export const firefox: Partial<InputRules> = {
  ...page,
  press: async (node, attempt) => {
    if (node.parent?.parent?.native !== "combo box") return Press.press(node, attempt)
    const outcome = await Rows.selectInParent(node, attempt)
    if (outcome === undefined) throw refusal(attempt, "the option can't be chosen")
    return outcome
  },
}
