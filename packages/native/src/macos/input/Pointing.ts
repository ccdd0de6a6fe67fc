/** The actions that need the real pointer. */
import { type Action, Audit, type Bounds, type ElementRef } from "deskwait/port"
import * as Effect from "effect/Effect"
import * as Protocol from "../Protocol.js"
import * as Failures from "./Failures.js"
import { comesTrue, firstOf, type Hand } from "./Hand.js"
import * as Scrolling from "./Scrolling.js"

type Gesture = Partial<Protocol.Gesture>

const send = (hand: Hand, ref: ElementRef | undefined, { x, y }: Pick<Bounds, "x" | "y">, more: Gesture) => {
  const gesture = { x, y, button: "left", clicks: 0, wheelX: 0, wheelY: 0, ...more } as const
  return Effect.catchTag(hand.send(Protocol.pointer({ ...hand.on(ref), gesture })), "Fault", Failures.ofFault)
}

/** Scrolls the element into view, and gives the part of it that can then be seen. */
const show = (hand: Hand, ref: ElementRef) =>
  Effect.gen(function* () {
    const seen = Effect.map(Scrolling.placeOf(hand, ref), Scrolling.inView)
    yield* Scrolling.bringIntoView(hand, ref)
    yield* comesTrue(Effect.map(seen, Boolean))
    return yield* seen
  })

export const reveal = (hand: Hand, { element }: Action<"Reveal">) =>
  Effect.map(show(hand, element.ref), (seen) =>
    seen ? {} : { unconfirmed: "the element does not seem to be in view" },
  )

/** Makes a gesture at the middle of the element's visible part. */
export const at = (hand: Hand, ref: ElementRef, gesture: Gesture) =>
  Effect.gen(function* () {
    yield* hand.forward
    const box = Scrolling.inView(yield* Scrolling.placeOf(hand, ref)) ?? (yield* show(hand, ref))
    if (box === undefined)
      return yield* Failures.notSent("the element has no place on the screen for the pointer to go to")
    yield* hand.recheck
    return yield* send(hand, ref, { x: box.x + box.width / 2, y: box.y + box.height / 2 }, gesture)
  })

export const atPoint = (hand: Hand, { button, clicks, point }: Action<"ClickAt">) =>
  Effect.gen(function* () {
    yield* hand.forward
    const frame = Protocol.boxIn((yield* hand.describe(undefined, "AXPosition", "AXSize")).values)
    if (frame === undefined) return yield* Failures.notSent("the window does not say where it is")
    return yield* send(hand, undefined, { x: frame.x + point.x, y: frame.y + point.y }, { button, clicks })
  })

/**
 * Scrolls by a scroll bar where there is one, and otherwise by the wheel. Accessibility does not report the scrolling
 * parts of a web page as scroll areas, so in a page only the wheel reaches the nearest one.
 */
export const scroll = (hand: Hand, { direction, element, pages }: Action<"Scroll">) =>
  Effect.gen(function* () {
    const place = yield* Scrolling.placeOf(hand, element.ref)
    const area = place.isInWeb ? undefined : place.areas[0]
    const view = (area && Protocol.boxIn(area)) ?? Scrolling.inView(place) ?? place.box
    if (view === undefined) return yield* Failures.notSent("the element has no place on the screen")
    const isVertical = direction === "up" || direction === "down"
    const points = pages * Audit.along(isVertical, view).size * (direction === "down" || direction === "right" ? 1 : -1)
    const wheelPoints = Math.round(Math.max(-1e6, Math.min(1e6, -points)))
    const wheel = at(hand, element.ref, isVertical ? { wheelY: wheelPoints } : { wheelX: wheelPoints })
    return yield* firstOf(area ? [Scrolling.byBar(hand, area, isVertical, points)] : [], wheel)
  })
