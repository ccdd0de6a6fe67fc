/** GTK 4's list, grid and column views make widgets only for some rows, and its old views publish none at all. */
import type { CallBatch } from "../../atspi/CallBatch.js"
import { Accessible, Action } from "../../atspi/Protocol.js"
import * as Boxes from "../../node/Boxes.js"
import type { Node } from "../../node/Node.js"
import type { Roles, Toolkit, Visit } from "../../node/Toolkit.js"
import * as Unpublished from "../../node/Unpublished.js"

const listRoles: Roles = ["list", "table", "tree"]
/** A list view keeps at most 205 rows, however tall it is. GTK 4.8 exposes them all, and later versions those in view. */
const mostRows = 200
const mostActions = 8

const canSelectAll = async ({ at }: Node, calls: CallBatch) => {
  const count = Math.min(mostActions, (await calls.ask(at, Action.count)) ?? mostActions)
  const names = await Promise.all(Array.from({ length: count }, (_, index) => calls.ask(at, Action.name(index))))
  return names.includes("list.select-all")
}

const reusing = new WeakMap<Node, Promise<boolean>>()

/**
 * Whether this is a list, grid or column view, which reuses its row widgets. Those have the action "list.select-all". A
 * GtkListBox, which has a widget for every row, lacks it. It is asked only once in a read, since each row may want it.
 */
export const reusesRows = (list: Node, calls: CallBatch) => {
  const answer = reusing.get(list) ?? canSelectAll(list, calls)
  reusing.set(list, answer)
  return answer
}

/** With no scroll bar to ask, a row that an edge of the view cuts is the only sign that there are more. */
const isCutOff = async (view: Node, calls: CallBatch) => {
  const [frame, ...rows] = await Promise.all(
    [view, view.shownChildren[0], view.shownChildren.at(-1)].map((node) => node && Boxes.of(node, calls)),
  )
  // Up to GTK 4.14 a box is off by its padding.
  const slack = 4
  const sticksOut = (row: typeof frame) =>
    !frame || !row || row.height === 0 || row.y < frame.y - slack || row.y + row.height > frame.y + frame.height + slack
  return rows.some(sticksOut)
}

const hasMoreRows = async (view: Node, { calls }: Visit) => {
  const [row] = view.shownChildren
  // GTK 4.22 gives the total number of rows in an attribute of each row.
  const size = row && (await calls.ask(row.at, Accessible.attributes))?.get("setsize")
  if (size) return Number(size) > view.count
  return view.count >= mostRows || (row !== undefined && !view.toolkit.listsAll?.(view) && isCutOff(view, calls))
}

/**
 * The height, in pixels, from which a blank space counts as a missing row. It is less than any row's height, and more
 * than the margins and separators between rows.
 */
const smallestHole = 40

/**
 * Whether a list has a blank space where a row could be. GTK leaves out a row that calls itself a mere decoration, with
 * all that it holds, as happens to an AdwSpinRow in libadwaita 1.7.
 */
const hasHole = async (list: Node, { calls }: Visit) => {
  const enclosure = list.above(({ parent, role }) => role === "scroll_area" || parent === undefined)
  const [outer, box, ...rows] = await Promise.all(
    [enclosure, list, ...list.shownChildren].map((node) => node && Boxes.of(node, calls)),
  )
  if (!outer || !box || list.shownChildren.length !== list.count) return false
  let reached = box.y
  for (const row of rows.filter((each) => each !== undefined).toSorted((a, b) => a.y - b.y)) {
    // A row that has only just been added has no box yet.
    if (row.height === 0) return false
    if (row.y - reached >= smallestHole) return true
    reached = Math.max(reached, row.y + row.height)
  }
  const spare = box.y + box.height - reached
  // A list that is stretched, as a side bar's is, has room to spare after its last row.
  const reachesEnd = Math.abs(outer.y + outer.height - box.y - box.height) < smallestHole / 2
  const isStretched = reachesEnd && (box.y === outer.y || spare > 2 * smallestHole)
  return spare >= smallestHole && !isStretched
}

const checkList = async (list: Node, visit: Visit) => {
  if (await reusesRows(list, visit.calls)) {
    return (await hasMoreRows(list, visit)) ? Unpublished.undrawnRows(list, visit) : undefined
  }
  if (list.role !== "list" || !(await hasHole(list, visit))) return undefined
  const area = await Unpublished.areaOf(list, visit)
  return Unpublished.gap("no_accessibility", `${area} has room for a row where it publishes none`)
}

/** A GtkTreeView has no role, and no children but the buttons that head its columns. */
const isTreeView = ({ count, parent, role, shownChildren }: Node) =>
  role === "group" &&
  parent?.role === "scroll_area" &&
  count > 0 &&
  shownChildren.length > 0 &&
  shownChildren.every((child) => child.native === "push button")

export const withheld: NonNullable<Toolkit["withheld"]> = (node, visit) => {
  if (isTreeView(node)) return Unpublished.painted(node, visit)
  // A notebook has arrows only while its tabs overflow, and then publishes just those that fit.
  const hasArrows = node.role === "tab_list" && node.shownChildren.some(({ role }) => role === "button")
  if (hasArrows) return Unpublished.undrawnRows(node, visit)
  return listRoles.includes(node.role) ? checkList(node, visit) : undefined
}

/**
 * Whether a list is short enough for GTK 4.8 to publish all its rows. This does not hold for a grid view, whose limit
 * depends on its number of columns.
 */
export const isShortList = ({ count, role }: Node) => role === "list" && count < mostRows
