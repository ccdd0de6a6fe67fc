/** Reads the PNGs that screenshots come as: 8-bit RGB or RGBA, not interlaced. */
import { promisify } from "node:util"
import { type Bounds, Box, type Picture } from "deskwait/port"

const channelsOf: Readonly<Record<number, number>> = { 2: 3, 6: 4 }

/** Reads a PNG's size and number of channels. Gives undefined for a file that this module can't decode. */
export const header = (png: Buffer) => {
  const isPlain = png.length > 33 && png.toString("latin1", 12, 16) === "IHDR" && png[24] === 8 && png[28] === 0
  const channels = isPlain ? channelsOf[png[25] ?? 0] : undefined
  return channels === undefined ? undefined : { width: png.readUInt32BE(16), height: png.readUInt32BE(20), channels }
}

const compressedPixels = (png: Buffer) => {
  const parts: Array<Buffer> = []
  for (let at = 8; at + 12 <= png.length; at += 12 + png.readUInt32BE(at)) {
    if (png.toString("latin1", at + 4, at + 8) === "IDAT")
      parts.push(png.subarray(at + 8, at + 8 + png.readUInt32BE(at)))
  }
  return Buffer.concat(parts)
}

const paeth = (left: number, above: number, corner: number) => {
  const [a, b, c] = [Math.abs(above - corner), Math.abs(left - corner), Math.abs(left + above - 2 * corner)]
  return a <= b && a <= c ? left : b <= c ? above : corner
}

/**
 * PNG stores each byte as its difference from a prediction made from its neighbours. These are the predictions, by
 * filter type.
 */
const predictors: ReadonlyArray<typeof paeth> = [
  () => 0,
  (left) => left,
  (_, above) => above,
  (left, above) => (left + above) >> 1,
  paeth,
]

export type Header = NonNullable<ReturnType<typeof header>>

/** The pixels in `box`, which must lie within the picture. */
export const decode = async (
  png: Buffer,
  { channels, ...size }: Header,
  box: Bounds = Box.ofSize(size),
): Promise<Picture> => {
  const { inflate } = await import("node:zlib")
  const filtered = await promisify(inflate)(compressedPixels(png), { chunkSize: 2 ** 20 })
  const pixels = new Uint32Array(box.width * box.height)
  // A byte depends only on those above it and to its left, so nothing below or to the right of the box is decoded.
  const needed = (box.x + box.width) * channels
  let above: Uint8Array = new Uint8Array(needed)
  for (let y = 0, to = 0; y < box.y + box.height; y++) {
    const start = y * (1 + size.width * channels)
    const predict = predictors[filtered[start] ?? -1]
    const row = filtered.subarray(start + 1, start + 1 + needed)
    if (predict === undefined || row.length < needed) throw new Error("the picture is damaged")
    for (let at = 0; at < needed; at++) {
      const back = at - channels
      row[at] =
        (row[at] ?? 0) +
        (back < 0 ? predict(0, above[at] ?? 0, 0) : predict(row[back] ?? 0, above[at] ?? 0, above[back] ?? 0))
    }
    above = row
    if (y < box.y) continue
    for (let at = box.x * channels; at < needed; at += channels) {
      pixels[to++] = ((row[at] ?? 0) << 16) | ((row[at + 1] ?? 0) << 8) | (row[at + 2] ?? 0)
    }
  }
  return { width: box.width, height: box.height, pixels }
}
