/** Scrolling through the accessibility API, which is done by setting the value of a scroll bar. */

import { Text, Value } from "../atspi/Protocol.js"
import type { Node } from "../node/Node.js"
import type { Attempt } from "./Attempt.js"
import * as Deliver from "./Deliver.js"
import * as Nearby from "./Nearby.js"
import type { InputRules, Scroller } from "./Rules.js"

export interface Bar {
  /** The node that has the Value interface. Up to GTK 4.14 that is a slider inside the bar. */
  readonly node: Node
  readonly least: number
  readonly most: number
}

export const isBar = ({ role }: Node) => role === "scroll_bar"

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

/**
 * Moves a bar by some of its own units, and says how far it really went. That may be less, as GTK 4 stops a page short
 * of the greatest value that it states.
 */
export const shift = async (bar: Bar, attempt: Attempt, units: number) => {
  const from = await positionOf(bar, attempt)
  await Deliver.call(attempt, bar.node.at, Value.set(Math.min(bar.most, Math.max(bar.least, from + units))))
  return (await positionOf(bar, attempt)) - from
}

/**
 * The box of the part of a container that scrolls. A vertical bar runs beside just that part, which leaves out the
 * headers of a table.
 */
const viewOf = async (container: Node, bar: Bar, attempt: Attempt, isVertical: boolean) => {
  const [box, track] = await Promise.all([container, bar.node].map((each) => attempt.rules.boxOf(each, attempt)))
  if (box === undefined || track === undefined) return box
  return isVertical && track.height > box.height / 2 ? { ...box, y: track.y, height: track.height } : box
}

/** `unitOf` says how many of the screen's pixels the content moves for each of the bar's own units. */
export const scroller =
  (unitOf: (container: Node, bar: Bar, attempt: Attempt) => Promise<number>): InputRules["scrollerOf"] =>
  async (container, attempt, isVertical) => {
    const bar = await of(container, attempt, isVertical)
    const view = bar && (await viewOf(container, bar, attempt, isVertical))
    if (bar === undefined || view === undefined) return undefined
    const move: Scroller["move"] = async (pixels, round) => {
      const units = Math.max(1, round(Math.abs(pixels) / (await unitOf(container, bar, attempt))))
      return (await shift(bar, attempt, Math.sign(pixels) * units)) !== 0
    }
    return { view, move }
  }

const usualLineHeight = 16

export const lineHeight = async ({ at }: Node, { calls, scale }: Attempt) =>
  ((await calls.ask(at, Text.firstCharacterBox))?.height || usualLineHeight) * scale

/** A bar counts pixels, but a terminal's counts lines. */
export const scrollerOf = scroller(async (container, _, attempt) => {
  const terminal = (await Nearby.children(container, attempt)).find(({ native }) => native === "terminal")
  return terminal ? lineHeight(terminal, attempt) : attempt.scale
})
