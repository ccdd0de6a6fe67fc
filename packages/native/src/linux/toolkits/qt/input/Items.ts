/** The items of Qt's views, whose boxes may be larger than the part that takes the pointer. */
import type { Outcome } from "deskwait/port"
import { Component, isReal, Selection } from "../../../atspi/Protocol.js"
import * as Aim from "../../../input/Aim.js"
import type { Attempt } from "../../../input/Attempt.js"
import * as Deliver from "../../../input/Deliver.js"
import * as Nearby from "../../../input/Nearby.js"
import type { Point } from "../../../input/Point.js"
import * as Pointer from "../../../input/Pointer.js"
import * as Press from "../../../input/Press.js"
import type { InputRules } from "../../../input/Rules.js"
import { isSame, type Node } from "../../../node/Node.js"

/**
 * The shares of an item's height at which the pointer is tried. The lower half comes first, because KDE's list of
 * places draws a section's heading in the upper half of its first item, and ignores a click there.
 */
const heights = [0.75, 0.5, 0.85, 0.65, 0.25]

/** Finds a point on an item that the view's own hit test confirms. The view uses the same test for the real pointer. */
export const aim: InputRules["aim"] = async (node, attempt) => {
  const { calls, rules } = attempt
  const { parent } = node
  if (node.role !== "list_item" || parent === undefined) return Aim.aim(node, attempt)
  const [box, own, avoid] = await Promise.all([
    rules.boxOf(node, attempt),
    calls.ask(node.at, Component.inWindow),
    Aim.controlsIn(node, attempt),
  ])
  if (!box?.width || !box.height || own === undefined) return Aim.aim(node, attempt)
  const isHit = async ({ x, y }: Point) => {
    const across = Math.round(own.x + ((x - box.x) * own.width) / box.width)
    const down = Math.round(own.y + ((y - box.y) * own.height) / box.height)
    const hit = await calls.ask(parent.at, Component.childAt(across, down))
    return isReal(hit) && isSame(hit, node.at)
  }
  const points = await Aim.pointsOn(node, attempt, avoid, { ...Aim.fromMiddle, down: heights })
  for (const point of points) if (await isHit(point)) return point
  // Some views, such as Dolphin's, have no hit test that works.
  return Aim.aim(node, attempt)
}

/**
 * Activates an item with a double click. Its only action toggles its selection, and does not tell the view that the
 * user did anything. The click is confirmed if the item becomes the selected or current one, or if it goes away.
 */
export const activate = async (item: Node, attempt: Attempt): Promise<Outcome> => {
  const selected = async () => (item.parent && (await attempt.calls.ask(item.parent.at, Selection.count))) || 0
  const [label, before] = await Promise.all([Nearby.labelOf(item, attempt), selected()])
  const outcome = await Press.rowByPointer(item, attempt, Pointer.twice)
  if (outcome.unconfirmed) return outcome
  const wasReached = async () => {
    const now = await Nearby.again(item, attempt)
    if (now?.presence !== "shown" || (await Nearby.labelOf(now, attempt)) !== label) return true
    // Dolphin takes a double click beside an item to mean that all are to be selected.
    const hasSelectedOthers = item.role === "list_item" && (await selected()) > before + 1
    return (now.states.has("selected") || now.states.has("focused")) && !hasSelectedOthers
  }
  return (await attempt.calls.until(wasReached, Deliver.effectWithinMs / 3))
    ? outcome
    : { unconfirmed: "its view does not show it as the selected or current item, so the click may have missed it" }
}
