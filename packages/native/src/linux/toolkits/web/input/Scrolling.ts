/** Scrolls with the wheel, since a page publishes neither its scroll bars nor which of its elements scroll. */
import type { Bounds } from "deskwait/port"
import { Component, Text } from "../../../atspi/Protocol.js"
import { failure, orFail } from "../../../input/Attempt.js"
import * as Pointer from "../../../input/Pointer.js"
import type { InputRules } from "../../../input/Rules.js"
import * as Scroll from "../../../input/Scroll.js"
import * as Boxes from "../../../node/Boxes.js"
import * as Hits from "./Hits.js"
import * as Motion from "./Motion.js"

/** The wheel would change the value of these. */
const takesWheel = /^(slider|spin button|combo box)$/

const usualNotchPixels = 120

/**
 * How far a box has moved. Undefined if that can't be measured, because Chromium has cut the box as it left the view,
 * or a virtual list has dropped it.
 */
const shiftOf = (isVertical: boolean, from: Bounds | undefined, to: Bounds | undefined) =>
  from && to && Boxes.area(from) === Boxes.area(to)
    ? Math.abs(Boxes.along(isVertical, to).start - Boxes.along(isVertical, from).start)
    : undefined

/** The first notch shows which element scrolls, and how far a notch goes. */
export const scroll: InputRules["scroll"] = async (node, attempt, distance) => {
  const { calls, devices, rules } = attempt
  const page = Hits.pageOf(node)
  if (page === undefined) return Scroll.scroll(node, attempt, distance)
  const isVertical = Scroll.isVertical(distance)
  const aim = () => Hits.pointOn(node, attempt, takesWheel)
  if ((await Pointer.isAvailable(attempt)) && (await aim()) === undefined) await rules.reveal(node, attempt)
  await Pointer.at(node, attempt, (point, checks) => devices.move(point, checks), aim)
  const point = await aim()
  if (point === undefined) throw failure("the element moved from under the pointer, so nothing was scrolled")

  // The boxes to watch run from the text under the pointer out to the page. The text is measured by its first
  // character, because in some engines a run of text is no element.
  const line = await Hits.lineAt(page, point, attempt)
  const boxes = () =>
    Promise.all([
      calls.ask(line[0] ?? page.at, Text.firstCharacterBox),
      ...line.map((at) => calls.ask(at, Component.inWindow)),
    ])
  const turn = async (notches: number) => {
    await orFail(devices.wheel(point, { [isVertical ? "dy" : "dx"]: Scroll.signOf(distance) * notches }))
    return Motion.atRest(boxes, attempt)
  }
  const from = await boxes()
  const to = await turn(1)
  const shifts = from.map((box, index) => (box || to[index] ? shiftOf(isVertical, box, to[index]) : 0))
  const outermost = shifts.findLastIndex((shift) => shift !== 0)
  if (outermost < 0) return Scroll.atEnd(distance)

  // The shifts are in the toolkit's pixels, and the page's part in view is in the screen's.
  const lengthOf = (box: Bounds | undefined) => (box ? Boxes.along(isVertical, box).size : Number.POSITIVE_INFINITY)
  const inView = lengthOf(await Hits.partInView(page, attempt)) / (await Boxes.scaleOf(page, attempt))
  const view = Math.min(lengthOf(to[outermost + 1]), inView)
  const pixels = distance.pages * Scroll.pageShare * view
  const notches = Math.floor(pixels / (shifts[outermost] ?? usualNotchPixels))
  if (notches > 1 && Number.isFinite(notches)) await turn(notches - 1)
  return {}
}
