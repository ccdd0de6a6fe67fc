/** The kinds of gap. Inside core a gap keeps the element that it lies in; results carry only its reason and detail. */
import type { Element, ElementGap, Gap, GapReason } from "../port/index.js"

export interface Placed extends ElementGap {
  readonly place: Element
}

export const placed = (place: Element, gap: ElementGap): Placed => ({ ...gap, place })

export const isPlaced = (gap: Gap): gap is Placed => "place" in gap

export const withoutPlace = ({ detail, reason }: Gap): Gap => ({ reason, detail })

/** Whether the gap is something that the app shows and does not publish. What it does publish was read whole. */
export const isLasting = (gap: Gap) => gap.reason === "virtualized" || (isPlaced(gap) && gap.isLasting === true)

const standing: ReadonlyArray<GapReason> = [
  "no_accessibility",
  "obscured",
  "partial_inventory",
  "truncated_depth",
  "truncated_children",
]

/** Whether the gap comes of how the desktop is, and not of a failed read, so that the next read will have it too. */
export const isStanding = (gap: Gap) => isLasting(gap) || standing.includes(gap.reason)

/** Whether the read went wrong or ran out of time, so that the next may well see more. */
export const isFailure = ({ reason }: Gap) =>
  reason === "incomplete_read" || reason === "unresponsive" || reason === "truncated_deadline"

/** Whether this is a standing gap over an element's children. Such a gap hides only the things that lie there. */
export const isOverChildren = (gap: Gap): gap is Placed => isPlaced(gap) && gap.hides === "children" && isStanding(gap)

/**
 * A key by which one gap is recognized from read to read. A placed gap's detail is left out, since it may hold a count
 * of rows that changes.
 */
export const keyOf = (gap: Gap) => `${gap.reason} ${isPlaced(gap) ? `${gap.hides} ${gap.place.ref}` : gap.detail}`
