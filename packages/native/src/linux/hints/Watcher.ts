import type { ElementRef } from "deskwait/port"
import type { Bus } from "../atspi/Bus.js"
import { Deadline, silenceMs } from "../io/Deadline.js"
import type { Session } from "../Session.js"

export type Emit = (near?: ElementRef, isChange?: boolean) => void

/** Hints once it is live, and ends when its connection does. It leaves nothing once `signal` aborts. */
export type Watcher = (session: Session, hint: Emit, signal: AbortSignal) => Promise<unknown>

export const listPeers = (bus: Bus, signal: AbortSignal) => bus.list(new Deadline(silenceMs, signal))
