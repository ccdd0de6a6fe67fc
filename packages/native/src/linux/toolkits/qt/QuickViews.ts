import type { Stretch } from "../../node/Boxes.js"
import * as Boxes from "../../node/Boxes.js"
import type { Node } from "../../node/Node.js"
import type { Toolkit, Visit } from "../../node/Toolkit.js"
import * as Unpublished from "../../node/Unpublished.js"
import { isQuick } from "./QuickControls.js"

/** How far past its edges a view makes rows, unless the app sets `cacheBuffer`. */
const cacheBuffer = 320
const fewestRows = 4

/**
 * A row that is only a layout has no object, so the controls of all rows appear as siblings, in a repeating sequence.
 * This is the longest sequence that is looked for.
 */
const mostInRow = 6

/** The stretches of siblings in which one role, or one sequence of roles, repeats. */
const runsIn = ({ shownChildren: siblings }: Node) => {
  const runs: Array<ReadonlyArray<Node>> = []
  for (let start = 0; start < siblings.length; start += runs.at(-1)?.length ?? 1) {
    const lengths = Array.from({ length: mostInRow }, (_, index) => {
      const period = index + 1
      let end = start + period
      while (end < siblings.length && siblings[end]?.native === siblings[end - period]?.native) end++
      return period === 1 || end - start >= period * fewestRows ? end - start : 0
    })
    runs.push(siblings.slice(start, start + Math.max(...lengths)))
  }
  return runs
}

/**
 * Whether a run of siblings ends just where a view would stop making rows. That is at the end of the view's buffer or,
 * if it has no buffer, at its edge.
 */
const endsLikeView = (view: Stretch, first: Stretch, last: Stretch) =>
  [view.start - first.start, last.end - view.end].some(
    (overhang) =>
      (overhang > 0 && overhang < last.size) ||
      (overhang >= cacheBuffer - last.size / 2 && overhang <= cacheBuffer + last.size),
  )

/**
 * Guesses whether a run of siblings is the rows of a view that makes only some of its rows. The view itself is often
 * not published, so this goes by the rows' roles and boxes, and by any scroll bar beside them.
 */
const areRowsOfView = async (run: ReadonlyArray<Node>, parent: Node, { calls }: Visit) => {
  const [row] = run
  // Only the delegates of a view have these roles.
  if (row?.native === "list item" || row?.native === "table cell") return true
  if (run.length < fewestRows || row === undefined || row.role === "scroll_bar" || !(await isQuick(row, calls)))
    return false
  const bars = parent.shownChildren.filter(({ role }) => role === "scroll_bar")
  const boxesOf = async (nodes: ReadonlyArray<Node>) =>
    (await Promise.all(nodes.map((node) => Boxes.of(node, calls)))).filter((box) => box !== undefined)
  const [boxes, barBoxes, frameBox] = await Promise.all([boxesOf(run), boxesOf(bars), Boxes.of(row.top, calls)])
  const isVertical = new Set(boxes.map(({ y }) => y)).size * 2 > new Set(boxes.map(({ x }) => x)).size
  // Siblings are not in the order in which they are drawn.
  const stretches = boxes.map((box) => Boxes.along(isVertical, box)).toSorted((a, b) => a.start - b.start)
  const [first, last] = [stretches[0], stretches.at(-1)]
  if (first === undefined || last === undefined || frameBox === undefined) return false
  const view = barBoxes
    .flatMap((bar) => (bar.height > bar.width === isVertical ? [Boxes.along(isVertical, bar)] : []))
    .find((bar) => bar.start < last.end && bar.end > first.start)
  // A ScrollView has two bars, and may as well hold a plain column. One bar by itself is attached to a view.
  if (view !== undefined) return bars.length !== 2 || endsLikeView(view, first, last)
  const frame = Boxes.along(isVertical, frameBox)
  // A TableView has no buffer, so its labels end with the view.
  if (row.role === "static_text" && run.length >= 2 * fewestRows && last.end - first.start > frame.size / 2) return true
  // A vertical run counts if it is longer than a view's buffer. A plain row of buttons is often as wide as that, so a
  // horizontal run counts only if it sticks out of the window.
  return first.start < frame.start || last.end > frame.end || (isVertical && last.end - first.start > cacheBuffer)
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
