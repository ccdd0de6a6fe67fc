/**
 * Tells a change of a picture from a blinking caret. Shape alone can't: a progress bar's next column, or the segment
 * that turns an 8 into a 9, looks just like one. So a difference in a caret's shape is in doubt, until it either goes
 * back, which makes it a caret, or stays for longer than any blink lasts.
 */
import * as Arr from "effect/Array"
import { type Bounds, Box, type WindowPicture } from "../port/index.js"
import * as Pictures from "./Pictures.js"

export type Comparison =
  | { readonly _tag: "Same" }
  /** `at` is when the picture was first seen as it is now. */
  | { readonly _tag: "Changed" | "InDoubt"; readonly box: Bounds; readonly at: number }

/** GTK's caret, the slowest, stays on for 800 ms. */
const longestBlinkMs = 1_500
/** A camera that is about as slow as a blink can catch the same phase several times in a row. */
const leastPictures = 8

const tallestCaret = 160

/**
 * Whether a difference has the shape of a bar or underline caret. A bar need only fill half of its box, because it
 * often lies over a letter's edge that already has its colour.
 */
const isLine = ({ box: { height, width }, count }: Pictures.Difference, scale: number) => {
  const isBar = height >= 6 && height <= tallestCaret && width <= Math.max(3 * scale, height / 8)
  const isUnderline = height <= 3 * scale && width >= 4 && width <= 24 * scale
  return (isBar && count >= 0.5 * width * height) || (isUnderline && count >= 0.75 * width * height)
}

/** Whether a difference has the shape of a terminal's filled or outlined cursor, which no glyph or spinner has. */
const isCell = ({ box: { height, width }, count }: Pictures.Difference, scale: number) => {
  const isFilled = count >= 0.7 * width * height
  const isOutlined = count === 2 * (width + height) - 4
  return height >= 1.4 * width && height <= 3.5 * width && height <= 64 * scale && (isFilled || isOutlined)
}

/** A difference with a caret's shape, which has neither blinked back nor stayed long enough to be a change. */
interface Suspect {
  readonly first: { readonly box: Bounds; readonly at: number }
  readonly difference: Pictures.Difference
  readonly at: number
  readonly pictures: number
}

const edgesOf = ({ x, y, width, height }: Bounds) => [x, y, x + width, y + height]

/** Whether two boxes are the same to within a pixel. A caret's smoothed edge may not show while the caret is faint. */
const coincide = (a: Bounds, b: Bounds) =>
  Arr.zipWith(edgesOf(a), edgesOf(b), (p, q) => p - q).every((d) => Math.abs(d) <= 1)

const same: Comparison = { _tag: "Same" }

/** Compares later pictures, in the order in which they were taken, with this one. */
export const of = (baseline: WindowPicture) => {
  let caret: Pictures.Difference | undefined
  let suspect: Suspect | undefined

  const blinked = () => {
    caret = suspect?.difference ?? caret
    suspect = undefined
    return same
  }

  return (picture: WindowPicture, now: number): Comparison => {
    const changed = (box: Bounds, at = now): Comparison => ({ _tag: "Changed", box, at })
    if (picture.width !== baseline.width || picture.height !== baseline.height) return changed(Box.ofSize(picture))
    const difference = Pictures.difference(baseline, picture)
    // The suspect has blinked back only if nothing is hidden. Otherwise it may just have been covered.
    if (difference === undefined) return picture.hidden.length === 0 ? blinked() : same

    const { box, distance } = difference
    const mayFade = isLine(difference, picture.scale)
    if (!mayFade && !isCell(difference, picture.scale)) return changed(box)
    if (caret && coincide(caret.box, box) && (mayFade || distance === caret.distance)) return same

    const before = suspect ?? { first: { box, at: now }, difference, at: now, pictures: 0 }
    if (!coincide(before.first.box, box)) return changed(box)
    // A line that has grown fainter is a caret that is fading out.
    if (mayFade && distance < before.difference.distance) return blinked()
    const at = distance === before.difference.distance ? before.at : now
    suspect = { difference, first: before.first, at, pictures: before.pictures + 1 }
    const hasStayed = now - suspect.first.at >= longestBlinkMs && suspect.pictures >= leastPictures
    return hasStayed ? changed(box, at) : { _tag: "InDoubt", box, at }
  }
}

export type Baseline = ReturnType<typeof of>
