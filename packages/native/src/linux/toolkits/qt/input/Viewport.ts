/**
 * The part of a list, a tree or a table in which its items show. The view's own box takes in its headers and its scroll
 * bars too, and an item that lies under one of them still says that it is showing.
 */
import type { Bounds } from "deskwait/port"
import { Accessible, Table } from "../../../atspi/Protocol.js"
import * as Aim from "../../../input/Aim.js"
import type { Attempt } from "../../../input/Attempt.js"
import * as Nearby from "../../../input/Nearby.js"
import * as Rows from "../../../input/Rows.js"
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
    return child && box && Boxes.area(box) > 0 ? [{ child, box }] : []
  })
  return (await Promise.all(found)).flat()
}

const isHeader = ({ role }: Node) => role === "column_header" || role === "row_header"

/** An item whose box moves as the view is scrolled, however far out of view it is. */
export const markerOf = async (view: Node, attempt: Attempt) =>
  (await outermostOf(view, attempt)).findLast(({ child }) => Rows.isRow(child))?.child

/** `whole` is the view's own box. */
export const ofItems = async (view: Node, whole: Bounds, attempt: Attempt): Promise<Bounds> => {
  const children = await outermostOf(view, attempt)
  const boxesOf = (roles: RegExp) => children.flatMap(({ box, child }) => (roles.test(child.role) ? [box] : []))
  const overflows = (isVertical: boolean) => {
    const shown = Boxes.along(isVertical, whole)
    const items = boxesOf(/^(cell|\w+_item)$/).map((box) => Boxes.along(isVertical, box))
    return items.some(({ end, start }) => start < shown.start || end > shown.end)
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

export const viewportOf: InputRules["viewportOf"] = async (container, attempt, descendant) => {
  const whole = await Aim.boxOf(container, attempt)
  if (whole === undefined || !container.isManaged) return whole
  const items = await ofItems(container, whole, attempt)
  if (!isHeader(descendant)) return items
  const { height, width, x, y } = items
  return descendant.role === "column_header" ? { ...whole, x, width } : { ...whole, y, height }
}

/** A header's box ignores that its view has been scrolled, so it is lined up with the far edge of its first cell. */
export const boxOf: InputRules["boxOf"] = async (node, attempt) => {
  const { calls } = attempt
  const { parent: view } = node
  const box = await Aim.boxOf(node, attempt)
  if (box === undefined || view === undefined || !isHeader(node)) return box
  const [index = 0, columns = 0] = await Promise.all([
    calls.ask(node.at, Accessible.index),
    calls.ask(view.at, Table.columnCount),
  ])
  const isColumn = node.role === "column_header"
  // Each row of a table's children begins with a header, or with the corner. Those of a tree do not.
  const first = isColumn
    ? Table.cell(0, view.native === "table" ? index - 1 : index)
    : Table.cell(index / (columns + 1) - 1, 0)
  const cell = await Nearby.nodeAt(await calls.ask(view.at, first), view, attempt)
  const own = cell && (await Aim.boxOf(cell, attempt))
  if (own === undefined || Boxes.area(own) === 0) return box
  return isColumn ? { ...box, x: own.x + own.width - box.width } : { ...box, y: own.y + own.height - box.height }
}
