/**
 * On a scaled screen, Chromium measures a page in the device's pixels and the rest of its window in scaled ones. A page
 * fills the view that holds it, so their two boxes tell how the units compare.
 */
import type { CallBatch } from "../../atspi/CallBatch.js"
import type { Reference } from "../../atspi/Protocol.js"
import type { Node } from "../../node/Node.js"
import type { Visit } from "../../node/Toolkit.js"
import { isWayland } from "../../windows/WindowId.js"
import * as Lookups from "./Lookups.js"

/** Scales are multiples of this, so rounding to it undoes the rounding of the boxes. */
const finestStep = 1 / 120

const isDocument = async (calls: CallBatch, at: Reference) => (await Lookups.native(calls, at)) === "document web"

/** The outermost page around an object, or the object itself if it is that page. */
const outermostPage = Lookups.oncePerRead(async (calls, from) => {
  let page = (await isDocument(calls, from)) ? from : undefined
  for await (const at of Lookups.ancestors(calls, from)) if (await isDocument(calls, at)) page = at
  return page
})

/** How many of a page's pixels make one of its window's. Undefined if the page and its view differ in shape. */
const densityOf = async (calls: CallBatch, page: Reference) => {
  const holder = await Lookups.parent(calls, page)
  const [own, view] = await Promise.all([Lookups.box(calls, page), holder && Lookups.box(calls, holder)])
  if (own === undefined || view === undefined) return undefined
  const density = Math.round(own.width / view.width / finestStep) * finestStep
  return Math.abs(view.height * density - own.height) <= 2 * density ? density : undefined
}

export const of = async (node: Node, { calls, scale, window }: Visit) => {
  // A compositor may count in scaled pixels as the window does, so on Wayland a scale of 1 proves nothing.
  const mayDiffer = scale !== 1 || isWayland(window)
  if (!mayDiffer || !(node.isInPage || node.isPage)) return scale
  // A search gives no ancestors, so what it finds may turn out to be one of the browser's own controls.
  const page = await outermostPage(calls, node.at)
  if (page === undefined) return scale
  const density = await densityOf(calls, page)
  return density === undefined ? 1 : scale / density
}
