import type { ElementRef } from "deskwait/port"
import type { Peer } from "../atspi/Peer.js"
import type { Reference } from "../atspi/Protocol.js"

/** The ref includes the pid, because a restarted bus gives out the same names again, to other processes. */
export const of = ({ pid }: Peer, { owner, path }: Reference): ElementRef => `${pid} ${owner} ${path}`

/** The ref of one run of an object's own text. A run is not an object, so it is named by its holder and its index. */
export const ofRun = (holder: ElementRef, index: number): ElementRef => `${holder} ${index}`

/** The object that a ref names. Undefined if the ref does not belong to this app. */
export const parse = (peer: Peer, ref: ElementRef) => {
  const [, pid, owner, path, run] = /^(\d+) (:?[\w-]+(?:\.[\w-]+)+) ((?:\/\w+)+)( \d+)?$/.exec(ref) ?? []
  if (Number(pid) !== peer.pid || owner === undefined || path === undefined) return undefined
  return { at: { owner, path }, isRun: run !== undefined }
}
