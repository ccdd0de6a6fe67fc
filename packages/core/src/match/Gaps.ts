/** The kinds of gap. Inside core a gap keeps the element that it lies in; results carry only its reason and detail. */
import type { Element, ElementGap, Gap, GapReason } from "../port/index.js"

export interface Placed extends ElementGap {
  readonly place: Element
}

export const placed = (place: Element, gap: ElementGap): Placed => ({ ...gap, place })

export const isPlaced = (gap: Gap): gap is Placed => "place" in gap

export const withoutPlace = ({ detail, reason }: Gap): Gap => ({ reason, detail })

/** The app shows something that it does not publish. What it does publish was read whole. */
export const isLasting = (gap: Gap) => gap.reason === "virtualized" || (isPlaced(gap) && gap.isLasting === true)

const standing: ReadonlyArray<GapReason> = [
  "no_accessibility",
  "obscured",
  "partial_inventory",
  "truncated_depth",
  "truncated_children",
]

/** It comes of how the desktop is, and not of a read that failed, so the next read will have it in the same place. */
export const isStanding = (gap: Gap) => isLasting(gap) || standing.includes(gap.reason)

/** The read went wrong or ran out of time, so the next may well see more. */
export const isFailure = ({ reason }: Gap) =>
  reason === "incomplete_read" || reason === "unresponsive" || reason === "truncated_deadline"

/** A standing gap over part of the tree, which hides a thing or not according to where that thing lies. */
export const isOverChildren = (gap: Gap): gap is Placed => isPlaced(gap) && gap.hides === "children" && isStanding(gap)

/** The same for one gap in every read. A placed gap's detail is left out, since it may count rows. */
export const keyOf = (gap: Gap) => `${gap.reason} ${isPlaced(gap) ? `${gap.hides} ${gap.place.ref}` : gap.detail}`
