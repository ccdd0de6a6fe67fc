/** An app may repeat what was typed into it, as in "No results for…". That must reach no log and no history. */
import * as Effect from "effect/Effect"
import * as FiberRef from "effect/FiberRef"
import * as Compare from "../text/Compare.js"
import * as Quote from "../text/Quote.js"

/** A quotation may be cut short, so a text is known by its start. */
const startLength = 6
const mostRemembered = 100

/** The starts of what this fiber has typed, as they look inside a quotation. */
const typed = FiberRef.unsafeMake<ReadonlyArray<string>>([])

const startOf = (text: string) =>
  Quote.slice(Compare.tidy(text.trim().split(Compare.lineEnds, 1)[0] ?? ""), 0, startLength)

export const remember = (text: string) => {
  const start = Quote.quote(startOf(text)).slice(1, -1).toLowerCase()
  return start === "" ? Effect.void : FiberRef.update(typed, (starts) => [...starts.slice(1 - mostRemembered), start])
}

/** Gives a function that blanks each quotation in a line that may hold typed text. */
export const redactor = Effect.map(FiberRef.get(typed), (starts) => (line: string) => {
  const isSecret = (quotation: string) => starts.some((start) => quotation.toLowerCase().includes(start))
  return starts.length === 0
    ? line
    : line.replace(/"(?:[^"\\]|\\.)*"/g, (quoted) => (isSecret(quoted) ? '"…"' : quoted))
})
