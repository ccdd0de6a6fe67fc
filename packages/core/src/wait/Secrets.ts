/** Keeps typed text out of logs and histories. An app may repeat what was typed into it, as in "No results for…". */
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Predicate from "effect/Predicate"
import { perDesktop } from "../desktop/PerDesktop.js"
import { Desktop } from "../port/index.js"
import * as Compare from "../text/Compare.js"
import * as Quote from "../text/Quote.js"

/** A quotation may be cut short, so typed text is recognized by this many of its first characters. */
const startLength = 6
const mostRemembered = 100

/**
 * The start of each typed text, in the form that it has inside a quotation. The list belongs to the desktop, because
 * the call that types and the call that waits are often different ones.
 */
const typedOn = perDesktop((): Array<string> => [])

/** The current desktop's list. It is empty if there is no desktop, which a caller's own conditions do not need. */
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
