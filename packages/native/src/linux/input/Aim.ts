/**
 * Finds where on an element the pointer may go. It goes by boxes, because the toolkits' own hit tests can't be trusted:
 * GTK 4's is off by each ancestor's position, and GTK 3's takes the lowest of two widgets that overlap.
 */
import { type Bounds, Box, type Role } from "deskwait/port"
import { isSame, type Node } from "../node/Node.js"
import * as Roles from "../node/Roles.js"
import type { Attempt } from "./Attempt.js"
import * as Nearby from "./Nearby.js"
import { holds, type Point } from "./Point.js"
import type { InputRules } from "./Rules.js"

export const boxOf: InputRules["boxOf"] = (node, attempt) => Nearby.read("bounds", node, attempt)

/**
 * The outermost ancestor, or the node itself, that lies on the same popup. The menu is not included, because in GTK 3
 * the item in the menu bar has the role "menu" too, and only its children are on the popup.
 */
export const popupOf: InputRules["popupOf"] = async (node, { frame }) => {
  const menu = node.above(({ role }) => role === "menu" || role === "combo_box")
  const line = Nearby.lineOf(node)
  if (menu !== undefined) return line[line.indexOf(menu) - 1]
  return isSame(node.top.at, frame) ? undefined : node.top
}

/** The node and those of its ancestors that are drawn on the same surface, nearest first. */
export const lineOnSurface = async (node: Node, attempt: Attempt) => {
  const popup = await attempt.rules.popupOf(node, attempt)
  return Nearby.lineOf(node).filter(({ depth }) => depth >= (popup?.depth ?? 0))
}

/**
 * Whether a node shows only what lies within its own box. A menu does not, and nor does a tab, since GTK 3 makes a
 * notebook's page the child of its tab.
 */
const clips = ({ role }: Node) => role !== "tab" && role !== "menu" && role !== "menu_item"

/** The part of a node that is not scrolled out of view. */
export const visiblePart = async (node: Node, attempt: Attempt) => {
  const around = (await lineOnSurface(node, attempt)).filter((each) => each !== node && clips(each))
  const { rules } = attempt
  const views = around.map((each) => rules.viewportOf(each, attempt, node))
  const [own, ...frames] = await Promise.all([rules.boxOf(node, attempt), ...views])
  return Box.clipped(own, frames)
}

/** The roles that take no click themselves, so that only their children can be in the pointer's way. */
const layouts: ReadonlyArray<Role.Role> = ["group", "unknown", "separator"]

/** The boxes of what would take the pointer in this node, as far as they touch `area`. */
const solidsIn = async (node: Node, attempt: Attempt, area: Bounds): Promise<Array<Bounds>> => {
  // A popover of GTK 3 is modal: a click anywhere else only closes it.
  if (node.isModal) return [area]
  const box = await attempt.rules.boxOf(node, attempt)
  if (box === undefined || Box.overlap(box, area) === undefined) return []
  if (!layouts.includes(node.role)) return [box]
  const children = node.count > 0 ? await Nearby.children(node, attempt) : []
  return (await Promise.all(children.map((child) => solidsIn(child, attempt, area)))).flat()
}

/**
 * The boxes of what is drawn over a node within `area`. Of two siblings that overlap, the later one is on top. The rows
 * and cells of a view never overlap, so they are not checked.
 */
const over = async (node: Node, attempt: Attempt, area: Bounds) => {
  const covers = (await lineOnSurface(node, attempt)).slice(0, -1).map(async ({ at, parent, role }) => {
    const siblings = parent && !Roles.ofRows.includes(role) ? await Nearby.children(parent, attempt) : []
    const own = siblings.findIndex((each) => isSame(each.at, at))
    const later = own < 0 ? [] : siblings.slice(own + 1)
    return (await Promise.all(later.map((each) => solidsIn(each, attempt, area)))).flat()
  })
  return (await Promise.all(covers)).flat()
}

export const isControl = ({ role }: Node) =>
  Roles.controls.includes(role) ||
  Roles.fields.includes(role) ||
  /^(switch|combo_box|slider|spin_button|link)$/.test(role)

/** The boxes of the outermost elements in a node that pass the test. */
export const boxesIn = async (node: Node, attempt: Attempt, test: (each: Node) => boolean) => {
  const found = node.native === "table" && node.isManaged ? [] : await Nearby.find(node, attempt, test)
  const boxes = await Promise.all(found.map((each) => attempt.rules.boxOf(each, attempt)))
  return boxes.filter((box) => box !== undefined)
}

/** Where in a box the pointer is tried. */
export interface Spread {
  /** The shares of its width and of its height, in the order in which they are tried. */
  readonly across: ReadonlyArray<number>
  readonly down: ReadonlyArray<number>
  /** How far a point keeps from another box, since a toolkit's boxes may be out by a widget's padding. */
  readonly margin: Point
}

export const fromMiddle: Spread = {
  across: [0.5, 0.35, 0.65, 0.2, 0.8, 0.1, 0.9, 0.04],
  down: [0.5, 0.25, 0.75],
  margin: { x: 4, y: 4 },
}

export const pointsIn = ({ height, width, x, y }: Bounds, { across, down } = fromMiddle): Array<Point> =>
  down.flatMap((v) => across.map((h) => ({ x: Math.floor(x + h * width), y: Math.floor(y + v * height) })))

const widened = ({ height, width, x, y }: Bounds, margin: Point) => ({
  x: x - margin.x,
  y: y - margin.y,
  width: width + 2 * margin.x,
  height: height + 2 * margin.y,
})

/** The points of the node that are in view, under nothing, and in none of the boxes to `avoid`, best first. */
export const pointsOn = async (node: Node, attempt: Attempt, avoid: ReadonlyArray<Bounds>, spread = fromMiddle) => {
  const area = await visiblePart(node, attempt)
  if (area === undefined) return []
  const obstacles = [...avoid, ...(await over(node, attempt, area))].map((box) => widened(box, spread.margin))
  return pointsIn(area, spread).filter((point) => !obstacles.some((box) => holds(box, point)))
}

export const pointOn = async (...where: Parameters<typeof pointsOn>) => (await pointsOn(...where)).at(0)

/**
 * The boxes to avoid when clicking a node. A click on a row is not meant for a button in it, but a click on a control
 * may land on any of its parts.
 */
export const controlsIn = async (node: Node, attempt: Attempt) =>
  isControl(node) ? [] : boxesIn(node, attempt, isControl)

export const aim: InputRules["aim"] = async (node, attempt) => pointOn(node, attempt, await controlsIn(node, attempt))
