/**
 * Enlarges a picture for Tesseract, which expects scanned print, with far more pixels to a letter than a screen has.
 */
import type { Ink } from "./Ink.js"

/**
 * Stretches each row to `length` by linear interpolation, and writes it as a column. Doing this twice enlarges a
 * picture in both directions and turns it upright again.
 */
const stretchAndTurn = ({ height, shades, width }: Ink, length: number): Ink => {
  const turned = new Uint8ClampedArray(length * height)
  for (let x = 0, to = 0; x < length; x++) {
    const from = Math.max(0, ((x + 0.5) * width) / length - 0.5)
    const [left, share] = [Math.floor(from), from % 1]
    const right = Math.min(width - 1, left + 1)
    for (let row = 0; row < shades.length; row += width) {
      turned[to++] = (1 - share) * (shades[row + left] ?? 0) + share * (shades[row + right] ?? 0)
    }
  }
  return { width: height, height: length, shades: turned }
}

/** Encodes a picture as a PGM file, `factor` times as wide and as high. */
export const asPgm = (ink: Ink, factor: number) => {
  const [width, height] = [Math.round(ink.width * factor), Math.round(ink.height * factor)]
  const { shades } = stretchAndTurn(stretchAndTurn(ink, width), height)
  return Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), new Uint8Array(shades.buffer)])
}
