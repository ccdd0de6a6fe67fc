/** The items of Qt's menus, whose action triggers them and takes no notice of which menus are open. */
import { type Attempt, refusal } from "../../../input/Attempt.js"
import * as Deliver from "../../../input/Deliver.js"
import * as Nearby from "../../../input/Nearby.js"
import * as Press from "../../../input/Press.js"
import type { InputRules } from "../../../input/Rules.js"
import type { Node } from "../../../node/Node.js"

const isMenu = ({ role }: Node) => role === "menu"

const isUnpublishedMenuOpen = async (item: Node, attempt: Attempt) => {
  if (!(await attempt.devices.openMenu())) return false
  const bar = item.above(({ role }) => role === "menu_bar") ?? item.top
  return (await Nearby.find(bar, attempt, isMenu)).length === 0
}

/**
 * Closes the menus that an item lies in, which would otherwise take the next keys and clicks. The action that shows a
 * menu also hides it.
 */
const closeMenusAround = async (item: Node, attempt: Attempt) => {
  for (const menu of Nearby.lineOf(item).filter(isMenu)) {
    if (menu.parent?.role !== "menu_item" || (await Nearby.again(menu, attempt))?.presence !== "shown") continue
    const hide = await Deliver.actionAmong(menu.parent, attempt, ["showmenu"])
    if (hide !== undefined) await Deliver.offer(attempt, menu.parent.at, hide)
  }
}

export const press: InputRules["press"] = async (item, attempt) => {
  // Qt publishes no context menu, so an item that is named while one is open is found in the menu bar instead.
  if (item.presence === "closed" && (await isUnpublishedMenuOpen(item, attempt))) {
    const advice = "choose from it with the arrow keys and Enter, or close it with Escape"
    throw refusal(
      attempt,
      `that item is in a closed menu, and another menu is open that Qt does not publish (${advice})`,
    )
  }
  const outcome = await Press.press(item, attempt)
  if (item.count === 0 && !outcome.unconfirmed) await closeMenusAround(item, attempt)
  return outcome
}
