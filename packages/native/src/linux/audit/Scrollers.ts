import { Audit } from "deskwait/port"
import * as Boxes from "../node/Boxes.js"
import type { Node } from "../node/Node.js"
import type { Roles, Visit } from "../node/Toolkit.js"
import * as Unpublished from "../node/Unpublished.js"
import * as ScrollBars from "./ScrollBars.js"

/** The roles that need no check. They publish all their text, in view or not, or else another audit covers them. */
const textual: Roles = ["text_area", "text_field", "document"]

const needsNoCheck = (node: Node): boolean =>
  textual.includes(node.role) ||
  node.gap !== undefined ||
  (node.toolkit.listsAll ?? node.toolkit.holdsOnlyRows)?.(node) === true

/** Whether the content that is published is as long as its scroll bar says that all the content is. */
const addsUp = async (bar: Node, content: Node, { calls }: Visit) => {
  const range = await ScrollBars.rangeOf(bar, calls)
  if (!range) return true
  const parts = content.shownChildren
  const boxes = await Promise.all([bar, content, parts[0], parts.at(-1)].map((node) => node && Boxes.of(node, calls)))
  const [barBox] = boxes
  const [, view, first, last] = boxes.map((box) => barBox && box && Boxes.along(barBox.height >= barBox.width, box))
  if (view === undefined) return false
  // Up to GTK 4.18 the range is the size of all the content. Elsewhere it is what lies beyond the view.
  const isAllOf = (size: number, slack: number) => Math.abs(size - range) <= slack || size + slack >= range + view.size
  if (isAllOf(view.size, 2)) return true
  if (first === undefined || last === undefined) return false
  // A viewport holds one widget, and the toolkit publishes that whole.
  if (content.count === 1) return Audit.isAllThatScrolls(first.size, range)
  return isAllOf(last.end - first.start, last.size / 2)
}

/**
 * Whether this scroll bar could point to missing rows. A list's horizontal bar can't, because rows that are cut off at
 * the side are still published.
 */
const mayHideSome = async (bar: Node, content: Node, { calls }: Visit) => {
  const box = content.role === "list" ? await Boxes.of(bar, calls) : undefined
  return box === undefined || box.height >= box.width
}

const check = async (bars: ReadonlyArray<Node>, content: Node, visit: Visit) => {
  const fails = async (bar: Node) => (await mayHideSome(bar, content, visit)) && !(await addsUp(bar, content, visit))
  if ((await Promise.all(bars.map(fails))).includes(true)) {
    content.shortfalls.push(await Unpublished.undrawnRows(content, visit))
  }
}

export const audit = (nodes: ReadonlyArray<Node>, visit: Visit) => {
  const scrollers = new Set(
    nodes.flatMap(({ parent, role }) =>
      role === "scroll_bar" && parent && !parent.isSearched ? [parent, parent.parent] : [],
    ),
  )
  const checks = [...scrollers].flatMap((scroller) => {
    if (scroller === undefined || needsNoCheck(scroller)) return []
    const { bars, contents } = ScrollBars.split(scroller)
    // A scroller is checked only if it holds one thing. If it is empty, the audit of blank areas covers it, and if it
    // holds several things, nothing tells which of them the bar moves.
    const [content, ...others] = contents.filter((node) => node.count > 0 || node.role !== "group")
    const wasSkipped = content?.children.length !== content?.listed?.length
    const isJudged = content && others.length === 0 && !wasSkipped && !content.isPage && !needsNoCheck(content)
    return isJudged && bars.length > 0 ? [check(bars, content, visit)] : []
  })
  return Promise.all(checks)
}
