/** Tells a page that lives on out of sight from one that has gone. */
import type { Gap } from "deskwait/port"
import type { CallBatch } from "../../atspi/CallBatch.js"
import { type Reference, rootPath } from "../../atspi/Protocol.js"
import * as Lookups from "./Lookups.js"
import * as Subframes from "./Subframes.js"

const inBackground: Gap = { reason: "obscured", detail: "the page that held it is in a tab that is not in front" }

/**
 * Whether a page is in a background tab, as opposed to having been left for another page. A background page is still
 * the child of its view, or in Chromium has no parent. A page that was left is kept for the Back button, and still
 * names its view as its parent, but the view no longer lists it.
 */
const isInBackground = async (calls: CallBatch, page: Reference) => {
  let below = page
  for await (const at of Lookups.ancestors(calls, page)) {
    // An embedded page's own objects end here, and the app need not list a view that it has hidden.
    if (at.owner !== page.owner || at.path === rootPath) return true
    if (!(await Lookups.isListed(calls, below, at))) return false
    below = at
  }
  return (await Lookups.native(calls, below)) === "document web"
}

/** Why an object that a read could not reach may yet be there. Undefined if it has gone, or is no page. */
export const gapAt = async (at: Reference, calls: CallBatch): Promise<Gap | undefined> => {
  const [native, states] = await Promise.all([Lookups.native(calls, at), Lookups.states(calls, at)])
  if (native !== "document web" || states?.has("defunct") !== false) return undefined
  if (!(await isInBackground(calls, at))) return undefined
  return (await Subframes.isFrozen(calls, at)) ? Subframes.frozen : inBackground
}
