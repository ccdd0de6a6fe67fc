import { once } from "node:events"
import type { PrivateDesktop } from "../support/linux-apps.js"

export interface Box {
  readonly x: number
  readonly y: number
  readonly width: number
  readonly height: number
}

/** The whole screen in grey, a byte a pixel, as ImageMagick takes it from the X server. */
export class Picture {
  private constructor(
    readonly width: number,
    readonly height: number,
    private readonly pixels: Buffer,
  ) {}

  static async take(desktop: PrivateDesktop) {
    const args = ["-silent", "-window", "root", "-depth", "8", "pgm:-"]
    const child = desktop.spawn("import", args, { stdio: ["ignore", "pipe", "inherit"] })
    const [chunks] = await Promise.all([child.stdout.toArray(), once(child, "close")])
    const file = Buffer.concat(chunks)
    const [header, width, height] = /^P5\s(\d+) (\d+)\s255\s/.exec(file.toString("latin1", 0, 32)) ?? []
    if (!header) throw new Error("ImageMagick's import gave no picture of the screen")
    return new Picture(Number(width), Number(height), file.subarray(header.length))
  }

  private rows({ x, y, width, height }: Box) {
    return Array.from({ length: height }, (_, row) => {
      const start = (y + row) * this.width + x
      return this.pixels.subarray(start, start + width)
    })
  }

  /** The smallest box around all that is not the bare desktop, which is black. Undefined while nothing is drawn. */
  drawnArea(): Box | undefined {
    const rows = this.rows({ x: 0, y: 0, width: this.width, height: this.height })
    const spans = rows.flatMap((row, y) => {
      const left = row.findIndex(Boolean)
      return left < 0 ? [] : [{ y, left, right: row.findLastIndex(Boolean) }]
    })
    if (spans.length === 0) return undefined
    const [x, y] = [Math.min(...spans.map(({ left }) => left)), Math.min(...spans.map(({ y }) => y))]
    const [right, bottom] = [Math.max(...spans.map(({ right }) => right)), Math.max(...spans.map(({ y }) => y))]
    return { x, y, width: right - x + 1, height: bottom - y + 1 }
  }

  /** Part of the picture, as a PGM file. */
  cut(box: Box) {
    return Buffer.concat([Buffer.from(`P5\n${box.width} ${box.height}\n255\n`), ...this.rows(box)])
  }

  isSameAt(box: Box, other: Picture) {
    return this.cut(box).equals(other.cut(box))
  }

  /** Whether the two differ by no more than a caret's blink. */
  isLike(other: Picture) {
    const caretPixels = 200
    let differing = 0
    for (let index = 0; index < this.pixels.length; index++) if (this.pixels[index] !== other.pixels[index]) differing++
    return differing <= caretPixels
  }
}
