/** Prepares a picture for Tesseract, which is trained on print: dark on light, and far larger than a screen's text. */
import type { Picture } from "deskwait/port"

/** Red, green and blue by how bright they look, in 256ths. */
const brightness = (colour: number) => (77 * (colour >> 16) + 150 * ((colour >> 8) & 255) + 29 * (colour & 255)) >> 8

const greyOf = ({ pixels }: Picture) => {
  const grey = new Uint8Array(pixels.length)
  let sum = 0
  for (let at = 0; at < pixels.length; at++) {
    grey[at] = brightness(pixels[at] ?? 0)
    sum += grey[at] ?? 0
  }
  return sum < 128 * grey.length ? grey.map((level) => 255 - level) : grey
}

/** Stretches each row to `length` by cubic interpolation, and writes it as a column, so that twice enlarges both ways. */
const stretchAndTurn = (grey: Uint8Array | Uint8ClampedArray, width: number, length: number) => {
  const height = grey.length / width
  const turned = new Uint8ClampedArray(length * height)
  const clamp = (x: number) => Math.min(width - 1, Math.max(0, x))
  for (let to = 0, at = 0; to < length; to++) {
    const from = ((to + 0.5) * width) / length - 0.5
    const x = Math.floor(from)
    const t = from - x
    const [x0, x1, x2, x3] = [clamp(x - 1), clamp(x), clamp(x + 1), clamp(x + 2)]
    // The weights of a Catmull-Rom spline.
    const w0 = (t * (t * (2 - t) - 1)) / 2
    const w1 = (t * t * (3 * t - 5) + 2) / 2
    const w2 = (t * (t * (4 - 3 * t) + 1)) / 2
    const w3 = (t * t * (t - 1)) / 2
    for (let row = 0; row < grey.length; row += width) {
      turned[at++] =
        w0 * (grey[row + x0] ?? 0) +
        w1 * (grey[row + x1] ?? 0) +
        w2 * (grey[row + x2] ?? 0) +
        w3 * (grey[row + x3] ?? 0)
    }
  }
  return turned
}

/** A grey PGM file, `factor` times as wide and as high. */
export const asPgm = (picture: Picture, factor: number) => {
  const [width, height] = [Math.round(picture.width * factor), Math.round(picture.height * factor)]
  const enlarged = stretchAndTurn(stretchAndTurn(greyOf(picture), picture.width, width), picture.height, height)
  return Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), new Uint8Array(enlarged.buffer)])
}
