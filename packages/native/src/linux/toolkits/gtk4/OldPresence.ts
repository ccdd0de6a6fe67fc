/**
 * GTK 4.8 calls every page of a stack or a notebook visible, and also the rows that a filter leaves out. So which of
 * them are shown has to be told from their boxes.
 */
import type { Bounds } from "deskwait/port"
import type { CallBatch } from "../../atspi/CallBatch.js"
import type { Peer } from "../../atspi/Peer.js"
import { Accessible, Component, type Reference } from "../../atspi/Protocol.js"
import type { Node } from "../../node/Node.js"
import { shownIf, type Toolkit, type Visit } from "../../node/Toolkit.js"
import { isWayland } from "../../windows/WindowId.js"
import * as Lists from "./Lists.js"
import * as Spinners from "./Spinners.js"
import * as Widgets from "./Widgets.js"

/** A new widget gets its size with the next frame. */
const laidOutWithinMs = 150
const mostPages = 64
const mostSizeless = 4_096

const isSameBox = (a: Bounds, b: Bounds | undefined) =>
  a.x === b?.x && a.y === b.y && a.width === b.width && a.height === b.height

/**
 * Whether an object is being drawn. A page that was shown once keeps its size, but while it is not drawn, `Contains` is
 * false even for its own middle.
 */
const drawing = async (at: Reference, calls: CallBatch) => {
  const box = await calls.ask(at, Component.inWindow)
  if (box?.width === 0 && box.height === 0) return "sizeless"
  if (box === undefined || box.width < 2 || box.height < 2) return "drawn"
  const middle = Component.contains(box.x + (box.width >> 1), box.y + (box.height >> 1))
  if ((await calls.ask(at, middle)) !== false) return "drawn"
  // It may only have moved between the two calls.
  return isSameBox(box, await calls.ask(at, Component.inWindow)) ? "undrawn" : "drawn"
}

const sizelessSince = new WeakMap<Peer, Map<string, number>>()

const holdsRows = ({ native }: Node) => native === "list" || native === "table"

/** A stack draws one child at a time. */
const mayBeStack = async ({ at, count }: Node, calls: CallBatch) => {
  const children = count <= mostPages && (await calls.ask(at, Accessible.children))
  if (!children) return false
  const drawings = await Promise.all(children.map((child) => drawing(child, calls)))
  return drawings.filter((each) => each === "drawn").length <= 1
}

/**
 * Whether a node with no size is a page or a row that has never been shown. A widget that was just added has no size
 * either, so the node is given time to get one, and in doubt the answer is no.
 */
const wasNeverShown = async ({ at }: Node, parent: Node, { calls, window }: Visit) => {
  const getsFrames = window.isKey || (window.isOnScreen && !isWayland(window))
  if (!getsFrames || !(holdsRows(parent) || (await mayBeStack(parent, calls)))) return false

  const known = sizelessSince.get(calls.peer)
  const since = known !== undefined && known.size < mostSizeless ? known : new Map<string, number>()
  const began = since.get(at.path) ?? performance.now()
  sizelessSince.set(calls.peer, since.set(at.path, began))
  // Once this has begun to wait, it pauses at least five times, and asks the app after each pause. Otherwise an app
  // that stalled for the whole wait would have had no chance to lay the widget out.
  for (let pauses = 0; performance.now() - began < laidOutWithinMs || (pauses > 0 && pauses < 5); pauses++) {
    if (!(await calls.deadline.pause(10)) || (await drawing(at, calls)) !== "sizeless") return !since.delete(at.path)
  }
  return true
}

/**
 * The `Contains` test can be wrong, so a node's failure counts only if its parent, which is known to be drawn, passes.
 */
const isDrawn = async (node: Node, parent: Node, visit: Visit) => {
  const found = await drawing(node.at, visit.calls)
  if (found === "sizeless") return !(await wasNeverShown(node, parent, visit))
  if (found === "drawn" || (await drawing(parent.at, visit.calls)) === "undrawn") return true
  // The box of a spinner that is turning does not hold its own middle.
  const isSpinner = node.count === 0 && (await visit.calls.ask(node.at, Accessible.name)) === "GtkSpinner"
  return isSpinner && Spinners.isTurning(node, visit)
}

/** A list view does not draw its rows that are scrolled away either, and those count as shown. */
const ofRow = async (node: Node, list: Node, visit: Visit) =>
  shownIf((await Lists.reusesRows(list, visit.calls)) || (await isDrawn(node, list, visit)))

export const presence: Toolkit["presence"] = (node, parent, visit) => {
  if (!node.states.has("visible")) return "hidden"
  if (holdsRows(parent)) return ofRow(node, parent, visit)
  const mayBePage = parent.native === "panel" && !parent.hasDirection
  return mayBePage ? isDrawn(node, parent, visit).then(shownIf) : Widgets.presence(node, parent, visit)
}
