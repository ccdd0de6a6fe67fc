/** What a scroll bar belongs to, and how much it says there is. */
import type { CallBatch } from "../atspi/CallBatch.js"
import { Accessible, type Reference, Value } from "../atspi/Protocol.js"
import type { Node } from "../node/Node.js"

/** Qt wraps each scroll bar in a container of its own. */
const isBarHolder = (node: Node) =>
  node.role === "group" && node.count === 1 && node.shownChildren[0]?.role === "scroll_bar"

/** A node's shown children, with its scroll bars apart from what they scroll. */
export const split = (node: Node) => {
  const children = node.shownChildren.map((child) => (isBarHolder(child) ? child.shownChildren[0] : undefined) ?? child)
  return {
    bars: children.filter(({ role }) => role === "scroll_bar"),
    contents: children.filter(({ role }) => role !== "scroll_bar"),
  }
}

const ownRange = async (at: Reference, calls: CallBatch) => {
  // A call to an interface that an object lacks makes some toolkits log a warning.
  if (!(await calls.ask(at, Accessible.interfaces))?.includes("Value")) return undefined
  const [least, most] = await Promise.all([calls.ask(at, Value.minimum), calls.ask(at, Value.maximum)])
  return least === undefined || most === undefined ? undefined : most - least
}

/**
 * The distance from a scroll bar's least value to its greatest. Up to GTK 4.14 the bar has no value, and the slider
 * inside it does.
 */
export const rangeOf = async ({ at, shownChildren: [slider] }: Node, calls: CallBatch) =>
  (await ownRange(at, calls)) ?? (slider && ownRange(slider.at, calls))
