import type { CallBatch } from "../atspi/CallBatch.js"
import { Accessible, Component, type Reference, Relation, Table, Text } from "../atspi/Protocol.js"
import type { Node } from "../node/Node.js"
import type { Roles, Visit } from "../node/Toolkit.js"
import * as Unpublished from "../node/Unpublished.js"

const mostCells = 2_000

/**
 * The row and column of the cell at a point, parsed from its name, such as "B7". Its index in the sheet can't be used,
 * because that overflows from row 131,073 on.
 */
const addressAt = async ({ at }: Node, calls: CallBatch, x: number, y: number) => {
  const cell = await calls.ask(at, Component.childAt(x, y))
  const [, letters, digits] =
    /\b([A-Z]{1,3})(\d+)\b/.exec((cell?.owner && (await calls.ask(cell, Accessible.name))) || "") ?? []
  if (letters === undefined) return undefined
  return {
    row: Number(digits) - 1,
    column: [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1,
  }
}

/** The cells of a sheet that are in view and not empty. */
export const cellsInView = async (sheet: Node, calls: CallBatch) => {
  const box = sheet.parent?.native === "document spreadsheet" && (await calls.ask(sheet.at, Component.inWindow))
  if (!box) return []
  const [first, last] = await Promise.all([
    addressAt(sheet, calls, box.x + 2, box.y + 2),
    addressAt(sheet, calls, box.x + box.width - 3, box.y + box.height - 3),
  ])
  if (first === undefined || last === undefined) return []
  const [left, columns] = [Math.min(first.column, last.column), Math.abs(last.column - first.column) + 1]
  const length = Math.min(mostCells, columns * (last.row - first.row + 1))
  const cells = Array.from({ length }, async (_, index): Promise<Array<Reference>> => {
    const cell = await calls.ask(
      sheet.at,
      Table.cell(first.row + Math.floor(index / columns), left + (index % columns)),
    )
    return cell?.owner && (await calls.ask(cell, Text.length)) ? [cell] : []
  })
  return (await Promise.all(cells)).flat()
}

const inDocument: Roles = ["paragraph", "heading", "static_text", "link", "image", "table", "cell", "group"]

/**
 * Writer lists only the paragraphs in view. The one sign that there are others is a "flows from" relation on the first
 * of them, or a "flows to" on the last.
 */
export const paragraphsOutOfView = async (document: Node, visit: Visit) => {
  const { calls } = visit
  const paragraphs = document.children.filter((child) => child?.ownsText)
  const flows = async (edge: Node | undefined, way: number) =>
    (edge && (await calls.ask(edge.at, Accessible.relations)))?.some(({ type }) => type === way) ?? true
  const ends = await Promise.all([flows(paragraphs[0], Relation.flowsFrom), flows(paragraphs.at(-1), Relation.flowsTo)])
  return ends.includes(true) ? { ...(await Unpublished.undrawnRows(document, visit)), only: inDocument } : undefined
}
