/**
 * GTK 4 announces a new size for a widget and then for each container that grew with it, from the inside out. What
 * changed is in the first of them, so a look need not read all that the others hold.
 */
import type { Peer } from "../atspi/Peer.js"
import type { Reference } from "../atspi/Protocol.js"
import * as Ancestors from "../tree/Ancestors.js"

/** The events of one layout come within a frame. */
const oneLayoutMs = 16

/** Gives the element whose resizing is the likely cause of this one's, which may be the element itself. */
export const track = () => {
  let latest: { readonly at: Reference; readonly heardAt: number } | undefined
  return (peer: Peer, at: Reference) => {
    const heardAt = performance.now()
    if (!latest || heardAt - latest.heardAt > oneLayoutMs || !Ancestors.likelyHolds(peer, at, latest.at))
      latest = { at, heardAt }
    return latest.at
  }
}
