/** The real pointer, on an element. */
import type { Outcome } from "deskwait/port"
import type { Node } from "../node/Node.js"
import * as Aim from "./Aim.js"
import { type Attempt, failure, orFail, refusal } from "./Attempt.js"
import type { Point } from "./Point.js"
import type { Buttons, InputRules } from "./Rules.js"

/** How many times to aim at an element that moves from under the pointer, as one does while a pane slides in. */
const mostAims = 6
const aimAgainMs = 80

export const once: Buttons = { button: "left", clicks: 1 }
export const twice: Buttons = { button: "left", clicks: 2 }

/** The outcome of real input, which is confirmed only if the app has shown that it read it. */
export const landed = ({ calls, devices }: Attempt): Outcome =>
  devices.hasLanded ? {} : { unconfirmed: `${calls.peer.label} did not show that it had read the input` }

export const isAvailable = async ({ devices }: Attempt) => (await devices.lacks("pointer")) === undefined

type Gesture = (
  point: Point,
  aim: { readonly inPopup: boolean; readonly isThere: () => Promise<boolean> },
) => Promise<string | undefined>

/** Raises the window and makes the gesture at a point of the node, which must still be there once the pointer is. */
export const at = async (node: Node, attempt: Attempt, gesture: Gesture, aim = attempt.rules.aim) => {
  const { calls, devices, rules } = attempt
  const lack = await devices.lacks("pointer")
  if (lack !== undefined) throw refusal(attempt, `that takes the real pointer, and ${lack}`)
  const inPopup = (await rules.popupOf(node, attempt)) !== undefined
  if (!inPopup) await orFail(devices.raise())
  for (let aims = 1; ; aims++) {
    const point = await aim(node, attempt)
    let hasMoved = point === undefined
    const isThere = async () => {
      await attempt.recheck()
      const now = await aim(node, attempt)
      hasMoved = now?.x !== point?.x || now?.y !== point?.y
      return !hasMoved
    }
    const problem = point && (await gesture(point, { inPopup, isThere }))
    if (problem !== undefined && !hasMoved) throw failure(problem)
    if (!hasMoved) return landed(attempt)
    if (aims === mostAims || !(await calls.deadline.pause(aimAgainMs))) {
      throw refusal(attempt, point ? "the element keeps moving" : "the element is covered, or out of view")
    }
  }
}

/** Scrolls to the node if none of it is in view, and there is a pointer to send there. */
export const bringIntoView = async (node: Node, attempt: Attempt) => {
  if ((await isAvailable(attempt)) && (await Aim.visiblePart(node, attempt)) === undefined) {
    await attempt.rules.reveal(node, attempt)
  }
}

/** As `at`, but first brings the node into view. */
const reach = async (node: Node, attempt: Attempt, gesture: Gesture) => {
  if (node.presence === "closed") throw refusal(attempt, "the element is in a menu that is closed")
  await bringIntoView(node, attempt)
  return at(node, attempt, gesture)
}

export const click: InputRules["click"] = (node, attempt, buttons) =>
  reach(node, attempt, (point, aim) => attempt.devices.click(point, { ...buttons, ...aim }))

export const hover: InputRules["hover"] = (node, attempt) =>
  reach(node, attempt, (point, aim) => attempt.devices.move(point, aim))
