/** Scrolls with the wheel, since a page publishes neither its scroll bars nor which of its elements scroll. */
import type { Bounds } from "deskwait/port"
import { Component, type Reference, Text } from "../../../atspi/Protocol.js"
import { type Attempt, failure, orFail } from "../../../input/Attempt.js"
import * as Pointer from "../../../input/Pointer.js"
import type { InputRules, Point } from "../../../input/Rules.js"
import * as Scroll from "../../../input/Scroll.js"
import * as Boxes from "../../../node/Boxes.js"
import { isSame, type Node } from "../../../node/Node.js"
import * as Hits from "./Hits.js"

const startsWithinMs = 500
const stillForMs = 70

/** The wheel would change the value of these. */
const takesWheel = /^(slider|spin button|combo box)$/

/** What one notch did. */
interface Turn {
  readonly pixels: number
  /** The innermost element that stayed where it was while what is in it moved. */
  readonly container: Reference
  readonly view: Bounds | undefined
}

/** Turns the wheel by a notch, and watches what was under the pointer, from the innermost text out to the page. */
const turn = async (page: Node, point: Point, attempt: Attempt, isVertical: boolean, sign: number) => {
  const { calls, devices } = attempt
  const line = await Hits.lineAt(page, point, attempt)
  const [innermost = page.at] = line
  const boxes = () =>
    Promise.all([calls.ask(innermost, Text.firstCharacterBox), ...line.map((at) => calls.ask(at, Component.inWindow))])
  const placesOf = (all: ReadonlyArray<Bounds | undefined>) =>
    all.map((box) => (box && box.width + box.height > 0 ? Boxes.along(isVertical, box).start : undefined))
  const from = placesOf(await boxes())
  await orFail(devices.wheel(point, isVertical ? { dy: sign } : { dx: sign }))
  if (!(await calls.until(async () => `${placesOf(await boxes())}` !== `${from}`, startsWithinMs))) return undefined

  // The page glides, and a notch that comes meanwhile goes less far.
  let [before, now] = [from, await boxes()]
  while (`${placesOf(now)}` !== `${before}` && (await calls.deadline.pause(stillForMs))) {
    before = placesOf(now)
    now = await boxes()
  }
  const to = placesOf(now)
  const outermost = to.findLastIndex((place, index) => place !== from[index])
  // A virtual list may have dropped the row, and then the notch can't be measured.
  const pixels = Math.abs((to[outermost] ?? Number.NaN) - (from[outermost] ?? Number.NaN))
  return { pixels, container: line[outermost] ?? page.at, view: now[outermost + 1] } satisfies Turn
}

const usualNotchPixels = 100

export const scroll: InputRules["scroll"] = async (node, attempt, distance) => {
  const page = Hits.pageOf(node)
  if (page === undefined) return Scroll.scroll(node, attempt, distance)
  const [isVertical, sign] = [Scroll.isVertical(distance), Scroll.signOf(distance)]
  const aim = () => Hits.pointOn(node, attempt, takesWheel)
  if ((await Pointer.isAvailable(attempt)) && (await aim()) === undefined) await attempt.rules.reveal(node, attempt)
  await Pointer.at(node, attempt, (point, checks) => attempt.devices.move(point, checks), aim)
  const point = await aim()
  if (point === undefined) throw failure("the element moved from under the pointer, so nothing was scrolled")

  const first = await turn(page, point, attempt, isVertical, sign)
  if (first === undefined) return Scroll.atEnd(distance)
  const window = await Hits.partInView(page, attempt)
  const sizes = [first.view, window].map((box) => (box ? Boxes.along(isVertical, box).size : Number.POSITIVE_INFINITY))
  const notch = first.pixels || usualNotchPixels
  const notches = Math.floor((distance.pages * Scroll.pageShare * Math.min(...sizes)) / notch)
  for (let done = 1; done < notches; done++) {
    const next = await turn(page, point, attempt, isVertical, sign)
    if (next === undefined || !isSame(next.container, first.container)) break
  }
  return {}
}
