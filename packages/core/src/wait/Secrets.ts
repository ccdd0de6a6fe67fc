/** An app may repeat what was typed into it, as in "No results for…". That must reach no log and no history. */
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Predicate from "effect/Predicate"
import { perDesktop } from "../desktop/PerDesktop.js"
import { Desktop } from "../port/index.js"
import * as Compare from "../text/Compare.js"
import * as Quote from "../text/Quote.js"

/** A quotation may be cut short, so a text is known by its start. */
const startLength = 6
const mostRemembered = 100

/** The starts of what was typed, as they look inside a quotation. One call types and another waits, so they are shared. */
const typedOn = perDesktop((): Array<string> => [])

/** A wait on conditions of the caller's own may have no desktop. */
const typed = Effect.map(Effect.serviceOption(Desktop), (desktop) =>
  Option.match(
    Option.filter(desktop, (given): boolean => Predicate.isObject(given)),
    { onNone: (): Array<string> => [], onSome: typedOn },
  ),
)

const startOf = (text: string) =>
  Quote.slice(Compare.tidy(text.trim().split(Compare.lineEnds, 1)[0] ?? ""), 0, startLength)

export const remember = (text: string) => {
  const start = Quote.quote(startOf(text)).slice(1, -1).toLowerCase()
  return Effect.map(typed, (starts) => {
    if (start !== "" && !starts.includes(start) && starts.push(start) > mostRemembered) starts.shift()
  })
}

/** Gives a function that blanks each quotation in a line that may hold typed text. */
export const redactor = Effect.map(typed, (starts) => (line: string) => {
  const isSecret = (quotation: string) => starts.some((start) => quotation.toLowerCase().includes(start))
  return starts.length === 0
    ? line
    : line.replace(/"(?:[^"\\]|\\.)*"/g, (quoted) => (isSecret(quoted) ? '"…"' : quoted))
})
