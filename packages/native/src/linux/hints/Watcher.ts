import type { ElementRef } from "deskwait/port"
import type { Bus } from "../atspi/Bus.js"
import { Deadline, silenceMs } from "../io/Deadline.js"
import type { Session } from "../Session.js"

export type Emit = (near?: ElementRef, isChange?: boolean) => void

/**
 * A source of hints. It hints once when it starts to listen, and ends when its connection does. It must release
 * everything when `signal` aborts.
 */
export type Watcher = (session: Session, hint: Emit, signal: AbortSignal) => Promise<unknown>

export const listPeers = (bus: Bus, signal: AbortSignal) => bus.list(new Deadline(silenceMs, signal))
