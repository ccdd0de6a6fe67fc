/** Qt's check boxes, radio buttons and other buttons that stay down. */
import type { Outcome } from "deskwait/port"
import { type Attempt, refusal } from "../../../input/Attempt.js"
import * as Deliver from "../../../input/Deliver.js"
import * as Keyboard from "../../../input/Keyboard.js"
import * as Pointer from "../../../input/Pointer.js"
import * as Press from "../../../input/Press.js"
import type { Node } from "../../../node/Node.js"
import { unheard } from "./Unheard.js"

/**
 * Whether a control needs real input, because its action would only set it. "Toggle" changes the state and emits no
 * `clicked`, which is all that many apps listen for. The action is still used for a control in a popup, and for a group
 * box, where a key could go to a widget inside the box.
 */
export const isOnlySetByAction = async (node: Node, attempt: Attempt) =>
  /^(check_box|radio_button)$/.test(node.role) &&
  node.count === 0 &&
  (await attempt.rules.popupOf(node, attempt)) === undefined &&
  (await Deliver.actionAmong(node, attempt, ["press"])) === undefined

/**
 * Toggles a control with real input. Space is preferred, because a check box takes a click only on its mark and its
 * label. A tool bar's buttons can't be focused, so they get the pointer.
 */
export const click = async (node: Node, attempt: Attempt): Promise<Outcome> => {
  const device = node.states.has("focusable") ? "keyboard" : "pointer"
  const lack = await attempt.devices.lacks(device)
  if (lack !== undefined) {
    await Press.press(node, attempt)
    return unheard(`that takes the real ${device}, and ${lack}`)
  }
  if (device === "pointer") return Pointer.click(node, attempt, Pointer.once)
  if (await attempt.devices.openMenu()) {
    throw refusal(attempt, "a menu or a popup is open and would take the keys (Escape closes it)")
  }
  await Keyboard.tap(node, attempt, "space")
  return Pointer.landed(attempt)
}
