/**
 * Turns a picture into what Tesseract is trained on: dark print on white. Plain grey will not do. One threshold serves a
 * whole picture, so red text on black, or a dark side bar beside a light page, would be lost.
 */
import type { Picture } from "deskwait/port"

const white = 0xff_ffff

interface Patch {
  readonly width: number
  readonly height: number
  /** The share of its box that it fills. */
  readonly fill: number
}

/** Whether a patch of one colour is a pane, a button or a highlight, which no letter resembles, however large it is. */
const isBackground = ({ fill, height, width }: Patch) =>
  width >= 24 && (fill >= 0.85 || (width >= 2 * height && fill >= 0.55) || height >= 200 || width >= 400)

/** Visits the pixels in `queue` from `start` up to `end`, and adds each neighbour that `admits`. Gives the new end. */
const spread = (
  { pixels, width }: Picture,
  queue: Int32Array,
  [start, end]: readonly [number, number],
  admits: (to: number, from: number) => boolean,
) => {
  let last = end
  for (let next = start; next < last; next++) {
    const from = queue[next] ?? 0
    const x = from % width
    if (x > 0 && admits(from - 1, from)) queue[last++] = from - 1
    if (x < width - 1 && admits(from + 1, from)) queue[last++] = from + 1
    if (from >= width && admits(from - width, from)) queue[last++] = from - width
    if (from + width < pixels.length && admits(from + width, from)) queue[last++] = from + width
  }
  return last
}

const measure = (members: Int32Array, rowLength: number): Patch => {
  let [left, right, first, last] = [rowLength, 0, Number.POSITIVE_INFINITY, 0]
  for (const at of members) {
    left = Math.min(left, at % rowLength)
    right = Math.max(right, at % rowLength)
    first = Math.min(first, at)
    last = Math.max(last, at)
  }
  const [width, height] = [right - left + 1, Math.floor(last / rowLength) - Math.floor(first / rowLength) + 1]
  return { width, height, fill: members.length / (width * height) }
}

/** For each pixel, the colour of the nearest background, or -1 if the picture has none. */
const backgroundsOf = (picture: Picture) => {
  const { pixels } = picture
  const backgrounds = new Int32Array(pixels.length).fill(-1)
  const isVisited = new Uint8Array(pixels.length)
  // The pixels of backgrounds gather at its front, and each patch is tried out behind them.
  const queue = new Int32Array(pixels.length)
  let gathered = 0

  const joinsPatch = (to: number, from: number) => {
    if (isVisited[to] || pixels[to] !== pixels[from]) return false
    isVisited[to] = 1
    return true
  }
  for (let at = 0; at < pixels.length; at++) {
    if (!joinsPatch(at, at)) continue
    queue[gathered] = at
    const end = spread(picture, queue, [gathered, gathered + 1], joinsPatch)
    const members = queue.subarray(gathered, end)
    if (!isBackground(measure(members, picture.width))) continue
    for (const member of members) backgrounds[member] = pixels[at] ?? 0
    gathered = end
  }

  spread(picture, queue, [0, gathered], (to, from) => {
    if (backgrounds[to] !== -1) return false
    backgrounds[to] = backgrounds[from] ?? 0
    return true
  })
  return backgrounds
}

const contrast = (a: number, b: number) =>
  Math.max(
    Math.abs((a >> 16) - (b >> 16)),
    Math.abs(((a >> 8) & 255) - ((b >> 8) & 255)),
    Math.abs((a & 255) - (b & 255)),
  )

/** Shades of grey, each as dark as its pixel stands out. A white margin keeps text at the edge from being cut. */
export const of = (picture: Picture, margin: number) => {
  const backgrounds = backgroundsOf(picture)
  const [width, height] = [picture.width + 2 * margin, picture.height + 2 * margin]
  const shades = new Uint8ClampedArray(width * height).fill(255)
  for (let y = 0, from = 0; y < picture.height; y++) {
    for (let x = 0, to = (y + margin) * width + margin; x < picture.width; x++, from++) {
      shades[to++] = 255 - contrast(picture.pixels[from] ?? 0, (backgrounds[from] ?? 0) & white)
    }
  }
  return { width, height, shades }
}

export type Ink = ReturnType<typeof of>
