/** The frames inside a page, whose documents may be missing or out of date. */
import type { ElementGap } from "deskwait/port"
import type { CallBatch } from "../../atspi/CallBatch.js"
import type { Peer } from "../../atspi/Peer.js"
import { Accessible, type Reference } from "../../atspi/Protocol.js"
import type { Node } from "../../node/Node.js"
import * as Unpublished from "../../node/Unpublished.js"
import * as Lookups from "./Lookups.js"
import { documentAttributes } from "./Protocol.js"

export const frozen: ElementGap = {
  ...Unpublished.gap(
    "no_accessibility",
    "the browser does not update another site's frame that is out of view; scroll to it",
  ),
  reason: "obscured",
}
const noDocument = Unpublished.gap(
  "no_accessibility",
  "a frame has no document yet; it may load once it is scrolled to",
)

/** A frame smaller than this is ignored. Pages use such frames only to count visits and to pass messages. */
const smallestPx = 8
/** How long the first update after a frame comes into view is given to arrive. */
const catchUpMs = 500
const mostRemembered = 1_024

export const addressOf = Lookups.oncePerRead(async (calls, page) =>
  (await calls.ask(page, documentAttributes))?.get("URI"),
)

/**
 * Whether a frame is sure to be of the same site as its top page. A frame that is written inline is not, as it may be
 * sandboxed, and each local file is a site of its own.
 */
const isOfSameSite = (address: string | undefined, top: string | undefined) => {
  if (address === "about:blank") return true
  const [own, others] = [address, top].map((each) => (each && URL.canParse(each) ? new URL(each).origin : "null"))
  return own !== "null" && own === others
}

const topPageOver = async (calls: CallBatch, at: Reference): Promise<Reference | undefined> => {
  const page = (await Lookups.ancestorsInPage(calls, at)).at(-1)
  return page && ((await topPageOver(calls, page)) ?? page)
}

/** By the path of a document: when it can be trusted again, or Infinity while it is out of view. */
const freshAt = new WeakMap<Peer, Map<string, number>>()

/** Whether this is a document that Chromium has stopped updating, as it does with another site's frame out of view. */
export const isFrozen = Lookups.oncePerRead(async (calls, page) => {
  const times = freshAt.get(calls.peer) ?? new Map<string, number>()
  freshAt.set(calls.peer, times)
  if ((await Lookups.states(calls, page))?.has("showing") !== false) {
    if (times.get(page.path) === Number.POSITIVE_INFINITY) times.set(page.path, performance.now() + catchUpMs)
    return (times.get(page.path) ?? 0) > performance.now()
  }
  const top = await topPageOver(calls, page)
  if (top === undefined || isOfSameSite(await addressOf(calls, page), await addressOf(calls, top))) return false
  if (times.size === mostRemembered) times.clear()
  times.set(page.path, Number.POSITIVE_INFINITY)
  return true
})

/** Why what a frame shows can't be read, if it can't. `freezes` is for an engine that stops updating frames. */
export const gapOf = async ({ at }: Node, calls: CallBatch, freezes: boolean) => {
  const [page, box] = await Promise.all([Lookups.childAt(calls, at, 0), Lookups.box(calls, at)])
  if (box === undefined || Math.min(box.width, box.height) < smallestPx) return undefined
  if (page !== undefined) return freezes && (await isFrozen(calls, page)) ? frozen : undefined
  // A frame that has died meanwhile has no document either, and needs no gap.
  return (await calls.ask(at, Accessible.states))?.has("visible") ? noDocument : undefined
}
