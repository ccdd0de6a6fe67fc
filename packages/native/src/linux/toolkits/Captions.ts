/** Text that a widget draws beside or inside itself, with no label for it in the tree. */
import { Accessible } from "../atspi/Protocol.js"
import * as Boxes from "../node/Boxes.js"
import { keep } from "../node/Keep.js"
import type { Node } from "../node/Node.js"
import { seeks, type Toolkit, type Visit } from "../node/Toolkit.js"
import * as Unpublished from "../node/Unpublished.js"

const thinnestWithCaption = 14

/** GTK and Swing do not publish the caption of a progress bar, such as "Copying…". A bar that has one is thicker. */
export const ofProgressBar: NonNullable<Toolkit["withheld"]> = (node, visit) =>
  node.native === "progress bar" && node.role === "progress_bar" && visit.isWhole
    ? Boxes.of(node, visit.calls).then(async (box) =>
        box && Math.min(box.width, box.height) >= thinnestWithCaption
          ? { ...(await Unpublished.painted(node, visit)), only: [] }
          : undefined,
      )
    : undefined

/**
 * GTK 3 publishes a status bar's message, but none of the widgets in it. A bar with no message probably exists to hold
 * such widgets, so it gets a gap.
 */
export const ofStatusBar: NonNullable<Toolkit["withheld"]> = (node, visit) =>
  node.native === "status bar" && node.count === 0 && visit.isWhole
    ? visit.calls
        .ask(node.at, Accessible.name)
        .then(async (message) => (message ? undefined : { ...(await Unpublished.painted(node, visit)), only: [] }))
    : undefined

const narrowestWithCaption = 60

const checkCell = async (cell: Node, visit: Visit) => {
  const interfaces = await visit.calls.ask(cell.at, Accessible.interfaces)
  if (interfaces === undefined || interfaces.includes("Text") || interfaces.includes("Image")) return
  const box = cell.states.has("checkable") ? undefined : await Boxes.of(cell, visit.calls)
  if (box && box.width >= narrowestWithCaption)
    cell.shortfalls.push({ ...(await Unpublished.painted(cell, visit)), only: [] })
}

/** A cell of GTK 3 that draws a progress bar, or anything else of its own, has neither text nor an image. */
export const ofCells: Toolkit["audit"] = (top, visit) => {
  if (!visit.isWhole) return undefined
  const isBare = ({ count, details, native }: Node) => native === "table cell" && count === 0 && details.title === ""
  return Promise.all(top.shownTree().flatMap((node) => (isBare(node) ? [checkCell(node, visit)] : [])))
}

/** In Qt and Swing, a group box, a dock and a window inside a window draw their names as captions. */
export const ofContainer: Toolkit["describe"] = (node, visit) =>
  node.parent && /^(panel|frame|internal frame)$/.test(node.native) && seeks(visit, "static_text")
    ? visit.calls.ask(node.at, Accessible.name).then((name) => keep(node, "text", name, visit))
    : undefined
