/** Qt does not publish the widgets that an app puts in a list, a tree or a table. */
import * as NativeRole from "../../atspi/NativeRole.js"
import { Accessible, Component } from "../../atspi/Protocol.js"
import * as Boxes from "../../node/Boxes.js"
import type { Node } from "../../node/Node.js"
import type { Visit } from "../../node/Toolkit.js"
import * as Unpublished from "../../node/Unpublished.js"

const widgetRoles = Unpublished.contentRoles.filter((role) => !/^(cell|row|\w+_header|(list|tree)_item)$/.test(role))

const childAt = async (view: Node, index: number, { calls }: Visit) =>
  view.listed?.[index] ?? calls.ask(view.at, Accessible.childAt(index))

/**
 * Only this many cells are checked for widgets. They stand for the rest, since an app puts widgets in whole columns.
 */
const sampledCells = 256

/** The only sign of a widget in a cell is that the cell has no text. */
const inCells = async (view: Node, visit: Visit) => {
  const { calls } = visit
  // A cell with room for only an icon may hold a button, but no text. So a read of all the text ignores such cells.
  const narrowest = visit.isWhole ? 40 : 1
  const isEmptyCell = async (index: number) => {
    const at = await childAt(view, index, visit)
    if (!at?.owner || (await calls.ask(at, Accessible.name)) !== "") return false
    const [role = 0, box] = await Promise.all([calls.ask(at, Accessible.role), calls.ask(at, Component.onScreen)])
    // The corner between the headers is nameless too, and so are the cells of a hidden column.
    if (/panel|header/.test(NativeRole.nameOf(role)) || box === undefined || box.width < narrowest) return false
    // A cell that is spanned by the one before it is nameless as well.
    const before = index > 0 ? await childAt(view, index - 1, visit) : undefined
    const span = before?.owner ? await calls.ask(before, Component.onScreen) : undefined
    return span === undefined || Boxes.shareCovered(box, span) < 0.5
  }
  const indexes = Array.from({ length: Math.min(sampledCells, view.count) }, (_, index) => index)
  if (!(await Promise.all(indexes.map(isEmptyCell))).includes(true)) return undefined
  const area = await Unpublished.areaOf(view, visit)
  const detail = `${area} has cells with no text, and Qt publishes no widget that is put in a cell`
  return Unpublished.gap("no_accessibility", detail, widgetRoles)
}

/** A header that holds only one line of text is lower than this. */
const lowestHeaderWithWidgets = 44

/** The only sign of a widget in a header, such as a field that filters its column, is the header's height. */
const inHeader = async (view: Node, visit: Visit) => {
  const { calls } = visit
  if (view.native !== "table" && view.native !== "tree") return undefined
  // A table's first child is the corner between its headers.
  const index = view.native === "table" ? 1 : 0
  const at = index < view.count ? await childAt(view, index, visit) : undefined
  if (!at?.owner) return undefined
  const [role = 0, box] = await Promise.all([calls.ask(at, Accessible.role), calls.ask(at, Component.onScreen)])
  if (!/column header/.test(NativeRole.nameOf(role)) || (box?.height ?? 0) < lowestHeaderWithWidgets) return undefined
  const area = await Unpublished.areaOf(view, visit)
  return Unpublished.gap(
    "no_accessibility",
    `${area} has a tall header, and Qt publishes no widget in one`,
    widgetRoles,
  )
}

export const gap = async (view: Node, visit: Visit) => (await inCells(view, visit)) ?? inHeader(view, visit)
