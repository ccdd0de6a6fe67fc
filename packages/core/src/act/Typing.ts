/** Replaces a value, and judges what the field then holds. */
import * as Effect from "effect/Effect"
import type * as Search from "../locate/Search.js"
import * as Elements from "../match/Elements.js"
import * as Fingerprint from "../match/Fingerprint.js"
import { type Desktop, DesktopError, type Element, type Outcome } from "../port/index.js"
import * as Compare from "../text/Compare.js"
import * as Quote from "../text/Quote.js"
import * as Secrets from "../wait/Secrets.js"
import * as ReadBack from "./ReadBack.js"
import { failed } from "./Refusal.js"
import type { Reached } from "./Subject.js"
import * as Turn from "./Turn.js"

const isBullets = (value: string) => /^([•●∙∗*·⚫])\1*$/u.test(value)

/** Toolkits differ on whether a character above U+FFFF, such as an emoji, counts as one or as two. */
const hasLength = (text: string, length: number) => [text.length, [...text].length].includes(length)

/** A field of one line drops a final line break, and some editors keep one of their own. */
const comparable = (text: string) => Compare.plain(text).replace(/\n$/, "")

const lettersAndDigits = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{M}\p{N}]/gu, "")

/** A spin button may show its number with a unit, as in "700 px" or "$ 1.50". A sign or a bracket is no unit. */
const withoutUnit = (value: string) => /^[^\d.,(−-]*(-?\d+(?:\.\d+)?)\D*$/.exec(value)?.[1] ?? value

const isSameNumber = ({ role }: Element, value: string, text: string) =>
  (role === "slider" || role === "spin_button") &&
  value.trim() !== "" &&
  text.trim() !== "" &&
  Number(withoutUnit(value)) === Number(text)

/**
 * Whether the value is the text with an input mask's separators put in, as in "(555) 010-9999". A point or a comma does
 * not count as one, nor does a sign, since "15.00" and "-1500" are not "1500".
 */
const isMasked = (value: string, text: string) => {
  const wanted = [...text]
  let at = 0
  for (const [index, character] of [...value].entries()) {
    if (character === wanted[at]) at++
    else if (!/[ ()/:-]/.test(character) || (index === 0 && character === "-")) return false
  }
  return at === wanted.length && at > 0
}

const holds = (element: Element, text: string) => {
  const { value } = element
  if (value === undefined || Elements.gapsHiding(element, ["value"]).length > 0) return false
  const [actual, wanted] = [comparable(value), comparable(text)]
  return (
    actual === wanted ||
    actual === Compare.plain(text) ||
    isSameNumber(element, value, text) ||
    isMasked(actual, wanted) ||
    (isBullets(value) && hasLength(text, [...value].length))
  )
}

/** A clause that says what is in the field. Undefined if the field hides its text, or was not read. */
const holding = (element: Element | undefined) => {
  const value = element && Elements.readableValue(element)
  if (value === undefined || isBullets(value)) return undefined
  return value === "" ? "is now empty" : `now holds ${Quote.quote(value, 200)}`
}

const notTaken = (element: Element, what: string) =>
  failed(`The text was sent to ${Fingerprint.name(element)}, but it ${what}. The app may have changed or refused it.`)

const judgeHidden = (element: Element, text: string, { hiddenLength, unconfirmed }: Outcome) => {
  if (hiddenLength === undefined)
    return Effect.succeed({ unconfirmed: unconfirmed ?? "it hides its text, and does not say how long that is" })
  return hasLength(text, hiddenLength)
    ? Effect.succeed({})
    : notTaken(element, `holds ${hiddenLength < text.length ? "fewer" : "more"} characters than were typed`)
}

const judge = (at: Reached, text: string, outcome: Outcome) =>
  Effect.gen(function* () {
    if (outcome.isVerified) return { after: yield* ReadBack.glance(at), unconfirmed: outcome.unconfirmed }
    if (at.element.role === "password_field" || outcome.hiddenLength !== undefined)
      return yield* judgeHidden(at.element, text, outcome)

    // A field may show that it hides its text only once it holds some.
    const reading = yield* ReadBack.until(at, (now) => now.role === "password_field" || holds(now, text))
    const after = reading.element
    if (after?.role === "password_field") return { after, ...(yield* judgeHidden(after, text, outcome)) }
    if (reading.isAsHoped) return ReadBack.seen(after, outcome)
    if (ReadBack.hasGone(reading)) return { unconfirmed: "it went before it could be read back" }

    const [gap] = after ? Elements.gapsHiding(after, ["value"]) : reading.gaps
    if (after?.value === undefined || gap !== undefined)
      return { after, unconfirmed: `it could not be read back: ${gap?.detail ?? "it publishes no value"}` }
    const held = holding(after) ?? "holds another number of characters than were typed"
    const core = lettersAndDigits(text)
    return core !== "" && core === lettersAndDigits(after.value)
      ? { after, unconfirmed: `the app put it in another form: it ${held}` }
      : yield* notTaken(at.element, held)
  })

const keepsKeys = ({ role }: Element) => role === "text_field" || role === "text_area"

/**
 * Checks that text which was sent as keys is in its field. Every key may arrive and yet be lost, as when the app
 * selects the field's text midway. Enter and Tab may rightly empty the field, so a text that has either is not checked.
 */
export const confirmKeys = (
  at: Search.Located,
  text: string,
  outcome: Outcome,
): Effect.Effect<ReadBack.Done, DesktopError, Desktop> => {
  if (!keepsKeys(at.element) || /[\n\t]/.test(text) || outcome.unconfirmed !== undefined) return Effect.succeed(outcome)
  const isUnreadable = (now: Element) =>
    now.value === undefined || !keepsKeys(now) || isBullets(now.value) || Elements.gapsHiding(now, ["value"]).length > 0
  const holdsText = ({ value = "" }: Element) => Compare.plain(value).includes(Compare.plain(text))
  return Effect.map(
    ReadBack.until(at, (now) => isUnreadable(now) || holdsText(now)),
    (reading) => {
      const { element: after, gaps, isAsHoped } = reading
      // A field may well go once it is full, as one for a code does.
      if (isAsHoped || ReadBack.hasGone(reading)) return { after }
      if (after === undefined) return { unconfirmed: `it could not be read back: ${gaps[0]?.detail}` }
      return { after, unconfirmed: `the field does not hold the text as it was sent: it ${holding(after)}` }
    },
  )
}

/** Typing that fails halfway leaves the field changed, so every failure says what is in it. */
export const type = (at: Reached, text: string) =>
  Effect.gen(function* () {
    const { element, recheck, window } = at
    yield* Secrets.remember(text)
    const outcome = yield* Effect.catchAll(Turn.send({ _tag: "Type", window, element, text }, recheck), (error) =>
      Effect.flatMap(ReadBack.glance(at), (now) => {
        const held = holding(now)
        return held ? new DesktopError({ reason: error.reason, message: `${error.message} The field ${held}.` }) : error
      }),
    )
    const done: ReadBack.Done = yield* judge(at, text, outcome)
    return done
  })
