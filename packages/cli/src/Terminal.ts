import * as Effect from "effect/Effect"

const controls = /[^\P{Cc}\t\n]|[\p{Bidi_Control}\u2028\u2029]/gu

/** Removes from a text whatever could move the cursor, change colours or reorder a line. Line breaks and tabs stay. */
export const inert = (text: string) => text.replace(/\r\n?|[\u2028\u2029]/g, "\n").replace(controls, "")

export const oneLine = (text: string) => inert(text).replace(/[\t\n]+/g, " ")

/** `JSON.stringify` leaves C1 controls and direction marks raw. Escaping them loses nothing. */
export const json = (value: unknown, indent = 0) =>
  JSON.stringify(value, null, indent).replace(controls, (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`)

export const duration = (ms: number) => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`)

/** Rows of cells as aligned lines. */
export const columns = (rows: ReadonlyArray<ReadonlyArray<string>>) => {
  const cells = rows.map((row) => row.map(oneLine))
  const widths = cells[0]?.map((_, index) => cells.reduce((most, row) => Math.max(most, row[index]?.length ?? 0), 0))
  return cells.map((row) =>
    row
      .map((cell, index) => cell.padEnd(widths?.[index] ?? 0))
      .join("  ")
      .trimEnd(),
  )
}

export const isInteractive = (stream: NodeJS.WriteStream) => stream.isTTY === true && process.env.TERM !== "dumb"

/** Breaks a sentence between words to fit a terminal, less `margin` columns. A pipe gets it on one line. */
export const wrap = (text: string, margin: number): ReadonlyArray<string> => {
  const width = isInteractive(process.stdout) ? process.stdout.columns - margin : 0
  return width < 20 ? [text] : (text.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S+`, "g")) ?? [])
}

const colours = { green: 32, red: 31, yellow: 33, dim: 2 }

/** Colours a text for stdout, if that is a terminal and NO_COLOR is not set. */
export const paint = (colour: keyof typeof colours, text: string) =>
  isInteractive(process.stdout) && !process.env.NO_COLOR ? `\x1b[${colours[colour]}m${text}\x1b[0m` : text

export const marks = {
  yes: () => paint("green", "✓"),
  no: () => paint("red", "✗"),
  unknown: () => paint("yellow", "?"),
}

let hasReaderLeft = false

/** False once a write has shown that nobody reads stdout any more. */
export const hasReader = () => !hasReaderLeft

/**
 * Writes to a stream. It is not a failure when the reader of stdout has gone, as with `| head`. Any other error on
 * stdout, such as a full disk, is a defect.
 */
const write = (stream: NodeJS.WriteStream, text: string) =>
  Effect.async<void>((resume) => {
    if (stream.listenerCount("error") === 0) stream.on("error", () => {})
    stream.write(text, (error?: NodeJS.ErrnoException | null) => {
      if (error && stream === process.stdout) hasReaderLeft = true
      const isLost = error && stream === process.stdout && !["EPIPE", "ERR_STREAM_DESTROYED"].includes(error.code ?? "")
      resume(isLost ? Effect.die(error) : Effect.void)
    })
  })

const printer = (stream: () => NodeJS.WriteStream) => (lines: ReadonlyArray<string>) =>
  lines.length === 0 ? Effect.void : Effect.suspend(() => write(stream(), `${lines.join("\n")}\n`))

export const print = printer(() => process.stdout)
export const printError = printer(() => process.stderr)
