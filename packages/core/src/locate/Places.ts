/** Where things lie in a window, and so which gaps lie around them and which elsewhere. */

import * as Effect from "effect/Effect"
import type { Reader } from "../desktop/Reader.js"
import * as Elements from "../match/Elements.js"
import * as Gaps from "../match/Gaps.js"
import type { Matcher } from "../match/Matcher.js"
import type { Element, ElementRef, Gap } from "../port/index.js"
import type { Look } from "../wait/Probe.js"
import * as Search from "./Search.js"

export interface Place {
  readonly container: Search.Container
  /** The element and its ancestors, outermost first. */
  readonly line: ReadonlyArray<Element>
  /** False if it was seen only by a search that may have left some ancestors out. */
  readonly isExact: boolean
}

export interface Placing {
  readonly places: ReadonlyMap<ElementRef, Place>
  /** The gaps that were given, each on the element that it really lies in. */
  readonly gaps: ReadonlyArray<Gap>
}

const placesIn = (reads: ReadonlyArray<Search.Read>, refs: ReadonlyArray<ElementRef>) =>
  reads.flatMap(({ container, isNested, tree }) =>
    [...Elements.linesTo(tree.root, refs)].map(([ref, line]) => [ref, { container, line, isExact: isNested }] as const),
  )

/**
 * Whether a gap covers the element: it hides the children of the element or of an ancestor, or an attribute of the
 * element itself.
 */
export const isAround = (gap: Gap, { line }: Place) =>
  Gaps.isPlaced(gap) && (gap.hides === "children" ? line : line.slice(-1)).some(({ ref }) => ref === gap.place.ref)

/**
 * Puts gaps back on the elements that they lie in, as whole reads show them. When a search by role leaves an element
 * out, it moves that element's gap to an ancestor.
 */
const putBack = (gaps: ReadonlyArray<Gap>, whole: ReadonlyArray<Search.Read>) => {
  const wording = ({ detail, reason }: Gap) => `${reason} ${detail}`
  const exact = Elements.gapsOf(whole.flatMap(({ tree }) => Elements.flatten(tree.root))).filter(Gaps.isOverChildren)
  const [given, known] = [new Set(gaps.map(wording)), new Set(exact.map(wording))]
  const isReplaced = (gap: Gap) => Gaps.isOverChildren(gap) && known.has(wording(gap))
  return [...gaps.filter((gap) => !isReplaced(gap)), ...exact.filter((gap) => given.has(wording(gap)))]
}

const readWhole = (reader: Reader, look: Look, reads: ReadonlyArray<Search.Read>) =>
  Search.inEach(
    reads.filter(({ isNested }) => !isNested),
    ({ closedMenus, container }) => Search.readWhole(reader, look, container, { closedMenus }),
  )

/** The same gaps, each on the element that it really lies in. */
export const exactGaps = (reader: Reader, look: Look, reads: ReadonlyArray<Search.Read>, gaps: ReadonlyArray<Gap>) =>
  Effect.map(readWhole(reader, look, reads), (whole) => putBack(gaps, whole))

/**
 * Makes the function with which one wait learns the ancestors of elements. A search by role may flatten the tree, and
 * the ancestors then take a whole read. That read is made only if a gap might lie around an element, and its result is
 * kept for the next look.
 */
export const make = (reader: Reader) => {
  let known: ReadonlyMap<ElementRef, Place> = new Map()

  return (look: Look, reads: ReadonlyArray<Search.Read>, refs: ReadonlyArray<ElementRef>, gaps: ReadonlyArray<Gap>) =>
    Effect.gen(function* () {
      const places = new Map<ElementRef, Place>()
      for (const [ref, place] of placesIn(reads, refs)) {
        const earlier = known.get(ref)
        if (!places.has(ref)) places.set(ref, !place.isExact && earlier?.isExact ? earlier : place)
      }
      const all = [...places.values()]
      const isInDoubt = (gap: Gap) => all.some((place) => !place.isExact || isAround(gap, place))
      const needsWhole = gaps.some((gap) => Gaps.isOverChildren(gap) && isInDoubt(gap))
      const whole = needsWhole ? yield* readWhole(reader, look, reads) : []
      for (const [ref, place] of placesIn(whole, refs)) places.set(ref, place)
      known = places
      return { places, gaps: whole.length === 0 ? gaps : putBack(gaps, whole) } satisfies Placing
    })
}

/**
 * Whether this is a lasting gap that covers none of the elements. It may hide similar ones, but is apart from these.
 */
export const isElsewhere = (gap: Gap, { places }: Placing) =>
  Gaps.isPlaced(gap) &&
  Gaps.isLasting(gap) &&
  [...places.values()].every((place) => (place.isExact || gap.hides !== "children") && !isAround(gap, place))

/**
 * Makes a filter for one wait. Of a search's gaps, it keeps those that could hide a second match besides the one
 * element that was found.
 */
export const rivalGaps = (reader: Reader, { request }: Matcher) => {
  const place = make(reader)
  const cannotRepeat = (gap: Gap, { places }: Placing) =>
    request.title !== undefined &&
    Gaps.isPlaced(gap) &&
    gap.hasUniqueTitles === true &&
    [...places.values()].every((each) => isAround(gap, each))
  // The undrawn part of a list holds its rows, so it can't hide a second list with the same name.
  const isInside = (gap: Gap, ref: ElementRef) =>
    gap.reason === "virtualized" && Gaps.isPlaced(gap) && gap.place.ref === ref
  return (look: Look, { gaps, reads }: Search.Found, { ref }: Element) =>
    ref === request.pin?.ref
      ? Effect.succeed([])
      : gaps.some(Gaps.isLasting)
        ? Effect.map(place(look, reads, [ref], gaps), (placing) =>
            placing.gaps.filter(
              (gap) => !isElsewhere(gap, placing) && !cannotRepeat(gap, placing) && !isInside(gap, ref),
            ),
          )
        : Effect.succeed(gaps)
}
