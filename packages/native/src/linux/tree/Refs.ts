import type { ElementRef } from "deskwait/port"
import type { Peer } from "../atspi/Peer.js"
import type { Reference } from "../atspi/Protocol.js"

/** A new bus gives out the same names again, but not to the same process. */
export const of = ({ pid }: Peer, { owner, path }: Reference): ElementRef => `${pid} ${owner} ${path}`

/** A run of an object's own text, which is no object itself. */
export const ofRun = (holder: ElementRef, index: number): ElementRef => `${holder} ${index}`

/** Undefined if it is not one of this app's. */
export const parse = (peer: Peer, ref: ElementRef) => {
  const [, pid, owner, path, run] = /^(\d+) (:?[\w-]+(?:\.[\w-]+)+) ((?:\/\w+)+)( \d+)?$/.exec(ref) ?? []
  if (Number(pid) !== peer.pid || owner === undefined || path === undefined) return undefined
  return { at: { owner, path }, isRun: run !== undefined }
}
