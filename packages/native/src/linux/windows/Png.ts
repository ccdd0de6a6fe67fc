import { promisify } from "node:util"

const signature = Buffer.from([0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a])
const eightBitRgb = [8, 2, 0, 0, 0]

const uint = (value: number) => Buffer.from([value >>> 24, value >>> 16, value >>> 8, value])

/** Each row is a zero, for "not filtered", and then red, green and blue for each pixel. */
const rowsOf = (pixels: Buffer, width: number, isLittleEndian: boolean) => {
  const [red, green, blue] = isLittleEndian ? [2, 1, 0] : [1, 2, 3]
  const rows = new Uint8Array((pixels.length / 4 / width) * (1 + 3 * width))
  for (let from = 0, to = 1; from < pixels.length; to++) {
    for (const end = from + 4 * width; from < end; from += 4) {
      rows[to++] = pixels[from + red] ?? 0
      rows[to++] = pixels[from + green] ?? 0
      rows[to++] = pixels[from + blue] ?? 0
    }
  }
  return rows
}

/** Node's zlib compresses off the main thread, so other waits go on meanwhile. */
export const fromRows = async (rows: Uint8Array, width: number, height: number) => {
  const { crc32, deflate } = await import("node:zlib")
  const chunk = (type: string, data: Uint8Array) => {
    const body = Buffer.concat([Buffer.from(type), data])
    return [uint(data.length), body, uint(crc32(body))]
  }
  const data = await promisify(deflate)(rows, { level: 2, chunkSize: 2 ** 18 })
  return Buffer.concat([
    signature,
    ...chunk("IHDR", Buffer.concat([uint(width), uint(height), Buffer.from(eightBitRgb)])),
    ...chunk("IDAT", data),
    ...chunk("IEND", Buffer.alloc(0)),
  ])
}

/** Encodes X's 32-bit pixels. */
export const encode = (pixels: Buffer, width: number, height: number, isLittleEndian: boolean) =>
  fromRows(rowsOf(pixels, width, isLittleEndian), width, height)
