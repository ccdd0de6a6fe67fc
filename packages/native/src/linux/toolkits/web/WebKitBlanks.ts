/**
 * WebKit publishes no text for a <span> that is laid out as a block, such as a flex item, unless the element around it
 * has text itself. It also leaves out a canvas that has no name. All that shows of either is the room that it takes.
 */
import type { CallBatch } from "../../atspi/CallBatch.js"
import type { Node } from "../../node/Node.js"
import * as Unpublished from "../../node/Unpublished.js"
import * as Boxes from "./Boxes.js"
import * as Lookups from "./Lookups.js"
import * as Placeholders from "./Placeholders.js"

const unaccounted = (width: number, height: number) =>
  Unpublished.gap(
    "no_accessibility",
    `a stretch of the page (${width}×${height}) has no element, and WebKit leaves out the text of flex items and canvases`,
    ["static_text"],
  )

/**
 * The heights at which a blank stretch may hide text. A shorter one is a margin, which is larger above a section, and a
 * taller one is room left for scrolling.
 */
const heightPx = { least: 34, leastAboveSection: 60, most: 700 }
const startsSection = /^(heading|header|footer)$/

/** Gives a placeholder to each blank stretch above, between or below the children of an element that has no text. */
export const mark = async (parent: Node, calls: CallBatch) => {
  const { children } = parent
  const boxOf = async (node: Node | undefined) => node && Lookups.box(calls, node.at)
  const [room, ...boxes] = await Promise.all([parent, ...children].map(boxOf))
  if (room === undefined || children.includes(undefined)) return
  const rows = children.flatMap((node, index) => (node && boxes[index] ? [{ node, box: boxes[index] }] : []))
  const isBlank = (height: number, least = heightPx.least) => height >= least && height <= heightPx.most
  const blanksAbove = new Map<Node, number>()
  let reached = room.y
  for (const { box, node } of rows.sort((a, b) => a.box.y - b.box.y)) {
    if (isBlank(box.y - reached, startsSection.test(node.native) ? heightPx.leastAboveSection : undefined))
      blanksAbove.set(node, box.y - reached)
    reached = Math.max(reached, Boxes.bottom(box))
  }
  // A document reaches to the end of the view, however little it holds.
  const endsBlank = !parent.isPage && isBlank(Boxes.bottom(room) - reached)
  const placeholder = ({ at }: Node, side: string, height = 0) =>
    Placeholders.make(parent, { ...at, path: `${at.path}/${side}` }, unaccounted(room.width, height))
  parent.children = [
    ...children.flatMap((node) =>
      node && blanksAbove.has(node) ? [placeholder(node, "above", blanksAbove.get(node)), node] : [node],
    ),
    ...(endsBlank ? [placeholder(parent, "end", Boxes.bottom(room) - reached)] : []),
  ]
}
