/** Scrolls a container by pages. */
import type { Outcome } from "deskwait/port"
import * as Boxes from "../node/Boxes.js"
import type { Node } from "../node/Node.js"
import * as Aim from "./Aim.js"
import { type Attempt, refusal } from "./Attempt.js"
import * as Nearby from "./Nearby.js"
import type { Distance, InputRules } from "./Rules.js"

/** A page is a little less than the view, so that a row which the edge cuts, or a header hides, is never skipped. */
export const pageShare = 7 / 8

export const isVertical = ({ direction }: Distance) => direction === "up" || direction === "down"

export const signOf = ({ direction }: Distance) => (direction === "down" || direction === "right" ? 1 : -1)

export const atEnd = ({ direction }: Distance): Outcome => ({
  unconfirmed: `nothing moved, as it can't be scrolled ${direction} any further`,
})

const isScrollArea = ({ role }: Node) => role === "scroll_area"

/** The node and what is round it, nearest first. A window or a pane stands for the one scroll area that it holds. */
const candidates = async (node: Node, attempt: Attempt) => {
  const line = await Aim.lineOnSurface(node, attempt)
  const [inner, ...others] = line.some(isScrollArea) ? [] : await Nearby.find(node, attempt, isScrollArea)
  return inner && others.length === 0 ? [inner, ...line] : line
}

export const scroll: InputRules["scroll"] = async (node, attempt, distance) => {
  const vertical = isVertical(distance)
  const containers = await candidates(node, attempt)
  for (const container of containers) {
    const scroller = await attempt.rules.scrollerOf(container, attempt, vertical)
    if (scroller === undefined) continue
    const pixels = signOf(distance) * distance.pages * pageShare * Boxes.along(vertical, scroller.view).size
    return (await scroller.move(pixels, Math.floor)) ? {} : atEnd(distance)
  }
  if (containers.some(isScrollArea) && attempt.calls.gap === undefined) return atEnd(distance)
  throw refusal(attempt, "neither the element nor anything round it scrolls (name an element in the part that does)")
}
