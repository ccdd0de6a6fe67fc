/**
 * The part of a list, a tree or a table in which its items show. The view's own box takes in its headers and its scroll
 * bars too, and an item that lies under one of them still says that it is showing.
 */
import { Accessible, Table } from "../../../atspi/Protocol.js"
import * as Aim from "../../../input/Aim.js"
import type { Attempt } from "../../../input/Attempt.js"
import * as Nearby from "../../../input/Nearby.js"
import type { InputRules } from "../../../input/Rules.js"
import * as Boxes from "../../../node/Boxes.js"
import type { Node } from "../../../node/Node.js"

/** The scroll bars are not published. This is as thick as any style draws one, with the view's frame. */
const barPixels = 22
const mostColumns = 32

/**
 * The children that show how far the content reaches: the first three, which take in a column's header, and the last
 * row, which in a table begins with its own header.
 */
const outermostOf = async (view: Node, attempt: Attempt) => {
  const { calls } = attempt
  const columns = (await Nearby.offers(view, attempt, "Table")) ? await calls.ask(view.at, Table.columnCount) : 1
  const lastRow = Array.from({ length: Math.min(mostColumns, columns ?? 1) + 1 }, (_, back) => view.count - 1 - back)
  const indexes = [...new Set([0, 1, 2, ...lastRow])].filter((index) => index >= 0 && index < view.count)
  const found = indexes.map(async (index) => {
    const child = await Nearby.nodeAt(await calls.ask(view.at, Accessible.childAt(index)), view, attempt)
    const box = child && (await Aim.boxOf(child, attempt))
    return child && box && Boxes.area(box) > 0 ? [{ role: child.role, box }] : []
  })
  return (await Promise.all(found)).flat()
}

export const boxOf: InputRules["boxOf"] = async (node, attempt) => {
  const whole = await Aim.boxOf(node, attempt)
  if (whole === undefined || !node.isManaged) return whole
  const children = await outermostOf(node, attempt)
  const boxesOf = (roles: RegExp) => children.flatMap(({ box, role }) => (roles.test(role) ? [box] : []))
  const overflows = (isVertical: boolean) => {
    const view = Boxes.along(isVertical, whole)
    const items = boxesOf(/^(cell|\w+_item)$/).map((box) => Boxes.along(isVertical, box))
    return items.some(({ end, start }) => start < view.start || end > view.end)
  }
  const x = Math.max(whole.x, ...boxesOf(/^row_header$/).map((header) => header.x + header.width))
  const y = Math.max(whole.y, ...boxesOf(/^column_header$/).map((header) => header.y + header.height))
  const barIf = (isNeeded: boolean) => (isNeeded ? barPixels * attempt.scale : 0)
  return {
    x,
    y,
    width: whole.x + whole.width - barIf(overflows(true)) - x,
    height: whole.y + whole.height - barIf(overflows(false)) - y,
  }
}
