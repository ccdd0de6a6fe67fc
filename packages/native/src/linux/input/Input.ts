/** Presses and types. Each function gives undefined when it has acted, and otherwise what went wrong. */
import { type Element, readLimits } from "deskwait/port"
import * as Processes from "../apps/Processes.js"
import type { CallBatch } from "../atspi/CallBatch.js"
import * as NativeRole from "../atspi/NativeRole.js"
import {
  Accessible,
  Action,
  Component,
  Keyboard,
  type Reference,
  registry,
  rootPath,
  Selection,
  Text,
  Value,
} from "../atspi/Protocol.js"
import { Refused } from "../dbus/Connection.js"
import { Flag, type Method } from "../dbus/Message.js"
import * as Log from "../io/Log.js"
import { toolkitOf } from "../toolkits/index.js"
import * as HostFocus from "./HostFocus.js"

type Problem = string | undefined

const answerWithinMs = 500
const readyWithinMs = 1_500
const Key = { backspace: 0xff08, enter: 0xff0d }

const notSent = (calls: CallBatch, why: string) => `${calls.gap?.detail ?? why}, so nothing was sent`

/**
 * Sends one call that changes something, on a connection of its own where the app offers one: if the call opens a
 * modal dialog, GTK 3 reads no more from that connection until the dialog closes.
 */
const deliver = async (calls: CallBatch, at: Reference, method: Method<unknown>): Promise<Problem> => {
  const { deadline, peer } = calls
  const done = new AbortController()
  try {
    const own = at.owner === peer.name ? await deadline.race(peer.connect(done.signal), answerWithinMs) : undefined
    if (calls.gap !== undefined || deadline.leftMs === 0) return notSent(calls, "time ran out")
    const sent = own?.call(undefined, at.path, method) ?? peer.bus.call(at.owner, at.path, method)
    const outcome = sent.then(
      (answer) => (answer === false ? "refused" : "done"),
      (error) => (error instanceof Refused && !error.message.endsWith(".NoReply") ? "refused" : "lost"),
    )
    let result = await deadline.race(outcome, answerWithinMs)
    // Qt answers only once the dialog that the action opened has closed, but answers other calls meanwhile.
    if (result === undefined && (await calls.ask(peer.root, Accessible.role)) !== undefined) {
      result = own ? await deadline.race(outcome, answerWithinMs) : ((await deadline.race(outcome, 0)) ?? "done")
    }
    if (result === "refused") return `${peer.label} refused it`
    // An app that is told to quit may do so before it answers.
    const hasQuit = result === "lost" && (await deadline.pause(100)) && Processes.find(peer.pid) === undefined
    return result === "done" || hasQuit ? undefined : `${peer.label} did not answer; it may have been delivered`
  } finally {
    done.abort()
  }
}

/** In order of preference. GTK 4 also lists actions such as "window.close", so an unknown one is never picked. */
const presses = [
  "click",
  "press",
  "toggle",
  "jump",
  "check",
  "uncheck",
  "select",
  "switch",
  "open",
  "showmenu",
  "activate",
  "dodefault",
]
const mostActions = 32

const pressIndex = async (calls: CallBatch, at: Reference) => {
  const count = Math.min(mostActions, (await calls.ask(at, Action.count)) ?? 0)
  const names = await Promise.all(Array.from({ length: count }, (_, index) => calls.ask(at, Action.name(index))))
  const mustBeToggled = await toolkitOf(calls.peer).mustBeToggled?.(at, calls)
  return [...(mustBeToggled ? ["toggle"] : []), ...presses]
    .map((wanted) => names.findIndex((name) => name?.toLowerCase() === wanted))
    .find((index) => index >= 0)
}

/** The native roles of an object's ancestors, nearest first. */
const ancestry = async (calls: CallBatch, at: Reference, depth = 0): Promise<Array<string>> => {
  const parent = await calls.ask(at, Accessible.parent)
  if (!parent?.owner || parent.path === rootPath || depth === readLimits.depth) return []
  const [role = 0, above] = await Promise.all([calls.ask(parent, Accessible.role), ancestry(calls, parent, depth + 1)])
  return [NativeRole.nameOf(role), ...above]
}

export const press = async (calls: CallBatch, at: Reference): Promise<Problem> => {
  const interfaces = await calls.ask(at, Accessible.interfaces)
  if (interfaces === undefined) return notSent(calls, "the element has gone")
  const { choosing, dialogGuardMs } = toolkitOf(calls.peer)
  const above = choosing || dialogGuardMs ? await ancestry(calls, at) : []
  const isInOwnDialog = !above.includes("document web") && above.some((role) => role === "dialog" || role === "alert")
  if (dialogGuardMs && isInOwnDialog) await calls.deadline.pause(dialogGuardMs)
  const way = choosing !== undefined && above[1] === "combo box" ? choosing : "by action"
  if (way === "impossible") return notSent(calls, "this toolkit does not let a drop-down's item be chosen")
  const action = way === "by action" && interfaces.includes("Action") ? await pressIndex(calls, at) : undefined
  if (action !== undefined) return deliver(calls, at, Action.perform(action))

  // GTK's tabs and rows have no action; they are chosen through their parent.
  const [parent, index = -1] = await Promise.all([calls.ask(at, Accessible.parent), calls.ask(at, Accessible.index)])
  const isChoice =
    parent?.owner && index >= 0 && (await calls.ask(parent, Accessible.interfaces))?.includes("Selection")
  return isChoice ? deliver(calls, parent, Selection.select(index)) : notSent(calls, "the element can't be pressed")
}

/** Keys go wherever the focus is, so that is made sure of first, and none is sent that would move it. */
const type = async (
  calls: CallBatch,
  at: Reference,
  text: string,
  isInFront: () => Promise<boolean>,
): Promise<Problem> => {
  const { deadline, peer } = calls
  // Return sends a form, or a message from a rich editor; only in a <textarea> is it sure to be a line break.
  const lines = (await calls.ask(at, Accessible.attributes))?.get("tag") === "textarea" ? text.split("\n") : [text]
  if (lines.some((line) => /\p{Cc}/u.test(line)))
    return notSent(calls, "the field takes only keys, and the text has a line break or a tab")
  const hasFocus = async () => (await calls.ask(at, Accessible.states))?.has("focused") === true && isInFront()
  await calls.ask(at, Component.grabFocus)
  if (!(await calls.until(hasFocus, readyWithinMs))) {
    return notSent(calls, "the field takes only keys, and its window does not have the focus")
  }
  if (await HostFocus.isElsewhere(calls, at)) {
    return notSent(calls, "the field takes only keys, and the focus is on a widget outside its page")
  }
  const length = await calls.ask(at, Text.length)
  if (length === 0 && text === "") return undefined
  const isSelected = async () => length === 0 || (await calls.ask(at, Text.selected)) === length
  if (length) await calls.ask(at, Text.select(length))
  if (!(await calls.until(isSelected, readyWithinMs))) return notSent(calls, "the old text could not be selected")
  if (!(await hasFocus())) return notSent(calls, "the field lost the focus")
  const strokes = lines.flatMap((line, index) => [
    ...(index > 0 ? [Keyboard.key(Key.enter)] : []),
    ...(line === "" ? [] : [Keyboard.type(line)]),
  ])
  const sent = (text === "" ? [Keyboard.key(Key.backspace)] : strokes).map((keys) =>
    peer.bus.call(registry, Keyboard.path, keys, Flag.none),
  )
  const isDone = await deadline.race(Promise.all(sent), deadline.leftMs).catch(Log.ignoring("sending keys"))
  return isDone ? undefined : "the keys were not confirmed; some may have been delivered"
}

export const setValue = async (
  calls: CallBatch,
  at: Reference,
  { role }: Element,
  text: string,
  isInFront: (() => Promise<boolean>) | undefined,
): Promise<Problem> => {
  if (text.includes("\0")) return notSent(calls, "the text holds a NUL character")
  const [interfaces, states] = await Promise.all([
    calls.ask(at, Accessible.interfaces),
    calls.ask(at, Accessible.states),
  ])
  if (interfaces === undefined || states === undefined) return notSent(calls, "the element has gone")
  const isNumber = (role === "slider" || role === "spin_button") && text.trim() !== "" && Number.isFinite(Number(text))
  if (isNumber && interfaces.includes("Value")) return deliver(calls, at, Value.set(Number(text)))
  if (!states.has("editable") || states.has("readOnly")) return notSent(calls, "the element can't be edited")
  // Chromium's fields can't be set; Firefox's say that they have been, and stay as they were.
  if (interfaces.includes("EditableText") && !toolkitOf(calls.peer).takesOnlyKeys)
    return deliver(calls, at, Text.replace(text))
  return isInFront
    ? type(calls, at, text, isInFront)
    : notSent(calls, "the field takes only keys, which Wayland does not allow")
}
