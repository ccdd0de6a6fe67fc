/** Date and time fields. Each is a row of parts that take keys one by one, in the order of the user's language. */
import type { Outcome } from "deskwait/port"
import { Accessible, Value } from "../../../atspi/Protocol.js"
import { type Attempt, failure, orFail, refusal } from "../../../input/Attempt.js"
import * as Deliver from "../../../input/Deliver.js"
import * as Keyboard from "../../../input/Keyboard.js"
import * as Nearby from "../../../input/Nearby.js"
import type { Node } from "../../../node/Node.js"
import * as DateText from "./DateText.js"

/** None for an ordinary field. Firefox makes the half of the day a text field. */
export const partsOf = async (field: Node, attempt: Attempt) => {
  const isPart = ({ role }: Node) => role === "spin_button" || role === "text_field"
  const parts = field.role === "text_field" ? await Nearby.find(field, attempt, isPart) : []
  return parts.some(({ role }) => role === "spin_button") ? parts : []
}

/** Chromium alone says how far a part goes. */
const statedHighest = async (part: Node, { calls }: Attempt) => {
  const most = part.role === "spin_button" ? await calls.ask(part.at, Value.maximum) : 2
  return most !== undefined && most > 0 && most < 1e6 ? most : undefined
}

const numberIn = async (part: Node, attempt: Attempt) => {
  const { calls } = attempt
  if (await statedHighest(part, attempt)) return calls.ask(part.at, Value.current)
  return Number.parseInt((await calls.ask(part.at, Accessible.attributes))?.get("valuetext") ?? "", 10)
}

/** Where it is not stated, the part is emptied and sent to its end, in Firefox by End and in WebKit by Down. */
const highestOf = async (part: Node, attempt: Attempt, toEnd: string) => {
  const stated = await statedHighest(part, attempt)
  if (stated !== undefined) return stated
  const keys = await Keyboard.on(part, attempt)
  const comesTo = (isFilled: boolean) =>
    attempt.calls.until(async () => Boolean(await numberIn(part, attempt)) === isFilled, Deliver.effectWithinMs)
  await keys.press("backspace")
  await comesTo(false)
  await keys.press(toEnd)
  await comesTo(true)
  return (await numberIn(part, attempt)) ?? Number.NaN
}

const forms = "2026-12-31, 14:30 or 2026-12-31T14:30, with each part that the field has"

/** Whether the text has an entry for each part. It may leave out the seconds, and a time of 24 hours has no half. */
const fits = async (moment: DateText.Moment, parts: ReadonlyArray<Node>, attempt: Attempt) => {
  const stated = await Promise.all(parts.map((part) => statedHighest(part, attempt)))
  const spare = stated.filter((most) => most !== 2).length - Object.values(moment).filter(Number.isFinite).length
  const lacksSeconds = Number.isFinite(moment.minute) && Number.isNaN(moment.second)
  return (
    spare === 0 || (spare === 1 && lacksSeconds && stated.filter((most) => most === 31).length === +(moment.day > 0))
  )
}

const entriesFor = async (text: string, parts: ReadonlyArray<Node>, attempt: Attempt, toEnd: string) => {
  const moment = DateText.parseIso(text)
  if (moment === undefined) {
    const written = DateText.asWritten(text)
    if (written.length === parts.length) return written
    throw refusal(attempt, `the field takes a date or a time as it shows one, or in the form ${forms}`)
  }
  if (!DateText.exists(moment)) throw refusal(attempt, "there is no such date or time")
  if (!(await fits(moment, parts, attempt))) throw refusal(attempt, `the field takes the form ${forms}`)
  const highest: Array<number> = []
  for (const part of parts) highest.push(await highestOf(part, attempt, toEnd))
  const entries = DateText.arrange(moment, highest)
  if (!entries.some(Number.isNaN)) return entries
  throw failure("the field's parts could not be told apart; give the date or time as the field shows one")
}

const enter = async (part: Node, entry: DateText.Entry | undefined, attempt: Attempt, field: Node) => {
  const keys = await Keyboard.on(part, attempt)
  // From empty, the first step is to the morning, whatever the language calls it.
  await keys.press(entry === "am" ? "backspace up" : entry === "pm" ? "backspace up up" : "backspace")
  if (typeof entry !== "number") return
  // A part passes the focus on once it is full, so only the field is sure to have it throughout.
  const isInField = async () => (await Nearby.find(field, attempt, ({ states }) => states.has("focused"))).length > 0
  await orFail(attempt.devices.type(String(entry).padStart(2, "0"), isInField))
}

export const fill = async (field: Node, parts: ReadonlyArray<Node>, attempt: Attempt, text: string, toEnd: string) => {
  const entries = text.trim() === "" ? [] : await entriesFor(text.trim(), parts, attempt, toEnd)
  for (const [index, part] of parts.entries()) await enter(part, entries[index], attempt, field)
  const holds = async (part: Node, index: number) => {
    const entry = entries[index]
    if (typeof entry === "string") return true
    return (part.role === "spin_button" ? (await numberIn(part, attempt)) || 0 : 0) === (entry ?? 0)
  }
  const isFilled = async () => (await Promise.all(parts.map(holds))).every(Boolean)
  if (await attempt.calls.until(isFilled, Deliver.effectWithinMs)) return { isVerified: true } satisfies Outcome
  throw failure(attempt.calls.gap?.detail ?? "the field did not take each part of the date or time")
}
