/** GTK 4 refuses every request to focus a widget, so the focus is moved as a user moves it. */
import { type Attempt, failure, orFail } from "../../../input/Attempt.js"
import * as Focus from "../../../input/Focus.js"
import * as Keyboard from "../../../input/Keyboard.js"
import * as Nearby from "../../../input/Nearby.js"
import * as Pointer from "../../../input/Pointer.js"
import * as Press from "../../../input/Press.js"
import * as Rows from "../../../input/Rows.js"
import type { InputRules } from "../../../input/Rules.js"
import { isSame, type Node } from "../../../node/Node.js"
import * as Views from "./Views.js"

const mostTabs = 100

/**
 * Presses Tab, or Shift+Tab, until the node has the focus. A text view takes Tab as text, so it is left with Ctrl+Tab.
 * A terminal takes both, so the focus can't be moved past one.
 */
const byTab = async (node: Node, attempt: Attempt) => {
  const { devices, rules } = attempt
  await Keyboard.prepare(attempt)
  const isTarget = ({ at }: Node) => isSame(at, node.at)
  const takesTab = ({ role }: Node) => role === "text_area"
  const marks = await Nearby.find(
    node.top,
    attempt,
    (each) => isTarget(each) || takesTab(each) || each.states.has("focused"),
  )
  const isBehind = marks.findIndex(({ states }) => states.has("focused")) > marks.findIndex(isTarget)
  const areas = marks.filter(takesTab)
  for (let tabs = 0; tabs < mostTabs; tabs++) {
    const focused = await Promise.all(areas.map((each) => Nearby.is(each, attempt, "focused")))
    const area = areas[focused.indexOf(true)]
    if (area?.native === "terminal") break
    await orFail(devices.press(`${area ? "ctrl+" : ""}${isBehind ? "shift+" : ""}tab`))
    if (await rules.hasFocus(node, attempt)) return { isVerified: true }
  }
  throw failure("only the Tab key can focus this element in GTK 4, and it did not get there; the focus may have moved")
}

export const focus: InputRules["focus"] = async (node, attempt) => {
  const owner = Rows.ownerOf(node)
  const target = (await Views.rowOf(owner, attempt)) ?? owner
  if (await attempt.rules.hasFocus(target, attempt)) return { isVerified: true }
  // A click only puts the caret in a field, and only selects a row of most views. Elsewhere it would do more.
  if (await Pointer.isAvailable(attempt)) {
    const isInPopup = (await attempt.rules.popupOf(node, attempt)) !== undefined
    // The middle of a narrow spin button is its minus button.
    if (Press.takesCaret(node) && node.role !== "spin_button" && !isInPopup) {
      await Pointer.click(node, attempt, Pointer.once)
      return Focus.arrival(node, attempt)
    }
    if (!isInPopup && (await Views.isRowOfView(target, attempt)) && (await Views.clickToSelect(target, attempt))) {
      return Focus.arrival(target, attempt)
    }
  }
  return byTab(target, attempt)
}
