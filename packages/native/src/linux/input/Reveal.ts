/** Scrolls an element into view. */
import { Accessible, Component, isReal, Table } from "../atspi/Protocol.js"
import * as Boxes from "../node/Boxes.js"
import { isSame, type Node } from "../node/Node.js"
import * as Aim from "./Aim.js"
import { type Attempt, failure, refusal } from "./Attempt.js"
import * as Deliver from "./Deliver.js"
import * as Nearby from "./Nearby.js"
import type { InputRules, Scroller } from "./Rules.js"
import { pageShare } from "./Scroll.js"

/** A list whose rows differ in height learns its length as it is scrolled, so the first move may fall short. */
const mostMoves = 4
const mostPagesSought = 200
const farthest = 2 ** 30

/** A node's box, if it has one. GTK 3 gives no position to what is out of view, and GTK 4.8 no size to such a row. */
const placeOf = async (node: Node, attempt: Attempt) => {
  const box = await attempt.rules.boxOf(node, attempt)
  return box && Boxes.area(box) > 0 ? box : undefined
}

/** How far the view must move to have the node in its middle, or at least its start. Zero if it is all in view. */
const distanceTo = (own: Boxes.Stretch, view: Boxes.Stretch) => {
  const sticksOut = own.start < view.start !== own.end > view.end
  return sticksOut ? own.start - view.start - Math.max(0, view.size - own.size) / 2 : 0
}

/**
 * Estimates how many pixels a cell lies below the middle of its table's view. A table has too many cells to list, so
 * the cell's index is compared with that of the cell at the middle.
 */
const offsetInTable = async (cell: Node, table: Node, { calls, scale }: Attempt) => {
  const box = await calls.ask(table.at, Component.inWindow)
  const seen = box && (await calls.ask(table.at, Component.childAt(box.x + 4, box.y + (box.height >> 1))))
  if (!isReal(seen)) return undefined
  const [own = 0, other = 0, columns = 1, row] = await Promise.all([
    calls.ask(cell.at, Accessible.index),
    calls.ask(seen, Accessible.index),
    calls.ask(table.at, Table.columnCount),
    calls.ask(seen, Component.inWindow),
  ])
  return row && ((own - other) / columns) * row.height * scale
}

/**
 * Estimates how many pixels down a child with no box lies, from the siblings that have one. Outside a table, only the
 * direction is known, so it gives one page up or down.
 */
const bearingOf = async (node: Node, parent: Node, attempt: Attempt, page: number) => {
  if (await Nearby.offers(parent, attempt, "Table")) return offsetInTable(node, parent, attempt)
  const siblings = await Nearby.allChildren(parent, attempt)
  const seen = (await Promise.all(siblings.map((each) => placeOf(each, attempt)))).findIndex(Boolean)
  return seen < 0 ? undefined : Math.sign(siblings.findIndex(({ at }) => isSame(at, node.at)) - seen) * page
}

/**
 * Scrolls until a node has a box. It moves towards the node where its siblings show the direction, and otherwise goes
 * through the view page by page from the start.
 */
const seek = async (node: Node, attempt: Attempt, scroller: Scroller, isVertical: boolean) => {
  const page = Boxes.along(isVertical, scroller.view).size * pageShare
  let isSweeping = false
  for (let pages = 0; pages < mostPagesSought; pages++) {
    const line = Nearby.lineOf(node)
    const outermost = line[(await Promise.all(line.map((each) => placeOf(each, attempt)))).findIndex(Boolean) - 1]
    if (outermost?.parent === undefined) return
    const bearing = isVertical && !isSweeping ? await bearingOf(outermost, outermost.parent, attempt, page) : undefined
    // Its row is in view, so it lies off to the side.
    if (bearing !== undefined && Math.abs(bearing) < page / 2) return
    if (bearing === undefined && !isSweeping) {
      isSweeping = true
      await scroller.move(-farthest, Math.ceil)
    } else if (!(await scroller.move(bearing ?? page, Math.floor))) return
  }
}

const bringInto = async (node: Node, attempt: Attempt, scroller: Scroller, isVertical: boolean) => {
  if ((await placeOf(node, attempt)) === undefined) await seek(node, attempt, scroller, isVertical)
  for (let moves = 0; moves < mostMoves; moves++) {
    const box = await placeOf(node, attempt)
    const distance = box ? distanceTo(Boxes.along(isVertical, box), Boxes.along(isVertical, scroller.view)) : 0
    if (Math.abs(distance) < 1 || !(await scroller.move(distance, Math.round))) return
  }
}

export const reveal: InputRules["reveal"] = async (node, attempt) => {
  const { calls, rules } = attempt
  const isInView = async () => (await Aim.visiblePart(node, attempt)) !== undefined
  const [, ...containers] = await Aim.lineOnSurface(node, attempt)
  let canScroll = false
  // The outer containers come first, since a view that is itself out of view can't be measured or pointed at.
  for (const [index, container] of [...containers.entries()].reverse()) {
    for (const isVertical of [true, false]) {
      const scroller = await rules.scrollerOf(container, attempt, isVertical)
      if (scroller === undefined) continue
      canScroll = true
      const inner = containers.slice(0, index).findLast(({ role }) => role === "scroll_area")
      await bringInto(inner ?? node, attempt, scroller, isVertical)
    }
  }
  if (await calls.until(isInView, canScroll ? Deliver.effectWithinMs : 0)) return {}
  if (!canScroll) throw refusal(attempt, "the element is out of view, and nothing round it scrolls")
  throw failure(calls.gap?.detail ?? "what is round the element was scrolled, but it did not come into view")
}
