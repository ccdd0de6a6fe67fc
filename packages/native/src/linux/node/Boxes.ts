/** Where a node is drawn, in its toolkit's pixels and counted from its window's corner. */
import { Audit, type Bounds } from "deskwait/port"
import type { CallBatch } from "../atspi/CallBatch.js"
import { Component } from "../atspi/Protocol.js"
import type { Node } from "./Node.js"
import type { Visit } from "./Toolkit.js"

const asked = new WeakMap<Node, Promise<Bounds | undefined>>()
const corners = new WeakMap<Node, Promise<Bounds | undefined>>()

const fromScreen = async (node: Node, calls: CallBatch) => {
  const { top } = node
  const corner = corners.get(top) ?? calls.ask(top.at, Component.onScreen)
  corners.set(top, corner)
  const [box, origin] = await Promise.all([node === top ? corner : calls.ask(node.at, Component.onScreen), corner])
  return box && origin && { ...box, x: box.x - origin.x, y: box.y - origin.y }
}

/** A node's box. It is asked for only once, since several rules may want it in one read. */
export const of = (node: Node, calls: CallBatch) => {
  const box =
    asked.get(node) ??
    (node.toolkit.hasNoWindowPositions ? fromScreen(node, calls) : calls.ask(node.at, Component.inWindow))
  asked.set(node, box)
  return box
}

/** How many of the screen's pixels make one of those that a node is measured in. */
export const scaleOf = (node: Node, visit: Visit) => node.toolkit.scaleOf?.(node, visit) ?? visit.scale

export const { along, area, shareCovered } = Audit
export type Stretch = Audit.Stretch
