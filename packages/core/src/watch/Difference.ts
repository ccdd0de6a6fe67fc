/** Compares a reading of some windows with what earlier readings showed. Elements are told apart by their refs. */
import type { Container, Located } from "../locate/Search.js"
import * as Elements from "../match/Elements.js"
import type { Element, ElementGap, ElementRef, Gap, Role, WindowFacts } from "../port/index.js"
import { readLimits } from "../port/index.js"
import * as Listing from "../read/Listing.js"

export interface WindowReading {
  readonly container: Container
  readonly root: Element | undefined
  /** The gaps that could hide anything in this window. */
  readonly gaps: ReadonlyArray<Gap>
}

export interface Reading {
  readonly windows: ReadonlyArray<WindowReading>
  /** The gaps that could hide a whole window, or the scope. */
  readonly gaps: ReadonlyArray<Gap>
}

/** A part of the desktop that was not read whole. */
interface BlindSpot {
  /** An element's ref, or a name for a window or for the list of windows. */
  readonly place: string
  readonly only?: ReadonlyArray<Role.Role> | undefined
}

/** An element as it was last seen. */
export interface Remembered extends Located {
  readonly parent: Remembered | undefined
  /** The web pages and frames that it is, or lies in. */
  readonly documents: ReadonlyArray<ElementRef>
  /** Whether the consumer has been told of it. Nameless wrappers are only kept track of. */
  readonly isListed: boolean
  /** The places of the blind spots that there were when the element was last seen. */
  readonly blindThen: ReadonlySet<string>
}

export type Memory = ReadonlyMap<ElementRef, Remembered>

export interface Difference {
  readonly memory: Memory
  /** What this reading showed, in reading order. */
  readonly inSight: ReadonlyArray<Remembered>
  readonly added: ReadonlyArray<Remembered>
  readonly changed: ReadonlyArray<{ readonly before: Remembered; readonly after: Remembered }>
  /** What is missing where no gap could hide it. It is still in `memory`, since one read can be torn. */
  readonly missing: ReadonlyArray<Remembered>
}

/** Scrolling through an endless list must not fill the memory. What is forgotten is never listed as removed. */
const mostOutOfSight = 2 * readLimits.elements

const listOfWindows = "the list of windows"
const placeOf = ({ id, pid }: WindowFacts) => `window ${id} of ${pid}`

const blindSpotsOf = ({ gaps, windows }: Reading): ReadonlyArray<BlindSpot> => [
  ...(gaps.length > 0 ? [{ place: listOfWindows }] : []),
  ...windows.flatMap(({ container: { window }, gaps, root }) => [
    ...(gaps.length > 0 ? [{ place: placeOf(window) }] : []),
    ...Elements.flatten(root).flatMap(({ gaps = [], ref }) =>
      gaps.filter(({ hides }) => hides === "children").map(({ only }) => ({ place: ref, only })),
    ),
  ]),
]

/** A blind spot hides what lay inside it. One that is new may also hide what has moved there from elsewhere. */
const mayHide = (reading: Reading, blindSpots: ReadonlyArray<BlindSpot>, old: Remembered) => {
  const isWindowListed = reading.windows.some(({ container }) => placeOf(container.window) === placeOf(old.window))
  const around = new Set([isWindowListed ? placeOf(old.window) : listOfWindows])
  for (let ancestor = old.parent; ancestor !== undefined; ancestor = ancestor.parent) around.add(ancestor.element.ref)
  return blindSpots.some(
    ({ only, place }) =>
      around.has(place) || (!old.blindThen.has(place) && (only === undefined || only.includes(old.element.role))),
  )
}

const watchedStates = ["enabled", "focused", "checked", "selected", "expanded"] as const

/**
 * The attributes that are compared, each under the name that a gap's `hides` uses. Bounds are not among them, or
 * scrolling would list every row as changed.
 */
const aspects = {
  title: ({ title }: Element) => title ?? "",
  value: Elements.readableValue,
  identifier: ({ identifier }: Element) => identifier ?? "",
  states: (element: Element) => watchedStates.filter((state) => Elements.is(element, state)).join(),
}
const aspectNames = Object.keys(aspects) as ReadonlyArray<keyof typeof aspects>

const isHidden = (element: Element, aspect: ElementGap["hides"]) => element.gaps?.some(({ hides }) => hides === aspect)

/** The element without its children. What could not be read this time stays as it was last read. */
const updated = (old: Element | undefined, element: Element): Element => {
  const kept = aspectNames.filter((aspect) => old && isHidden(element, aspect) && !isHidden(old, aspect))
  return {
    ...element,
    ...Object.fromEntries(kept.map((aspect) => [aspect, old?.[aspect]])),
    gaps: element.gaps?.filter(({ hides }) => !kept.some((aspect) => aspect === hides)),
    children: [],
  }
}

const differs = (before: Element, after: Element) =>
  before.role !== after.role ||
  aspectNames.some((aspect) => !isHidden(before, aspect) && aspects[aspect](before) !== aspects[aspect](after))

export const between = (before: Memory, reading: Reading, style: Listing.Style): Difference => {
  const blindSpots = blindSpotsOf(reading)
  const blindThen = new Set(blindSpots.map(({ place }) => place))
  const memory = new Map<ElementRef, Remembered>()
  const added: Array<Remembered> = []
  const changed: Array<Difference["changed"][number]> = []

  for (const { container, root } of reading.windows) {
    const { window } = container
    const parents = new Map<Element, Remembered>()
    for (const { element, isWorthListing } of root === undefined ? [] : Listing.rows(root, style)) {
      const old = before.get(element.ref)
      const isListed = isWorthListing || old?.isListed === true
      const parent = parents.get(element)
      const around = parent?.documents ?? container.documents ?? []
      const documents = Elements.isDocument(element) ? [...around, element.ref] : around
      const now = { window, element: updated(old?.element, element), parent, documents, isListed, blindThen }
      for (const child of element.children) parents.set(child, now)
      // Some toolkits show one element in two places, such as a popup that is a window and a child too.
      if (memory.has(element.ref)) continue
      memory.set(element.ref, now)
      if (isListed && !old?.isListed) added.push(now)
      else if (old?.isListed && differs(old.element, now.element)) changed.push({ before: old, after: now })
    }
  }

  const inSight = [...memory.values()]
  // The latest to go out of sight come first.
  const outOfSight = [...before.values()].filter(({ element }) => !memory.has(element.ref))
  const kept = outOfSight.slice(0, mostOutOfSight)
  for (const old of kept) memory.set(old.element.ref, old)
  return { memory, inSight, added, changed, missing: kept.filter((old) => !mayHide(reading, blindSpots, old)) }
}

export const forget = (memory: Memory, gone: ReadonlyArray<Located>): Memory => {
  const rest = new Map(memory)
  for (const { element } of gone) rest.delete(element.ref)
  return rest
}
