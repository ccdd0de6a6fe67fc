/** Opens and closes a menu without choosing from it. */
import { Selection } from "../atspi/Protocol.js"
import { refusal } from "./Attempt.js"
import * as Deliver from "./Deliver.js"
import * as DropDowns from "./DropDowns.js"
import * as Nearby from "./Nearby.js"
import * as Rows from "./Rows.js"
import type { InputRules } from "./Rules.js"

/** A menu of a menu bar is open while it is the bar's selection. */
export const show: InputRules["showMenu"] = async (node, attempt, isShown) => {
  const { parent, role } = node
  if (role === "combo_box")
    return isShown ? DropDowns.open(node, attempt).then(() => ({})) : DropDowns.close(node, attempt)
  if (parent === undefined || !(await Nearby.offers(parent, attempt, "Selection"))) {
    throw refusal(attempt, "this menu can't be opened without a click")
  }
  if (!isShown) return Deliver.call(attempt, parent.at, Selection.clear)
  return (await Rows.selectInParent(node, attempt)) ?? attempt.rules.press(node, attempt)
}
