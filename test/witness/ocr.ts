import { execFile } from "node:child_process"
import { createHash } from "node:crypto"
import { existsSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { promisify } from "node:util"
import { folder } from "./folders.js"
import type { Box, Picture } from "./Picture.js"

export interface Word {
  readonly text: string
  /** Tesseract's, from 0 to 100. */
  readonly confidence: number
  /** On the screen. */
  readonly box: Box
}

const enlargement = 2.5
const leastConfidence = 93
const leastLetters = 4

export const dictionary = new Set(readFileSync("/usr/share/dict/american-english", "utf8").split("\n"))

export const pipeThrough = async (input: Buffer, program: string, ...args: Array<string>) => {
  // Tesseract's threads cost more than they save, and starve the app that is being watched.
  const env = { ...process.env, OMP_THREAD_LIMIT: "1" }
  const running = promisify(execFile)(program, args, { env, encoding: "buffer", maxBuffer: 2 ** 26 })
  running.child.stdin?.end(input)
  return (await running).stdout
}

/** Tesseract's table of what it read. It is the slowest step, so the table is kept under the picture's hash. */
const recognize = async (picture: Buffer) => {
  const kept = join(folder("ocr"), `${createHash("sha256").update(picture).digest("hex")}.tsv`)
  if (!existsSync(kept)) {
    const enlarged = await pipeThrough(picture, "convert", "pgm:-", "-resize", `${enlargement * 100}%`, "pgm:-")
    writeFileSync(kept, await pipeThrough(enlarged, "tesseract", "-", "-", "--psm", "11", "tsv"))
  }
  return readFileSync(kept, "utf8")
}

/** All that Tesseract takes for a word, without the punctuation around it. */
export const wordsIn = async (picture: Picture): Promise<ReadonlyArray<Word>> => {
  const area = picture.drawnArea()
  if (!area) return []
  const [, ...lines] = (await recognize(picture.cut(area))).split("\n")
  return lines.flatMap((line) => {
    const cells = line.split("\t")
    const text = cells[11]?.replace(/^[^\p{L}\d]+|[^\p{L}\d]+$/gu, "")
    const [x, y, width, height] = cells.slice(6, 10).map((cell) => Math.floor(Number(cell) / enlargement))
    return text ? [{ text, confidence: Number(cells[10]), box: { x: area.x + x, y: area.y + y, width, height } }] : []
  })
}

export const isLegible = ({ text, confidence }: Word) =>
  confidence >= leastConfidence &&
  text.length >= leastLetters &&
  /^[a-z]+$/i.test(text) &&
  (dictionary.has(text) || dictionary.has(text.toLowerCase()))
