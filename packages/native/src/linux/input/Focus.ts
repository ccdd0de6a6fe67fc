import { Component } from "../atspi/Protocol.js"
import type { Node } from "../node/Node.js"
import { type Attempt, failure } from "./Attempt.js"
import * as Deliver from "./Deliver.js"
import * as Nearby from "./Nearby.js"
import type { InputRules } from "./Rules.js"

/** A drop-down or a spin button may pass the focus on to a field or a button in it. */
export const hasFocus: InputRules["hasFocus"] = async (node, attempt) =>
  (await Nearby.is(node, attempt, "focused")) ||
  (!node.isManaged && (await Nearby.find(node, attempt, ({ states }) => states.has("focused"))).length > 0)

/** Waits for the focus that has just been asked for. */
export const arrival = async (node: Node, attempt: Attempt) => {
  const hasArrived = await attempt.calls.until(() => attempt.rules.hasFocus(node, attempt), Deliver.effectWithinMs)
  if (!hasArrived) throw failure("the element did not take the focus, so nothing more was sent")
  return { isVerified: true }
}

export const focus: InputRules["focus"] = async (node, attempt) => {
  if (await attempt.rules.hasFocus(node, attempt)) return { isVerified: true }
  const byAction = await Deliver.action(node, attempt, ["setfocus"])
  if (byAction === undefined) await Deliver.offer(attempt, node.at, Component.grabFocus)
  return arrival(node, attempt)
}
