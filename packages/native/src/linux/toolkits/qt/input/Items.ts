/** The items of Qt's views, whose boxes may be larger than the part that takes the pointer. */
import type { Outcome } from "deskwait/port"
import { Component, isReal, type Reference, Selection } from "../../../atspi/Protocol.js"
import type { Method } from "../../../dbus/Message.js"
import * as Aim from "../../../input/Aim.js"
import type { Attempt } from "../../../input/Attempt.js"
import * as Deliver from "../../../input/Deliver.js"
import * as Nearby from "../../../input/Nearby.js"
import type { Point } from "../../../input/Point.js"
import * as Pointer from "../../../input/Pointer.js"
import * as Press from "../../../input/Press.js"
import * as Rows from "../../../input/Rows.js"
import type { InputRules } from "../../../input/Rules.js"
import { isSame, type Node } from "../../../node/Node.js"

/**
 * The shares of an item's height at which the pointer is tried. The lower half comes first, because KDE's list of
 * places draws a section's heading in the upper half of its first item, and ignores a click there.
 */
const heights = [0.75, 0.5, 0.85, 0.65, 0.25]

/**
 * Finds a point on a list's item that the view's own hit test confirms. The view uses the same test for the real
 * pointer. A view that KDE draws itself, as in Dolphin, takes a point on the screen for one that is measured from its
 * own corner, so it is asked in that way next.
 */
const hitOn = async (item: Node, attempt: Attempt) => {
  const { calls, rules } = attempt
  const { parent: view } = item
  if (item.role !== "list_item" || view === undefined) return undefined
  const [box, own, viewBox, avoid] = await Promise.all([
    rules.boxOf(item, attempt),
    calls.ask(item.at, Component.inWindow),
    calls.ask(view.at, Component.inWindow),
    Aim.controlsIn(item, attempt),
  ])
  if (!box?.width || !box.height || own === undefined || viewBox === undefined) return undefined
  const points = await Aim.pointsOn(item, attempt, avoid, { ...Aim.fromMiddle, down: heights })
  const firstHit = async (test: (x: number, y: number) => Method<Reference>, origin: Point) => {
    for (const point of points) {
      const across = Math.round(own.x - origin.x + ((point.x - box.x) * own.width) / box.width)
      const down = Math.round(own.y - origin.y + ((point.y - box.y) * own.height) / box.height)
      const hit = await calls.ask(view.at, test(across, down))
      if (isReal(hit) && isSame(hit, item.at)) return point
    }
    return undefined
  }
  const inWindow = await firstHit(Component.childAt, { x: 0, y: 0 })
  const point = inWindow ?? (await firstHit(Component.childOnScreen, viewBox))
  return point && { point, isDrawnByKde: inWindow === undefined }
}

export const aim: InputRules["aim"] = async (node, attempt) =>
  (await hitOn(node, attempt))?.point ?? Aim.aim(node, attempt)

/** Sends a click, which stays confirmed only if the item goes away, or if `isReached` comes to hold for it alone. */
const checked = async (
  item: Node,
  attempt: Attempt,
  click: () => Promise<Outcome>,
  isReached: (now: Node) => boolean,
): Promise<Outcome> => {
  const selected = async () => (item.parent && (await attempt.calls.ask(item.parent.at, Selection.count))) || 0
  const [label, before] = await Promise.all([Nearby.labelOf(item, attempt), selected()])
  const outcome = await click()
  if (outcome.unconfirmed) return outcome
  const wasReached = async () => {
    const now = await Nearby.again(item, attempt)
    if (now?.presence !== "shown" || (await Nearby.labelOf(now, attempt)) !== label) return true
    // Dolphin takes a double click beside an item to mean that all are to be selected.
    const hasSelectedOthers = item.role === "list_item" && (await selected()) > before + 1
    return isReached(now) && !hasSelectedOthers
  }
  return (await attempt.calls.until(wasReached, Deliver.effectWithinMs / 3))
    ? outcome
    : { unconfirmed: "its view does not show it as the selected or current item, so the click may have missed it" }
}

/**
 * Activates an item with a double click. Its only action toggles its selection, and does not tell the view that the
 * user did anything.
 */
export const activate = (item: Node, attempt: Attempt) =>
  checked(
    item,
    attempt,
    () => Press.rowByPointer(item, attempt, Pointer.twice),
    ({ states }) => states.has("selected") || states.has("focused"),
  )

/** A click on a list's item is checked afterwards, unless the usual hit test has confirmed its point. */
export const click: InputRules["click"] = async (node, attempt, buttons) => {
  const send = () => Pointer.click(node, attempt, buttons)
  if (node.role !== "list_item" || !(await Pointer.isAvailable(attempt))) return send()
  await Pointer.bringIntoView(node, attempt)
  const hit = await hitOn(node, attempt)
  if (hit?.isDrawnByKde === false) return send()
  // Beside the name in a row of details, a right click opens the item's menu only if the item is selected already.
  if (hit && buttons.button === "right" && !node.states.has("selected")) await Rows.selectInParent(node, attempt)
  // A click that misses may leave the item as it was, so without a hit test only a new state proves anything.
  return checked(node, attempt, send, ({ states }) => {
    const hasGained = (state: "selected" | "focused") => states.has(state) && !node.states.has(state)
    return hit ? states.has("selected") : hasGained("selected") || hasGained("focused")
  })
}
