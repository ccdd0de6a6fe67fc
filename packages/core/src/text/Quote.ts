/** Text as it goes into messages and results: quoted, cut and counted. */
import { lineEnds, tidy } from "./Compare.js"

/** A JSON string that is safe on one line of a terminal. */
export const quote = (text: string, most = Number.POSITIVE_INFINITY) => {
  // The text may be megabytes long, so only its start is cleaned. That is more than `most`, as some may be invisible.
  const start = text.slice(0, 8 * most + 1)
  const visible = start.replace(lineEnds, "\n").replace(/[^\P{Cc}\t\n]|\p{Bidi_Control}/gu, "")
  const isCut = visible.length > most || start.length < text.length
  return isCut ? `${JSON.stringify(slice(visible, 0, most))}…` : JSON.stringify(visible)
}

/** Makes untrusted text safe to put in a message: on one line, with no control character, and cut short. */
export const inert = (text: string, most: number) => {
  const line = tidy(text).replace(/[\p{Cc}\p{Bidi_Control}]/gu, "")
  return line.length > most ? `${slice(line, 0, most)}…` : line
}

/** Slices a text, and drops any half of a surrogate pair that is left at either end. */
export const slice = (text: string, from: number, to: number) =>
  text.slice(from, to).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "")

export const excerptLength = 4_000

/** At most 4,000 characters, around `index`. */
export const excerpt = (text: string, index = 0) => {
  const from = Math.max(0, Math.min(index - excerptLength / 4, text.length - excerptLength))
  return slice(text, from, from + excerptLength)
}

/** As much of the start as fits in `bytes` of UTF-8. */
export const fit = (text: string, bytes: number) =>
  text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read)

export const count = (n: number, noun: string) => `${n} ${noun}${n === 1 ? "" : "s"}`

export const ordinal = (n: number) => n + ((Math.floor(n / 10) % 10 !== 1 && ["st", "nd", "rd"][(n % 10) - 1]) || "th")
