/** Reads the fields of a node that each take an extra call. Each reader returns whether the object answered. */

import type { Field } from "deskwait/port"
import { Accessible, Component } from "../atspi/Protocol.js"
import { originOf } from "../windows/Placement.js"
import { isWayland } from "../windows/WindowId.js"
import * as Boxes from "./Boxes.js"
import { keep } from "./Keep.js"
import type { Node } from "./Node.js"
import * as Titles from "./Titles.js"
import type { Reader, Visit } from "./Toolkit.js"
import * as Values from "./Values.js"

const description: Reader = async (node, visit) => {
  const found = await visit.calls.ask(node.at, Accessible.description)
  return !found || keep(node, "description", found, visit)
}

const identifier: Reader = async ({ at, details }, { calls }) => {
  details.identifier = (await calls.ask(at, Accessible.id)) || undefined
  return true
}

/** GTK 3 gives an object that is out of view a position below this number. */
const nowhere = -(2 ** 30)

/** Where a node is on the screen, by what its toolkit says. */
export const placeOf = async (node: Node, visit: Visit) => {
  const { calls, window } = visit
  const { at, toolkit } = node
  const isRelative = isWayland(window) || toolkit.hasNoScreenPositions
  const box = await calls.ask(at, isRelative ? Component.inWindow : Component.onScreen)
  if (box === undefined || box.x < nowhere || box.width < 0) return undefined
  const { x, y } = isRelative ? await originOf(calls, node.top.at, window, visit.scale) : { x: 0, y: 0 }
  const scale = await Boxes.scaleOf(node, visit)
  const scaled = (length: number) => Math.round(length * scale)
  return { x: x + scaled(box.x), y: y + scaled(box.y), width: scaled(box.width), height: scaled(box.height) }
}

const bounds: Reader = async (node, visit) => {
  node.details.bounds = await placeOf(node, visit)
  return true
}

const readers: Record<Field, Reader> = { title: Titles.read, description, value: Values.read, identifier, bounds }

export const read = (field: Field, node: Node, visit: Visit) =>
  (node.toolkit.readers?.[field] ?? readers[field])(node, visit)

/** Reads the runs of text between a node's children, for a toolkit that has no object for each run. */
export const ownText: Reader = async (node, visit) =>
  keep(node, "text", await visit.texts.short(node), visit) ||
  // Not every container has text, so the object counts as dead only if it does not give its role either.
  (await visit.calls.ask(node.at, Accessible.role)) !== undefined
