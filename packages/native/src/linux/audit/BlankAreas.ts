/** Finds the areas that may be painted, by core's rules and what AT-SPI says of layouts. */
import { Audit } from "deskwait/port"
import * as Boxes from "../node/Boxes.js"
import type { Node } from "../node/Node.js"
import * as Roles from "../node/Roles.js"
import type { Visit } from "../node/Toolkit.js"
import * as Unpublished from "../node/Unpublished.js"

/** A ruler counts as content. It has no portable role, but its native role says what it draws. */
const { hasContent, isLayer, mayBePainted } = Audit.blankAreas<Node>(
  ({ native, ownsText }) => ownsText || native === "ruler",
)

/** A box that lines its children up, a stack of pages and a toolbar's spacer are only there to lay others out. */
const isLayout = ({ hasDirection, native, parent, role }: Node) =>
  role === "group" && (hasDirection || native === "layered pane" || parent?.role === "toolbar")

/** A widget that paints itself may well have a child that is hidden, such as a rubber band. */
const hasNothingShown = ({ children, count }: Node) =>
  children.length === count && children.every((child) => child?.presence === "hidden")

const showsText = ({ role }: Node) => role === "static_text" || Roles.fields.includes(role)

/**
 * A row is there to show text. So a box in it that looks like a spacer may hold some, if the row publishes none or the
 * toolkit is known to leave some out.
 */
const mayHoldRowText = (node: Node) => {
  const row = node.above(({ role }) => role === "list_item" || role === "row")
  return row !== undefined && (node.toolkit.dropsBareText === true || !row.shownTree().some(showsText))
}

const isBlank = (node: Node) =>
  (hasNothingShown(node) || node.role === "canvas") && (!isLayout(node) || mayHoldRowText(node)) && mayBePainted(node)

const checkBlank = async (node: Node, visit: Visit) => {
  const box = await Boxes.of(node, visit.calls)
  if (box === undefined || !Audit.hasRoomForText(box)) return
  // A layer over or under the content is no spinner and has nothing painted on it, but it may still withhold children.
  if (await isLayer(node, box, (other) => Boxes.of(other, visit.calls)))
    node.shortfalls = node.shortfalls.filter(({ only }) => only === Unpublished.contentRoles)
  else node.shortfalls.push(await Unpublished.painted(node, visit))
}

const checkImage = async (node: Node, visit: Visit) => {
  const box = await Boxes.of(node, visit.calls)
  if (box && Audit.isPicture(box)) node.shortfalls.push({ ...(await Unpublished.painted(node, visit)), only: [] })
}

export const audit = async (nodes: ReadonlyArray<Node>, visit: Visit) => {
  const [root] = nodes
  if (root === undefined || root.toolkit.hasEmptyLayers) return
  const wasReadWhole = nodes.every(
    (node) => !node.isSearched && !node.gap && node.children.length === (node.listed?.length ?? 0),
  )
  if (root.parent === undefined && wasReadWhole && !hasContent(root)) {
    nodes.at(-1)?.shortfalls.push(Audit.noContent)
    return
  }
  await Promise.all([
    ...nodes.filter((node) => isBlank(node) && !node.parent?.isSearched).map((node) => checkBlank(node, visit)),
    ...nodes.filter(({ role }) => visit.isWhole && role === "image").map((node) => checkImage(node, visit)),
  ])
}
