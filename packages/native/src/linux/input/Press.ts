/** A single click of the left button. */
import type { Outcome } from "deskwait/port"
import type { Node } from "../node/Node.js"
import * as Roles from "../node/Roles.js"
import * as Aim from "./Aim.js"
import { type Attempt, orFail } from "./Attempt.js"
import * as Deliver from "./Deliver.js"
import * as DropDowns from "./DropDowns.js"
import * as Nearby from "./Nearby.js"
import * as Pointer from "./Pointer.js"
import * as Rows from "./Rows.js"
import type { Buttons, InputRules } from "./Rules.js"

/**
 * The names of the actions that stand for a click, in order of preference. GTK 4 also lists actions such as
 * "window.close", so an unknown one is never picked.
 */
export const presses = [
  ...["click", "press", "toggle", "jump", "check", "uncheck", "select", "switch", "open", "showmenu"],
  ...["activate", "dodefault"],
]

/**
 * Whether a click on a node only puts the caret there. A field's own action must not be used for that, since it acts as
 * Enter and may send a form.
 */
export const takesCaret = ({ role }: Node) => Roles.fields.includes(role) || role === "spin_button"

/** A list box that has a selection may activate a row on one click or on two, and publishes no sign of which. */
const mayOnlyBeSelected = async (row: Node, attempt: Attempt) =>
  row.states.has("selectable") &&
  (await attempt.rules.popupOf(row, attempt)) === undefined &&
  (await Nearby.again(row, attempt))?.presence === "shown"

const byPointer = async (row: Node, attempt: Attempt, buttons: Buttons): Promise<Outcome> => {
  const outcome = await Pointer.click(row, attempt, buttons)
  if (outcome.unconfirmed || buttons.clicks === 2 || !(await mayOnlyBeSelected(row, attempt))) return outcome
  return { unconfirmed: "its list does not say whether one click activates a row, or only a double click" }
}

/**
 * Activates a row with the real pointer, because it has no action for that. If the desktop has no pointer, the row is
 * only selected.
 */
export const rowByPointer = async (row: Node, attempt: Attempt, buttons: Buttons): Promise<Outcome> => {
  const lack = await attempt.devices.lacks("pointer")
  if (lack === undefined) return byPointer(row, attempt, buttons)
  await attempt.rules.select(row, attempt)
  return { unconfirmed: `it was only selected: activating it takes the real pointer, and ${lack}` }
}

/** A drop-down or a button with a menu is often a shell round the button that does the work. */
const soleControlIn = async (node: Node, attempt: Attempt) => {
  const [control, ...others] = Aim.isControl(node) ? await Nearby.find(node, attempt, Aim.isControl) : []
  return others.length === 0 && control && !takesCaret(control) ? control : undefined
}

export const press: InputRules["press"] = async (node, attempt) => {
  const { rules } = attempt
  if (takesCaret(node)) {
    await orFail(attempt.devices.raise())
    return rules.focus(node, attempt)
  }
  const byAction = await Deliver.action(node, attempt, presses)
  if (byAction !== undefined) return byAction
  const owner = Rows.ownerOf(node)
  if (owner !== node) return rules.press(owner, attempt)
  if (Rows.isRow(node)) return rowByPointer(node, attempt, Pointer.once)
  // GTK's tabs have no action, and nor have the options of WebKit's drop-downs.
  const bySelection =
    node.role === "tab" || DropDowns.around(node) ? await Rows.selectInParent(node, attempt) : undefined
  if (bySelection !== undefined) return bySelection
  const inner = node.role === "tab" ? undefined : await soleControlIn(node, attempt)
  return inner ? rules.press(inner, attempt) : Pointer.click(node, attempt, Pointer.once)
}
