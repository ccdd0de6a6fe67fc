/** Reaches an item of an open list with the arrow keys, which unlike the pointer need not know where its popup is. */
import { readLimits } from "deskwait/port"
import { isSame, type Node } from "../node/Node.js"
import { type Attempt, failure, orFail } from "./Attempt.js"
import * as Deliver from "./Deliver.js"
import * as Nearby from "./Nearby.js"
import * as Pointer from "./Pointer.js"

/** The keys skip what is disabled, so they may overshoot and have to come back. */
const mostTries = 5

export const itemsOf = async (list: Node, attempt: Attempt) =>
  (await Nearby.allChildren(list, attempt, readLimits.children)).filter(
    ({ presence, role }) => presence !== "hidden" && role !== "scroll_bar",
  )

/** Presses Down this many times, or Up for a negative number, for as long as `isOpen` holds. */
export const press = (attempt: Attempt, steps: number, isOpen: () => Promise<boolean>) => {
  const keys = Array.from({ length: Math.abs(steps) }, () => (steps > 0 ? "down" : "up"))
  return orFail(attempt.devices.press(keys.join(" "), isOpen))
}

/**
 * Moves the focus to the item, and presses Enter on it. In some lists Enter takes the selected item, which need not be
 * the focused one: the list may open with the two apart, and the pointer selects what it rests on.
 */
export const choose = async (item: Node, list: Node, attempt: Attempt, enterTakes: "focused" | "selected") => {
  const { calls, devices } = attempt
  const label = await Nearby.labelOf(item, attempt)
  const isOpen = async () => (await Nearby.again(list, attempt))?.presence === "shown"
  const hasFocus = () => Nearby.is(item, attempt, "focused")
  for (let tries = 0; tries < mostTries && !(await hasFocus()); tries++) {
    const items = await itemsOf(list, attempt)
    const [from, to] = [
      items.findIndex((each) => each.states.has("focused")),
      items.findIndex((each) => isSame(each.at, item.at)),
    ]
    if (to < 0) break
    if (from !== to) await press(attempt, from < 0 ? 1 : to - from, isOpen)
    if (from >= 0) await calls.until(hasFocus, Deliver.effectWithinMs / mostTries)
  }
  const isTaken = () => Nearby.is(item, attempt, enterTakes)
  if ((await hasFocus()) && !(await isTaken())) {
    await orFail(devices.press("space", hasFocus))
    await calls.until(isTaken, Deliver.effectWithinMs)
  }
  // The label is checked too, because GTK 4 reuses a row that has left the view for another item.
  const isReached = async () =>
    (await hasFocus()) && (await isTaken()) && (await Nearby.labelOf(item, attempt)) === label
  if (!(await isReached())) throw failure("the arrow keys did not reach the item, so nothing was chosen")
  await orFail(devices.press("enter", isReached))
  return Pointer.landed(attempt)
}
