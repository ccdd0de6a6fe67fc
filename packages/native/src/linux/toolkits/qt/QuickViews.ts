/**
 * A ListView, GridView or TableView of Qt Quick makes only the rows in view or near it, and is not in the tree itself:
 * its rows lie among whatever is beside it, and its scroll bar has no value. So the rows have to give it away.
 */
import type { Bounds } from "deskwait/port"
import * as Boxes from "../../node/Boxes.js"
import type { Node } from "../../node/Node.js"
import type { Toolkit, Visit } from "../../node/Toolkit.js"
import * as Unpublished from "../../node/Unpublished.js"
import { isQuick } from "./QuickControls.js"

/** How far past its edges a view makes rows, unless the app sets `cacheBuffer`. */
const cacheBuffer = 320
const fewestRows = 4

/** The stretches of siblings that have one role. */
const runsIn = ({ shownChildren }: Node) => {
  const runs: Array<Array<Node>> = []
  for (const child of shownChildren) {
    const run = runs.at(-1)
    if (run?.[0]?.native === child.native) run.push(child)
    else runs.push([child])
  }
  return runs
}

/** Whether the run ends just where a view would have stopped making rows. */
const endsAtBuffer = (view: Bounds, first: Bounds, last: Bounds) =>
  [view.y - first.y, last.y + last.height - view.y - view.height].some(
    (overhang) => overhang >= cacheBuffer - last.height / 2 && overhang <= cacheBuffer + last.height,
  )

const areRowsOfView = async (run: ReadonlyArray<Node>, parent: Node, { calls }: Visit) => {
  const [row] = run
  // These are delegates, made for nothing else.
  if (row?.native === "list item" || row?.native === "table cell") return true
  if (run.length < fewestRows || row === undefined || row.role === "scroll_bar" || !(await isQuick(row, calls)))
    return false
  const bars = parent.shownChildren.filter(({ role }) => role === "scroll_bar")
  const [first, last, ...views] = await Promise.all(
    [row, run.at(-1), ...bars].map((node) => node && Boxes.of(node, calls)),
  )
  if (first === undefined || last === undefined) return false
  const bottom = last.y + last.height
  const view = views.find((bar) => bar && bar.height > bar.width && bar.y < bottom && bar.y + bar.height > first.y)
  // A ScrollView has two bars, and may as well hold a plain column. One bar by itself is attached to a view.
  if (view !== undefined) return bars.length === 2 ? endsAtBuffer(view, first, last) : true
  return bottom - first.y > cacheBuffer
}

const check = async (run: ReadonlyArray<Node>, parent: Node, visit: Visit) => {
  const [row] = run
  if (row === undefined || !(await areRowsOfView(run, parent, visit))) return
  const area = await Unpublished.areaOf(row, visit)
  const detail = `${area} begins a view that makes only the rows near those in sight, and does not say how many it has`
  for (const each of run) each.shortfalls.push(Unpublished.gap("virtualized", detail))
}

export const audit: Toolkit["audit"] = (top, visit) =>
  Promise.all(
    top
      .shownTree()
      .filter((node) => !node.isInPage && !node.isManaged)
      .flatMap((parent) => runsIn(parent).map((run) => check(run, parent, visit))),
  )
