/** What to tell the caller when input fails: above all, whether any of it may have been delivered. */
import { DesktopError, type Outcome } from "deskwait/port"
import * as Effect from "effect/Effect"
import * as Gaps from "../Gaps.js"
import { AXError, type Fault, type Receipt } from "../Protocol.js"

export const failed = (message: string) => new DesktopError({ reason: "action_failed", message })

export const notSent = (why: string) => failed(`Nothing was sent: ${why}.`)

const maybeSent = (why: string) => failed(`The action may have been delivered, but ${why}. Look before trying again.`)

const refusals: Partial<Record<Fault["reason"], string>> = {
  dead: "the element has gone",
  disabled: "it is disabled, even with its app in front",
  unsupported: "the element does not offer that",
  unfocused: "the window or the element lost the keyboard focus, or never got it",
  covered: "something else is in front of that point, or the element is out of view",
}

/** Why a request that changed nothing failed, as a clause. */
export const explain = (fault: Fault) => refusals[fault.reason] ?? Gaps.ofFault(fault, "the app", "the element").detail

/** The error for a failed request that sends input. A fault that the helper itself reported means that it sent none. */
export const ofFault = (fault: Fault) => {
  if (fault.reason === "late") return maybeSent("there was no answer in time")
  if (fault.reason === "lost" || fault.reason === "garbled") return maybeSent("the macOS helper failed")
  return notSent(explain(fault))
}

/** The AXErrors that leave it open whether an action was carried out. */
const inconclusive: ReadonlyArray<number> = [
  // AppKit often gives these for an action that it has carried out.
  AXError.failure,
  AXError.attributeUnsupported,
  AXError.actionUnsupported,
  // The helper checked just before that the element answers, so the action itself may have ended the element or its
  // app, as Quit does.
  AXError.invalidUIElement,
  AXError.cannotComplete,
]

export const ofReceipt = ({ code }: Receipt): Effect.Effect<Outcome, DesktopError> => {
  if (code === AXError.success) return Effect.succeed({})
  if (code === undefined)
    return Effect.succeed({ unconfirmed: "the app has not answered, as when it runs a dialog or a menu" })
  return inconclusive.includes(code)
    ? Effect.succeed({ unconfirmed: `the app answered with error ${code}, which it also does after acting` })
    : maybeSent(`the app reported a failure${Gaps.errorSuffix(code)}`)
}
