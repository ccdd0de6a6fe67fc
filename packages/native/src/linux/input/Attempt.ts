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
  /** The rules of whatever draws the element. One action reaches another through them, so that hooks apply there too. */
  readonly rules: InputRules
  readonly devices: Devices
  /** Throws if the element is no longer what was asked for. It is due after any delay, just before sending. */
  readonly recheck: () => Promise<void>
}

/** `problem` is a clause that ends by saying what may have been delivered. */
export const failure = (problem: string) =>
  new DesktopError({ reason: "action_failed", message: `The action failed: ${problem}.` })

/** A call that got no answer leads to all sorts of conclusions, so an app that fell silent is blamed instead. */
export const refusal = ({ calls }: Pick<Visit, "calls">, why: string) =>
  failure(`${calls.gap?.detail ?? why}, so nothing was sent`)

/** Throws the problem that a device reports, if it reports one. */
export const orFail = async (sent: Promise<string | undefined>) => {
  const problem = await sent
  if (problem !== undefined) throw failure(problem)
}
