/** What every action on an element is given, and how it says that it failed. */
import { DesktopError } from "deskwait/port"
import type { Reference } from "../atspi/Protocol.js"
import type { Visit } from "../node/Toolkit.js"
import type { Session } from "../Session.js"
import type { Devices } from "./devices/Devices.js"
import type { InputRules } from "./Rules.js"

/** One try at an action. It is a `Visit` too, so that whatever reads a node can be used in it. */
export interface Attempt extends Visit {
  readonly session: Session
  readonly frame: Reference
  /**
   * The rules of whatever draws the element. One action calls another through these, so that the toolkit's own versions
   * apply there too.
   */
  readonly rules: InputRules
  readonly devices: Devices
  /** Throws if the element is no longer what was asked for. Call it after any delay, just before sending. */
  readonly recheck: () => Promise<void>
}

/** `problem` is a clause that ends by saying what may have been delivered. */
export const failure = (problem: string) =>
  new DesktopError({ reason: "action_failed", message: `The action failed: ${problem}.` })

/**
 * The error for an action that sent nothing. If the app fell silent, that is given as the reason instead of `why`,
 * which may only be a wrong conclusion from a missing answer.
 */
export const refusal = ({ calls }: Pick<Visit, "calls">, why: string) =>
  failure(`${calls.gap?.detail ?? why}, so nothing was sent`)

/** Throws the problem that a device reports, if it reports one. */
export const orFail = async (sent: Promise<string | undefined>) => {
  const problem = await sent
  if (problem !== undefined) throw failure(problem)
}
