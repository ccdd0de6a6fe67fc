/**
 * Turns a picture into what Tesseract is trained on: dark print on white. Converting to grey is not enough, because
 * Tesseract uses one threshold for the whole picture, and would lose red text on black, or a dark side bar beside a
 * light page. So each pixel is compared with the background nearest to it.
 */
import type { Picture } from "deskwait/port"

const white = 0xff_ffff

/** A connected area of one colour. */
interface Patch {
  readonly width: number
  readonly height: number
  /** The share of its bounding box that the patch fills. */
  readonly fill: number
}

/**
 * Whether a patch is a background, such as a pane, a button or a highlight. The limits are meant to exclude letters,
 * even large ones.
 */
const isBackground = ({ fill, height, width }: Patch) =>
  width >= 24 && (fill >= 0.85 || (width >= 2 * height && fill >= 0.55) || height >= 200 || width >= 400)

/**
 * A flood fill. It visits the pixels in `queue` from `start` up to `end`, and appends each neighbour that `admits`
 * accepts, to be visited in turn. Gives the new end of the queue.
 */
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
  // The first `gathered` entries of the queue are the background pixels found so far. Each new patch is filled in after
  // them, and is overwritten by the next unless it is a background too.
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

/**
 * Makes a grey picture in which a pixel is darker the more it differs from its background. A white margin keeps text at
 * the edge from being cut.
 */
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
