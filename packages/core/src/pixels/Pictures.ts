/** Cutting, comparing and naming pictures. */
import { type Bounds, Box, type Picture, type WindowPicture } from "../port/index.js"

/** Cuts a box out of a picture. The box must lie within the picture. */
export const crop = (picture: WindowPicture, box: Bounds): WindowPicture => {
  const { height, width } = box
  const pixels = new Uint32Array(width * height)
  for (let y = 0; y < height; y++) {
    const start = (box.y + y) * picture.width + box.x
    pixels.set(picture.pixels.subarray(start, start + width), y * width)
  }
  const hidden = picture.hidden.flatMap((part) => {
    const inside = Box.overlap(part.box, box)
    return inside ? [{ ...part, box: Box.relativeTo(box, inside) }] : []
  })
  return { ...picture, width, height, pixels, hidden }
}

/** The parts of a picture that lie outside all of these boxes. */
const apartFrom = (picture: Picture, hidden: WindowPicture["hidden"]) =>
  hidden.reduce((parts, { box }) => parts.flatMap((part) => Box.without(part, box)), [Box.ofSize(picture)])

export const showsAnything = (picture: WindowPicture) => apartFrom(picture, picture.hidden).length > 0

export interface Difference {
  /** The smallest box round the pixels that differ. */
  readonly box: Bounds
  readonly count: number
  /** The sum, over all pixels, of how far apart their red, green and blue are. */
  readonly distance: number
}

const distanceOf = (a: number, b: number) =>
  Math.abs((a >> 16) - (b >> 16)) + Math.abs(((a >> 8) & 255) - ((b >> 8) & 255)) + Math.abs((a & 255) - (b & 255))

/** How two pictures of one size differ where both can be seen, if they do. */
export const difference = (before: WindowPicture, after: WindowPicture): Difference | undefined => {
  const [a, b] = [before.pixels, after.pixels]
  if (a === b) return undefined
  let [left, top, right, bottom, count, distance] = [after.width, after.height, 0, 0, 0, 0]
  for (const part of apartFrom(after, [...before.hidden, ...after.hidden])) {
    for (let y = part.y; y < part.y + part.height; y++) {
      const row = y * after.width
      for (let x = part.x, end = part.x + part.width; x < end; x++) {
        if (a[row + x] === b[row + x]) continue
        left = Math.min(left, x)
        right = Math.max(right, x + 1)
        top = Math.min(top, y)
        bottom = Math.max(bottom, y + 1)
        count++
        distance += distanceOf(a[row + x] ?? 0, b[row + x] ?? 0)
      }
    }
  }
  const box = { x: left, y: top, width: right - left, height: bottom - top }
  return count === 0 ? undefined : { box, count, distance }
}

const sampleEvery = 97

/** Paints a picture's hidden parts in its commonest colour, so that another window's text is not read as its own. */
export const withoutHidden = (picture: WindowPicture): WindowPicture => {
  if (picture.hidden.length === 0) return picture
  const counts = new Map<number, number>()
  for (let at = 0; at < picture.pixels.length; at += sampleEvery) {
    const colour = picture.pixels[at] ?? 0
    counts.set(colour, (counts.get(colour) ?? 0) + 1)
  }
  const [background] = [...counts].reduce((a, b) => (b[1] > a[1] ? b : a))
  const pixels = picture.pixels.slice()
  for (const { box } of picture.hidden) {
    for (let y = box.y; y < box.y + box.height; y++) {
      pixels.fill(background, y * picture.width + box.x, y * picture.width + box.x + box.width)
    }
  }
  return { ...picture, pixels, hidden: [] }
}

/** A cache key that is the same for equal pictures. It has two 32-bit hashes, to make a collision very unlikely. */
export const keyOf = ({ height, pixels, width }: Picture) => {
  let [first, second] = [0x811c9dc5, 0x9e3779b9]
  for (let at = 0; at < pixels.length; at++) {
    const colour = pixels[at] ?? 0
    first = Math.imul(first ^ colour, 0x01000193)
    first ^= first >>> 15
    second = Math.imul(second + colour, 0x85ebca6b)
    second ^= second >>> 13
  }
  return `${width} ${height} ${first} ${second}`
}
