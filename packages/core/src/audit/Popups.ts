/** Each popup that an app has on the screen must be somewhere in its tree. */
import type { Bounds, Element, ElementRef } from "../port/Element.js"
import { unpublished } from "./Unpublished.js"

/** A popup's surface also holds its shadow, its arrow and its scroll bar. */
const widestRim = 48

/** Whether an element with this box is what the popup shows. `scale` converts the box's pixels to the popup's. */
export const fillsPopup = (popup: Bounds, box: Bounds, scale = 1, hasPosition = true) => {
  const isNear = (inner: number, outer: number, rim: number) => Math.abs(inner * scale - outer) <= rim * scale
  return (
    isNear(box.width, popup.width, 2 * widestRim) &&
    (!hasPosition || (isNear(box.x, popup.x, widestRim) && isNear(box.y, popup.y, widestRim))) &&
    // A long list or menu is taller than the popup that scrolls it.
    (isNear(box.height, popup.height, 2 * widestRim) || box.height * scale > popup.height)
  )
}

/** Makes a placeholder element to carry the gap of a popup that is on the screen but not in the tree. */
export const popupStandIn = (
  { bounds, isTooltip }: { readonly bounds: Bounds; readonly isTooltip: boolean },
  own: { readonly ref: ElementRef; readonly nativeRole: string; readonly hasBounds: boolean },
): Element => {
  const { x, y, width, height } = bounds
  const detail = `a ${isTooltip ? "tooltip" : "popup"} (${width}×${height} at ${x},${y}) is open, but the app publishes nothing of it`
  const gap = unpublished("no_accessibility", detail)
  return {
    ref: own.ref,
    role: isTooltip ? "tooltip" : "unknown",
    nativeRole: own.nativeRole,
    bounds: own.hasBounds ? bounds : undefined,
    states: [],
    children: [],
    gaps: isTooltip
      ? [
          { ...gap, only: ["static_text"] },
          { ...gap, hides: "title" },
        ]
      : [{ ...gap, only: undefined }],
  }
}
