/** Date and time fields. Each is a row of parts that take keys one by one, in the order of the user's language. */
import type { Outcome } from "deskwait/port"
import { Accessible, Value } from "../../../atspi/Protocol.js"
import { type Attempt, failure, orFail, refusal } from "../../../input/Attempt.js"
import * as Deliver from "../../../input/Deliver.js"
import * as Keyboard from "../../../input/Keyboard.js"
import * as Nearby from "../../../input/Nearby.js"
import type { Node } from "../../../node/Node.js"
import * as DateText from "./DateText.js"

interface Field {
  readonly field: Node
  readonly parts: ReadonlyArray<Node>
}

/**
 * A date or time field with its parts, or undefined for an ordinary field. The parts are spin buttons, except that
 * Firefox makes AM/PM a text field.
 */
export const fieldOf = async (field: Node, attempt: Attempt): Promise<Field | undefined> => {
  const isPart = ({ role }: Node) => role === "spin_button" || role === "text_field"
  const parts = field.role === "text_field" ? await Nearby.find(field, attempt, isPart) : []
  return parts.some(({ role }) => role === "spin_button") ? { field, parts } : undefined
}

/**
 * A part's greatest value, if the engine states it, which only Chromium does. An AM/PM text field counts as going up to
 * 2.
 */
const statedHighest = async (part: Node, { calls }: Attempt) => {
  const most = part.role === "spin_button" ? await calls.ask(part.at, Value.maximum) : 2
  return most !== undefined && most > 0 && most < 1e6 ? most : undefined
}

const numberIn = async (part: Node, attempt: Attempt) => {
  const { calls } = attempt
  if (await statedHighest(part, attempt)) return calls.ask(part.at, Value.current)
  return Number.parseInt((await calls.ask(part.at, Accessible.attributes))?.get("valuetext") ?? "", 10)
}

/**
 * A part's greatest value. Where the engine does not state it, the part is emptied and then sent to that value by the
 * key `toEnd`, which is End in Firefox and Down in WebKit.
 */
const highestOf = async (part: Node, attempt: Attempt, toEnd: string) => {
  const stated = await statedHighest(part, attempt)
  if (stated !== undefined) return stated
  const keys = await Keyboard.on(part, attempt)
  const comesTo = (isFilled: boolean) =>
    attempt.calls.until(async () => Boolean(await numberIn(part, attempt)) === isFilled, Deliver.effectWithinMs / 2)
  await keys.press("backspace")
  await comesTo(false)
  await keys.press(toEnd)
  // In Firefox a year has no greatest value, so the part stays empty.
  return (await comesTo(true)) ? ((await numberIn(part, attempt)) ?? Number.NaN) : Number.POSITIVE_INFINITY
}

const forms = "2026-12-31, 14:30 or 2026-12-31T14:30, with each part that the field has"

const hasTime = async (field: Node, attempt: Attempt) => {
  const kind = (await attempt.calls.ask(field.at, Accessible.attributes))?.get("text-input-type")
  return kind?.includes("time") ?? (await Nearby.read("value", field, attempt))?.includes(":") === true
}

/**
 * Whether the text has an entry for each part of the field. It may leave out the seconds, and needs no AM or PM, since
 * its time is in 24 hours.
 */
const fits = async (moment: DateText.Moment, { field, parts }: Field, attempt: Attempt) => {
  const stated = await Promise.all(parts.map((part) => statedHighest(part, attempt)))
  const spare = stated.filter((most) => most !== 2).length - Object.values(moment).filter(Number.isFinite).length
  const isTimed = Number.isFinite(moment.minute)
  const mayLack = isTimed && Number.isNaN(moment.second) ? 1 : 0
  return isTimed === (await hasTime(field, attempt)) && spare >= 0 && spare <= mayLack
}

const entriesFor = async (text: string, dated: Field, attempt: Attempt, toEnd: string) => {
  const { parts } = dated
  const moment = DateText.parseIso(text)
  if (moment === undefined) {
    const written = DateText.asWritten(text)
    if (written.length === parts.length) return written
    throw refusal(attempt, `the field takes a date or a time as it shows one, or in the form ${forms}`)
  }
  if (!DateText.exists(moment)) throw refusal(attempt, "there is no such date or time")
  if (!(await fits(moment, dated, attempt))) throw refusal(attempt, `the field takes the form ${forms}`)
  const highest: Array<number> = []
  for (const part of parts) highest.push(await highestOf(part, attempt, toEnd))
  const entries = DateText.arrange(moment, highest)
  if (!entries.some(Number.isNaN)) return entries
  throw failure("the field's parts could not be told apart; give the date or time as the field shows one")
}

/**
 * Enters one part, and waits for each key to show in the page. Otherwise the request to focus the next part would
 * overtake keys that are still on their way.
 */
const enter = async (part: Node, entry: DateText.Entry | undefined, attempt: Attempt, field: Node) => {
  const { calls, devices } = attempt
  const keys = await Keyboard.on(part, attempt)
  const shown = () => Nearby.read("value", part, attempt)
  const changes = async (send: () => Promise<unknown>, isDone = async () => true) => {
    const before = await shown()
    await send()
    return calls.until(async () => (await shown()) !== before && isDone(), Deliver.effectWithinMs)
  }
  if (!isEmpty(await shown())) await changes(() => keys.press("backspace"))
  if (entry === undefined) return isEmpty(await shown())
  // In an empty part, Up gives AM and a second Up gives PM, whatever the language calls them.
  if (typeof entry === "string")
    return (await changes(() => keys.press("up"))) && (entry === "am" || changes(() => keys.press("up")))
  // A part passes the focus on once it is full, so only the field is sure to have it throughout.
  const isInField = async () => (await Nearby.find(field, attempt, ({ states }) => states.has("focused"))).length > 0
  const digits = () => orFail(devices.type(String(entry).padStart(2, "0"), isInField))
  return changes(digits, async () => (await numberIn(part, attempt)) === entry)
}

/** An empty part shows a zero in Chromium, and in Firefox dashes or one letter several times. */
const isEmpty = (shown = "") => /^(0?|(\D)\2+)$/u.test(shown)

export const fill = async (dated: Field, attempt: Attempt, text: string, toEnd: string) => {
  const { field, parts } = dated
  const entries = text.trim() === "" ? [] : await entriesFor(text.trim(), dated, attempt, toEnd)
  for (const [index, part] of parts.entries()) {
    if (!(await enter(part, entries[index], attempt, field)))
      throw failure(attempt.calls.gap?.detail ?? "the field did not take each part of the date or time")
  }
  return { isVerified: true } satisfies Outcome
}
