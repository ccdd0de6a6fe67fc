import { promisify } from "node:util"
import type { Picture } from "deskwait/port"

const signature = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a])
const eightBitRgb = [8, 2, 0, 0, 0]

const uint = (value: number) => Buffer.from([value >>> 24, value >>> 16, value >>> 8, value])

/** Each row is a zero, for "not filtered", and then red, green and blue for each pixel. */
const rowsOf = ({ height, pixels, width }: Picture) => {
  const rows = new Uint8Array(height * (1 + 3 * width))
  for (let from = 0, to = 1; from < pixels.length; to++) {
    for (const end = from + width; from < end; from++) {
      const colour = pixels[from] ?? 0
      rows[to++] = colour >> 16
      rows[to++] = colour >> 8
      rows[to++] = colour
    }
  }
  return rows
}

/** Node's zlib compresses off the main thread, so other waits go on meanwhile. */
export const encode = async (picture: Picture) => {
  const { crc32, deflate } = await import("node:zlib")
  const chunk = (type: string, data: Uint8Array) => {
    const body = Buffer.concat([Buffer.from(type), data])
    return [uint(data.length), body, uint(crc32(body))]
  }
  const data = await promisify(deflate)(rowsOf(picture), { level: 2, chunkSize: 2 ** 18 })
  return Buffer.concat([
    signature,
    ...chunk("IHDR", Buffer.concat([uint(picture.width), uint(picture.height), Buffer.from(eightBitRgb)])),
    ...chunk("IDAT", data),
    ...chunk("IEND", Buffer.alloc(0)),
  ])
}
