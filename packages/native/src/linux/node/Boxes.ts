/** Where a node is drawn, in its toolkit's pixels and counted from its window's corner. */
import type { Bounds } from "deskwait/port"
import type { CallBatch } from "../atspi/CallBatch.js"
import { Component } from "../atspi/Protocol.js"
import type { Node } from "./Node.js"

const asked = new WeakMap<Node, Promise<Bounds | undefined>>()
const corners = new WeakMap<Node, Promise<Bounds | undefined>>()

const fromScreen = async (node: Node, calls: CallBatch) => {
  const { top } = node
  const corner = corners.get(top) ?? calls.ask(top.at, Component.onScreen)
  corners.set(top, corner)
  const [box, origin] = await Promise.all([node === top ? corner : calls.ask(node.at, Component.onScreen), corner])
  return box && origin && { ...box, x: box.x - origin.x, y: box.y - origin.y }
}

/** Several rules may want a node's box in one read, and they share the call. */
export const of = (node: Node, calls: CallBatch) => {
  const box =
    asked.get(node) ??
    (node.toolkit.hasNoWindowPositions ? fromScreen(node, calls) : calls.ask(node.at, Component.inWindow))
  asked.set(node, box)
  return box
}

export const area = ({ width, height }: Bounds) => Math.max(0, width) * Math.max(0, height)

/** How much of `box` lies under `cover`, from 0 to 1. */
export const shareCovered = (box: Bounds, cover: Bounds) => {
  const width = Math.min(box.x + box.width, cover.x + cover.width) - Math.max(box.x, cover.x)
  const height = Math.min(box.y + box.height, cover.y + cover.height) - Math.max(box.y, cover.y)
  return area({ x: 0, y: 0, width, height }) / Math.max(1, area(box))
}

/** A box as a stretch of one axis. */
export const along = (isVertical: boolean, { height, width, x, y }: Bounds) =>
  isVertical ? { start: y, size: height, end: y + height } : { start: x, size: width, end: x + width }

export type Stretch = ReturnType<typeof along>
