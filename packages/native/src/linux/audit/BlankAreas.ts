/** A large area with no text and no children may be empty, or may be painted. Nothing in the tree tells which. */
import type { Bounds } from "deskwait/port"
import * as Boxes from "../node/Boxes.js"
import type { Node } from "../node/Node.js"
import type { Roles, Visit } from "../node/Toolkit.js"
import * as Unpublished from "../node/Unpublished.js"

const wrappers: Roles = ["window", "dialog", "group", "scroll_area", "canvas", "unknown"]
/** What fills the space that it is given, so that nothing can be painted behind it and still be seen. */
const opaque: Roles = ["text_area", "list", "table", "tree", "document"]
/** Their parts are drawn, but hold no text of their own. */
const selfContained: Roles = ["scroll_bar", "slider", "progress_bar", "text_area", "text_field", "separator"]
/** A container with more children than this lays them out side by side, and not over each other. */
const mostLayers = 8

/** Room for a few words. Separators, handles, spacers and the marks of check boxes are smaller. */
const isLarge = (box: Bounds) => box.width >= 48 && box.height >= 20 && Boxes.area(box) >= 4_000
/** Larger than any icon. */
const isPicture = ({ width, height }: Bounds) => width > 256 && height > 128

/** A ruler has no portable role, but its own says what it draws. */
const isContent = ({ native, ownsText, role }: Node) => !wrappers.includes(role) || ownsText || native === "ruler"
const hasContent = (node: Node): boolean => isContent(node) || node.shownChildren.some(hasContent)

/** A box that lines its children up, a stack of pages and a toolbar's spacer are only there to lay others out. */
const isLayout = ({ hasDirection, native, parent, role }: Node) =>
  role === "group" && (hasDirection || native === "layered pane" || parent?.role === "toolbar")

/** A widget that paints itself may well have a child that is hidden, such as a rubber band. */
const hasNothingShown = ({ children, count }: Node) =>
  children.length === count && children.every((child) => child?.presence === "hidden")

const isBlank = (node: Node) =>
  !isContent(node) &&
  (hasNothingShown(node) || node.role === "canvas") &&
  !isLayout(node) &&
  !node.above(({ role }) => selfContained.includes(role))

/** Whether the area only shades content that lies under it, or is the backdrop of content that fills it. */
const isLayer = async (blank: Node, box: Bounds, { calls }: Visit) => {
  const covers = async (other: Node, share: number) => {
    const cover = await Boxes.of(other, calls)
    return cover !== undefined && Boxes.shareCovered(box, cover) >= share
  }
  const checks: Array<Promise<boolean>> = []
  // Boxes in and out of a scroll area overlap without being over each other.
  for (let node = blank; node.parent && node.parent.role !== "scroll_area"; node = node.parent) {
    const layers = node.parent.shownChildren
    if (layers.length > mostLayers) continue
    const index = layers.indexOf(node)
    const below = layers.slice(0, Math.max(0, index)).filter(hasContent)
    const above = layers
      .slice(index + 1)
      .flatMap((layer) => layer.shownTree().find(({ role }) => opaque.includes(role)) ?? [])
    checks.push(...below.map((other) => covers(other, 0.9)), ...above.map((other) => covers(other, 0.8)))
  }
  return (await Promise.all(checks)).includes(true)
}

const checkBlank = async (node: Node, visit: Visit) => {
  const box = await Boxes.of(node, visit.calls)
  if (box === undefined || !isLarge(box)) return
  // A layer over the content is no spinner either.
  if (await isLayer(node, box, visit)) node.shortfalls.length = 0
  else node.shortfalls.push(await Unpublished.painted(node, visit))
}

const checkImage = async (node: Node, visit: Visit) => {
  const box = await Boxes.of(node, visit.calls)
  if (box && isPicture(box)) node.shortfalls.push({ ...(await Unpublished.painted(node, visit)), only: [] })
}

export const audit = async (nodes: ReadonlyArray<Node>, visit: Visit) => {
  const [root] = nodes
  if (root === undefined || root.toolkit.hasEmptyLayers) return
  const wasReadWhole = nodes.every(
    (node) => !node.isSearched && !node.gap && node.children.length === (node.listed?.length ?? 0),
  )
  if (root.parent === undefined && wasReadWhole && !hasContent(root)) {
    const detail = "the window publishes no content, so it is empty or its app draws it all"
    nodes.at(-1)?.shortfalls.push({ ...Unpublished.gap("no_accessibility", detail), only: undefined })
    return
  }
  await Promise.all([
    ...nodes.filter((node) => isBlank(node) && !node.parent?.isSearched).map((node) => checkBlank(node, visit)),
    ...nodes.filter(({ role }) => visit.isWhole && role === "image").map((node) => checkImage(node, visit)),
  ])
}
