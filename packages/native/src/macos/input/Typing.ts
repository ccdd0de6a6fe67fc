/**
 * Puts text into an app. Real keys are preferred, because a value that is set through Accessibility reads back even if
 * the app never takes it.
 */
import type { Action, Chord, Element, Outcome } from "deskwait/port"
import * as Effect from "effect/Effect"
import * as Failures from "./Failures.js"
import { comesTrue, firstOf, type Hand } from "./Hand.js"
import * as Keys from "./Keys.js"

const selectAll: Chord = { modifiers: ["primary"], key: { character: "a" } }
const erase: Chord = { modifiers: [], key: { name: "backspace" } }

const singleLine = ["AXTextField", "AXSecureTextField", "AXComboBox"]

/**
 * Whether the text can be typed with real keys. A line break would submit a form, and a tab would leave the field.
 * AppKit's text views correct spelling and quotes during typing, so they would end up with a different text.
 */
const suitsKeys = ({ nativeRole }: Element, text: string, isInWeb: boolean) =>
  !/\p{Cc}/u.test(text) && (singleLine.includes(nativeRole) || (isInWeb && nativeRole === "AXTextArea"))

const write = (hand: Hand, { ref, role }: Element, text: string) => {
  const isNumeric = (role === "slider" || role === "spin_button") && text.trim() !== "" && Number.isFinite(Number(text))
  const writing = hand.write(ref, "AXValue", isNumeric ? { number: Number(text) } : { text })
  const unconfirmed = "its value was set without keys, and an app can show such a value and never take it"
  return Effect.as(firstOf([writing], Failures.notSent("the element is read-only")), {
    unconfirmed,
    mayBeUnheard: true,
  })
}

/** A password can't be read back, so this reports the field's length for core to compare with what was typed. */
const hiddenLengthOf = (hand: Hand, { ref }: Element, text: string): Effect.Effect<Outcome> => {
  const count = Effect.map(hand.describe(ref, "AXNumberOfCharacters"), ({ values }) => values.AXNumberOfCharacters)
  return comesTrue(Effect.map(count, (units) => units === undefined || units === text.length)).pipe(
    Effect.andThen(count),
    // Accessibility counts UTF-16 units.
    Effect.map((units) =>
      typeof units === "number" ? { hiddenLength: units === text.length ? [...text].length : units } : {},
    ),
    Effect.orElseSucceed(() => ({})),
  )
}

export const type = (hand: Hand, { element, text }: Action<"Type">) =>
  Effect.gen(function* () {
    const { isInWeb, isReadOnly } = yield* hand.describe(element.ref)
    if (isReadOnly) return yield* Failures.notSent("the element is read-only")
    const canType =
      suitsKeys(element, text, isInWeb) &&
      (yield* Keys.hasTimeFor(hand, text)) &&
      (yield* hand.tryForward) &&
      (yield* Keys.focus(hand, element.ref))
    if (!canType) return yield* write(hand, element, text)
    const presses = yield* Keys.compose(hand, [selectAll, text || erase])
    const outcome = yield* Keys.send(hand, presses, element.ref, { mustStay: true })
    return element.role === "password_field" ? { ...outcome, ...(yield* hiddenLengthOf(hand, element, text)) } : outcome
  })

export const focus = (hand: Hand, element: Element | undefined) =>
  Effect.gen(function* () {
    yield* hand.forward
    if (element === undefined || (yield* Keys.focus(hand, element.ref))) return {}
    return yield* Failures.failed("The window came forward, but the element did not take the focus. Click it instead.")
  })

export const key = (hand: Hand, { chords, element, text }: Action<"Key">) =>
  Effect.gen(function* () {
    if (!(yield* Keys.hasTimeFor(hand, text))) {
      return yield* Failures.notSent("the text is too long to type in the time that is left; send it in parts")
    }
    const presses = yield* Keys.compose(hand, [text, ...chords])
    yield* focus(hand, element)
    return yield* Keys.send(hand, presses, element?.ref)
  })
