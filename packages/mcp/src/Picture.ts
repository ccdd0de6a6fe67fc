/** Shrinks a picture to a size that models take as it is. */
import type { DecodedPng } from "fast-png"

const longestSide = 1_568

/** Each new pixel is the mean of the old ones that it covers, weighted by how much, which keeps small text legible. */
const averaged = ({ channels, data, depth, height, width }: DecodedPng, to: { width: number; height: number }) => {
  const spans = (from: number, count: number) =>
    Array.from({ length: count }, (_, index) => {
      const [start, end] = [(index * from) / count, ((index + 1) * from) / count]
      const first = Math.floor(start)
      const weightOf = (_: unknown, step: number) =>
        (Math.min(end, first + step + 1) - Math.max(start, first + step)) / (end - start)
      return { first, weights: Array.from({ length: Math.ceil(end) - first }, weightOf) }
    })
  const columns = spans(width, to.width)
  const toByte = 255 / (2 ** depth - 1)
  const pixels = new Uint8ClampedArray(to.width * to.height * channels)
  const line = new Float32Array(width * channels)
  let at = 0
  for (const row of spans(height, to.height)) {
    line.fill(0)
    row.weights.forEach((weight, step) => {
      const start = (row.first + step) * line.length
      for (let index = 0; index < line.length; index++)
        line[index] = (line[index] ?? 0) + weight * (data[start + index] ?? 0)
    })
    for (const { first, weights } of columns) {
      for (let channel = 0; channel < channels; channel++) {
        let sum = 0
        for (let step = 0; step < weights.length; step++)
          sum += (weights[step] ?? 0) * (line[(first + step) * channels + channel] ?? 0)
        pixels[at++] = sum * toByte
      }
    }
  }
  return { ...to, channels, data: pixels }
}

/** `scale` is the new size over the old. */
export const fitted = async (png: Uint8Array) => {
  // The size is at a fixed place in a PNG's header, so a picture that fits is never decoded.
  const header = new DataView(png.buffer, png.byteOffset, png.byteLength)
  const [width, height] = [header.getUint32(16), header.getUint32(20)]
  const scale = longestSide / Math.max(width, height)
  if (scale >= 1) return { png, scale: 1 }
  const { decode, encode } = await import("fast-png")
  const scaled = (length: number) => Math.max(1, Math.round(length * scale))
  const small = averaged(decode(png), { width: scaled(width), height: scaled(height) })
  return { png: encode(small), scale: Number(scale.toFixed(4)) }
}
