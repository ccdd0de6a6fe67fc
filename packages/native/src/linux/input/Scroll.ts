/** Scrolls a container by pages. */
import type { Outcome } from "deskwait/port"
import * as Boxes from "../node/Boxes.js"
import type { Node } from "../node/Node.js"
import * as Aim from "./Aim.js"
import { type Attempt, refusal } from "./Attempt.js"
import * as Nearby from "./Nearby.js"
import type { Distance, InputRules } from "./Rules.js"
import * as ScrollBars from "./ScrollBars.js"

export const isVertical = ({ direction }: Distance) => direction === "up" || direction === "down"

export const signOf = ({ direction }: Distance) => (direction === "down" || direction === "right" ? 1 : -1)

export const atEnd = ({ direction }: Distance): Outcome => ({
  unconfirmed: `nothing moved, as it can't be scrolled ${direction} any further`,
})

/** The nearest container, from the node outwards, that has a scroll bar for this axis. */
export const scrollerOf = async (node: Node, attempt: Attempt, vertical: boolean) => {
  for (const container of await Aim.lineOnSurface(node, attempt)) {
    const bar = await ScrollBars.of(container, attempt, vertical)
    if (bar !== undefined) return { container, bar }
  }
  return undefined
}

/** `page` is in the bar's own units. */
export const byBar = async (bar: ScrollBars.Bar, attempt: Attempt, distance: Distance, page: number) => {
  const from = await ScrollBars.positionOf(bar, attempt)
  const step = signOf(distance) * Math.max(1, distance.pages * page)
  return (await ScrollBars.moveTo(bar, attempt, from + step)) === from ? atEnd(distance) : {}
}

/** The length of a container's view in its toolkit's pixels, which is what most scroll bars count. */
export const viewLength = async (container: Node, attempt: Attempt, vertical: boolean) => {
  const box = await attempt.rules.boxOf(container, attempt)
  return box ? Boxes.along(vertical, box).size / attempt.scale : 0
}

export const scroll: InputRules["scroll"] = async (node, attempt, distance) => {
  const vertical = isVertical(distance)
  const scroller = await scrollerOf(node, attempt, vertical)
  if (scroller !== undefined) {
    return byBar(scroller.bar, attempt, distance, await viewLength(scroller.container, attempt, vertical))
  }
  if (Nearby.lineOf(node).some(({ role }) => role === "scroll_area")) return atEnd(distance)
  throw refusal(attempt, "neither the element nor anything round it scrolls")
}
