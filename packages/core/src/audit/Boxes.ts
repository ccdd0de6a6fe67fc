import * as Box from "../port/Box.js"
import type { Bounds } from "../port/Element.js"

export const area = ({ width, height }: Bounds) => Math.max(0, width) * Math.max(0, height)

/** How much of `box` lies under `cover`, from 0 to 1. */
export const shareCovered = (box: Bounds, cover: Bounds) => {
  const shared = Box.overlap(box, cover)
  return shared ? area(shared) / area(box) : 0
}

/** A box as a stretch of one axis. */
export const along = (isVertical: boolean, { height, width, x, y }: Bounds) =>
  isVertical ? { start: y, size: height, end: y + height } : { start: x, size: width, end: x + width }

export type Stretch = ReturnType<typeof along>
