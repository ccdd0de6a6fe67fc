/** Scrolling by a scroll area's bars, and finding the part of an element that is in view. */
import { Audit, type Bounds, Box, type DesktopError, type ElementRef, readLimits } from "deskwait/port"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import { boxIn, isPair, type Values } from "../Protocol.js"
import type { Attempt, Hand } from "./Hand.js"

const placeNames = ["AXPosition", "AXSize"]
const barNames = { vertical: "AXVerticalScrollBar", horizontal: "AXHorizontalScrollBar" }

export interface Place {
  readonly box: Bounds | undefined
  readonly isInWeb: boolean
  /** The scroll areas around the element, innermost first. If the element is one itself, it comes first. */
  readonly areas: ReadonlyArray<Values>
}

export const placeOf = (hand: Hand, ref: ElementRef): Effect.Effect<Place, DesktopError> =>
  Effect.gen(function* () {
    const names = ["AXParent", "AXContentSize", ...placeNames, ...Object.values(barNames)]
    const own = yield* hand.describe(ref, ...names)
    const lineage = [own.values]
    for (
      let last = own.values;
      typeof last.AXParent === "string" && lineage.length < readLimits.depth;
      lineage.push(last)
    ) {
      // A menu floats over the element that it belongs to, so the scroll areas above it do not clip it.
      if (last.AXRole === "AXWindow" || last.AXRole === "AXMenu") break
      last = (yield* hand.describe(last.AXParent, ...names)).values
    }
    return {
      box: boxIn(own.values),
      isInWeb: own.isInWeb,
      areas: lineage.filter(({ AXRole }) => AXRole === "AXScrollArea"),
    }
  })

/** The part of an element that its scroll areas show, if any. */
export const inView = ({ areas, box }: Place) => Box.clipped(box, areas.map(boxIn))

/**
 * Moves a scroll area's content by a number of points. A scroll bar's value runs from 0 to 1, over the length by which
 * the content exceeds the view.
 */
export const byBar = (hand: Hand, area: Values, isVertical: boolean, points: number): Attempt =>
  Effect.gen(function* () {
    const [bar, view, content] = [
      area[barNames[isVertical ? "vertical" : "horizontal"]],
      boxIn(area),
      area.AXContentSize,
    ]
    if (typeof bar !== "string" || view === undefined || !isPair(content)) return Option.none()
    const range = content[isVertical ? 1 : 0] - Audit.along(isVertical, view).size
    const { AXValue: now } = (yield* hand.describe(bar, "AXValue")).values
    if (typeof now !== "number" || range <= 0) return Option.none()
    return yield* hand.write(bar, "AXValue", { number: Math.min(1, Math.max(0, now + points / range)) })
  })

/** Asks the element to scroll itself into view, or else moves it to the middle of each scroll area that hides it. */
export const bringIntoView = (hand: Hand, ref: ElementRef) =>
  Effect.gen(function* () {
    if (Option.isSome(yield* hand.perform(ref, "AXScrollToVisible"))) return
    const { areas } = yield* placeOf(hand, ref)
    for (const area of areas) {
      const [box, view] = [boxIn((yield* hand.describe(ref, ...placeNames)).values), boxIn(area)]
      if (box === undefined || view === undefined) continue
      for (const isVertical of [true, false]) {
        const [own, shown] = [Audit.along(isVertical, box), Audit.along(isVertical, view)]
        if (own.start >= shown.start && own.end <= shown.end) continue
        yield* byBar(
          hand,
          area,
          isVertical,
          own.start + Math.min(own.size, shown.size) / 2 - shown.start - shown.size / 2,
        )
      }
    }
  })
