import type { Bounds } from "../port/Element.js"

export const area = ({ width, height }: Bounds) => Math.max(0, width) * Math.max(0, height)

/** The part that two boxes share. Its width or height is not above 0 if they lie apart. */
export const overlap = (one: Bounds, other: Bounds): Bounds => {
  const [x, y] = [Math.max(one.x, other.x), Math.max(one.y, other.y)]
  const width = Math.min(one.x + one.width, other.x + other.width) - x
  const height = Math.min(one.y + one.height, other.y + other.height) - y
  return { x, y, width, height }
}

/** How much of `box` lies under `cover`, from 0 to 1. */
export const shareCovered = (box: Bounds, cover: Bounds) => area(overlap(box, cover)) / Math.max(1, area(box))

/** A box as a stretch of one axis. */
export const along = (isVertical: boolean, { height, width, x, y }: Bounds) =>
  isVertical ? { start: y, size: height, end: y + height } : { start: x, size: width, end: x + width }

export type Stretch = ReturnType<typeof along>
