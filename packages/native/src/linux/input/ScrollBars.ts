/** Scrolling through the accessibility API, which is done by setting the value of a scroll bar. */
import { Value } from "../atspi/Protocol.js"
import type { Node } from "../node/Node.js"
import type { Attempt } from "./Attempt.js"
import * as Deliver from "./Deliver.js"
import * as Nearby from "./Nearby.js"

export interface Bar {
  /** What has the value. Up to GTK 4.14 that is a slider inside the bar. */
  readonly node: Node
  readonly least: number
  readonly most: number
}

const isBar = ({ role }: Node) => role === "scroll_bar"

/** Qt wraps each bar in a container of its own. */
const barsAmong = async (children: ReadonlyArray<Node>, attempt: Attempt) => {
  const unwrapped = children.map((child) =>
    child.role === "group" && child.count === 1 ? Nearby.children(child, attempt) : [child],
  )
  return (await Promise.all(unwrapped)).flat().filter(isBar)
}

const describe = async (bar: Node, attempt: Attempt, isVertical: boolean): Promise<Bar | undefined> => {
  const box = bar.hasDirection ? undefined : await attempt.rules.boxOf(bar, attempt)
  if ((box ? box.height >= box.width : bar.states.has("vertical")) !== isVertical) return undefined
  const [node] = (await Nearby.offers(bar, attempt, "Value")) ? [bar] : await Nearby.children(bar, attempt)
  if (node === undefined) return undefined
  const [least = 0, most = 0] = await Promise.all(
    [Value.minimum, Value.maximum].map((bound) => attempt.calls.ask(node.at, bound)),
  )
  return most > least ? { node, least, most } : undefined
}

/** The bar among a container's children that moves its content along this axis, if there is anywhere to move to. */
export const of = async (container: Node, attempt: Attempt, isVertical: boolean) => {
  const bars = container.isManaged ? [] : await barsAmong(await Nearby.children(container, attempt), attempt)
  return (await Promise.all(bars.map((bar) => describe(bar, attempt, isVertical)))).find(Boolean)
}

export const positionOf = async ({ least, node }: Bar, { calls }: Attempt) =>
  (await calls.ask(node.at, Value.current)) ?? least

/** Gives where it then is. GTK 4 stops a page short of the greatest value that it states. */
export const moveTo = async (bar: Bar, attempt: Attempt, position: number) => {
  await Deliver.call(attempt, bar.node.at, Value.set(Math.min(bar.most, Math.max(bar.least, Math.round(position)))))
  return positionOf(bar, attempt)
}
