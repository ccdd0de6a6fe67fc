/** Real keys, for an element. */
import type { Node } from "../node/Node.js"
import { type Attempt, failure, orFail, refusal } from "./Attempt.js"
import { lostFocus } from "./devices/Runs.js"
import { notSent } from "./devices/Seat.js"

export const isAvailable = async ({ devices }: Attempt) => (await devices.lacks("keyboard")) === undefined

/** Refuses on a desktop with no keyboard to be had, and otherwise brings the window forward. */
export const prepare = async (attempt: Attempt) => {
  const lack = await attempt.devices.lacks("keyboard")
  if (lack !== undefined) throw refusal(attempt, `that takes real keys, and ${lack}`)
  await orFail(attempt.devices.raise())
}

export const strayed = "the element lost the focus as the last keys came, so they may have reached another element"

/** Gives the node the focus, and then a way to send it keys for as long as it keeps the focus. */
export const on = async (node: Node, attempt: Attempt) => {
  const { devices, rules } = attempt
  await prepare(attempt)
  await rules.focus(node, attempt)
  await attempt.recheck()
  const hasFocus = () => rules.hasFocus(node, attempt)
  return {
    hasFocus,
    type: (text: string) => orFail(devices.type(text, hasFocus)),
    press: (chords: string) => orFail(devices.press(chords, hasFocus)),
  }
}

const mostFocusings = 3

/**
 * Presses one key on the node, and gives it the focus again if the app takes that back before the key is sent. A list of
 * Qt Quick does so when it makes the row for its current item late.
 */
export const tap = async (node: Node, attempt: Attempt, key: string) => {
  for (let tries = 1; ; tries++) {
    const { hasFocus } = await on(node, attempt)
    const problem = await attempt.devices.press(key, hasFocus)
    if (problem === undefined) return
    if (problem !== notSent(lostFocus) || tries === mostFocusings) throw failure(problem)
  }
}
