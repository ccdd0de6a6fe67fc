/** Qt Quick's views publish no scroll bar that can be set, and often not even themselves. */
import type { Bounds } from "deskwait/port"
import * as Aim from "../../../input/Aim.js"
import type { Attempt } from "../../../input/Attempt.js"
import * as Nearby from "../../../input/Nearby.js"
import { holds } from "../../../input/Point.js"
import type { InputRules } from "../../../input/Rules.js"
import { isBar } from "../../../input/ScrollBars.js"
import * as Wheel from "../../../input/Wheel.js"
import * as Boxes from "../../../node/Boxes.js"
import type { Node } from "../../../node/Node.js"

const placed = async (nodes: ReadonlyArray<Node>, attempt: Attempt) => {
  const boxes = await Promise.all(nodes.map((each) => attempt.rules.boxOf(each, attempt)))
  return nodes.flatMap((node, index) => (boxes[index] ? [{ node, box: boxes[index] }] : []))
}

/**
 * Works out the box of an unpublished view from the vertical scroll bar beside a row. The rows and the bar of such a
 * view appear as children of the element round it.
 */
const viewBesideBar = async (siblings: ReadonlyArray<Node>, row: Bounds, attempt: Attempt) => {
  const bars = await placed(siblings.filter(isBar), attempt)
  const bar = bars.find(
    ({ box }) => box.height > box.width && Math.abs(box.x - row.x - row.width) <= 2 * box.width,
  )?.box
  return bar && { ...row, y: bar.y, height: bar.height }
}

/** Where the view that holds a row is, if anything tells. */
export const viewOf = async (row: Node, attempt: Attempt) => {
  const { parent } = row
  const box = await attempt.rules.boxOf(row, attempt)
  if (parent === undefined || box === undefined) return undefined
  const around = await attempt.rules.boxOf(parent, attempt)
  const beside = await viewBesideBar(await Nearby.children(parent, attempt), box, attempt)
  return beside ?? (/^(list|table|tree|dialog|menu)$/.test(parent.role) ? around : undefined)
}

/** A row may lie under its view's edge, where the pointer would find some other control. */
export const aim: InputRules["aim"] = async (node, attempt) => {
  if (node.native !== "list item" || node.parent === undefined) return Aim.aim(node, attempt)
  const others = (await Nearby.children(node.parent, attempt)).filter(Aim.isControl)
  const avoid = [...(await Aim.controlsIn(node, attempt)), ...(await placed(others, attempt)).map(({ box }) => box)]
  const [point, view] = await Promise.all([Aim.pointOn(node, attempt, avoid), viewOf(node, attempt)])
  return point && (view === undefined || holds(view, point)) ? point : undefined
}

/**
 * Scrolls a container with the wheel. It is taken to scroll if a child sticks out of it, or if it has rows with a
 * scroll bar beside them.
 */
export const scrollerOf: InputRules["scrollerOf"] = async (node, attempt, isVertical) => {
  const children = await Nearby.children(node, attempt)
  const content = async () =>
    placed(
      (await Nearby.children(node, attempt)).filter((each) => !isBar(each)),
      attempt,
    )
  const [own, items] = await Promise.all([attempt.rules.boxOf(node, attempt), content()])
  if (own === undefined) return undefined
  const frame = Boxes.along(isVertical, own)
  const sticksOut = ({ box }: { box: Bounds }) => {
    const { end, start } = Boxes.along(isVertical, box)
    return start < frame.start - 1 || end > frame.end + 1
  }
  const row = items.find((each) => each.node.native === "list item") ?? items.find(sticksOut)
  const beside = row && isVertical ? await viewBesideBar(children, row.box, attempt) : undefined
  if (row === undefined || (beside === undefined && !items.some(sticksOut))) return undefined

  const box = beside ?? own
  const middle = { x: row.box.x + row.box.width / 2, y: box.y + box.height / 2 }
  const distance = (each: { box: Bounds }) => Math.hypot(each.box.x - row.box.x, each.box.y - middle.y)
  // A view destroys the rows that are far out of sight, so each turn of the wheel is measured by a row near its middle.
  const marker = async () =>
    (await content())
      .filter((each) => each.node.native === row.node.native)
      .toSorted((a, b) => distance(a) - distance(b))[0]?.node
  const isOwnView = beside === undefined ? node.parent !== undefined : beside.height >= own.height - 1
  const aimAt: InputRules["aim"] = isOwnView ? Wheel.aim : async () => middle
  return Wheel.scroller({ node, box, marker, glides: true }, attempt, isVertical, aimAt)
}
