import { type ActionsService, DesktopError } from "deskwait/port"
import * as Effect from "effect/Effect"
import * as Gaps from "./Gaps.js"
import type { Helper } from "./Helper.js"
import * as Protocol from "./Protocol.js"
import { AXError, type Fault } from "./Protocol.js"

const withinMs = 4_000

const notSent = (why: string) => new DesktopError({ reason: "action_failed", message: `Nothing was sent: ${why}.` })

const maybeSent = (why: string) =>
  new DesktopError({
    reason: "action_failed",
    message: `The action may have been delivered, but ${why}. Look before trying again.`,
  })

const ofFault = (fault: Fault) => {
  if (fault.reason === "late") return maybeSent("there was no answer in time")
  if (fault.reason === "lost" || fault.reason === "garbled") return maybeSent("the macOS helper failed")
  return notSent(
    fault.reason === "dead" ? "the element has gone" : Gaps.ofFault(fault, "the app", "the element").detail,
  )
}

/** An app that had just answered, and then did not return from the action, is running the dialog that it opened. */
const ofReceipt = ({ code }: Protocol.Receipt) => {
  if (code === undefined || code === AXError.success) return Effect.void
  if (code === AXError.actionUnsupported) return notSent("the element can't be pressed")
  return maybeSent(`the app reported a failure${Gaps.errorName(code)}`)
}

export const make = (helper: Helper): ActionsService => {
  const act = (request: Protocol.Request<Protocol.Receipt>) =>
    helper.act(request, withinMs).pipe(Effect.catchTag("Fault", ofFault), Effect.flatMap(ofReceipt), Effect.as({}))
  return {
    perform: (action) => {
      if (action._tag === "Click" && action.button === "left" && action.clicks === 1)
        return act(Protocol.press({ pid: action.window.pid, ref: action.element.ref }))
      if (action._tag !== "Type") return notSent("there is no way to do that")
      return act(Protocol.setValue({ pid: action.window.pid, ref: action.element.ref, text: action.text }))
    },
  }
}
