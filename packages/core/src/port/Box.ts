/** Arithmetic on rectangles. */
import type { Bounds } from "./Element.js"

const between = (left: number, top: number, right: number, bottom: number): Bounds | undefined =>
  right > left && bottom > top ? { x: left, y: top, width: right - left, height: bottom - top } : undefined

/** The rectangle of this size at the top left. */
export const ofSize = ({ width, height }: Pick<Bounds, "height" | "width">): Bounds => ({ x: 0, y: 0, width, height })

/** What the two have in common, if anything. */
export const overlap = (a: Bounds, b: Bounds) =>
  between(
    Math.max(a.x, b.x),
    Math.max(a.y, b.y),
    Math.min(a.x + a.width, b.x + b.width),
    Math.min(a.y + a.height, b.y + b.height),
  )

/** The part of a box that lies inside all of `clips`, or undefined if that is empty. An undefined clip is ignored. */
export const clipped = (box: Bounds | undefined, clips: ReadonlyArray<Bounds | undefined>) =>
  clips.reduce((part, clip) => (part && clip ? overlap(part, clip) : part), box && overlap(box, box))

/** The parts of `area` above, below, left and right of `cover`. */
export const without = (area: Bounds, cover: Bounds): Array<Bounds> => {
  const hole = overlap(area, cover)
  if (hole === undefined) return [area]
  const [right, bottom] = [area.x + area.width, area.y + area.height]
  return [
    between(area.x, area.y, right, hole.y),
    between(area.x, hole.y + hole.height, right, bottom),
    between(area.x, hole.y, hole.x, hole.y + hole.height),
    between(hole.x + hole.width, hole.y, right, hole.y + hole.height),
  ].filter((part) => part !== undefined)
}

/** `box`, measured from the top left corner of `outer`. */
export const relativeTo = (outer: Pick<Bounds, "x" | "y">, box: Bounds): Bounds => ({
  ...box,
  x: box.x - outer.x,
  y: box.y - outer.y,
})

export const scaled = ({ x, y, width, height }: Bounds, scale: number): Bounds => ({
  x: Math.round(x * scale),
  y: Math.round(y * scale),
  width: Math.round(width * scale),
  height: Math.round(height * scale),
})
