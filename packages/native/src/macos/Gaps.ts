/** Converts the helper's faults into gaps. */
import type { Gap } from "deskwait/port"
import type { Fault } from "./Protocol.js"

export const locked: Gap = { reason: "locked", detail: "the screen is locked" }

export const errorSuffix = (code: number | undefined) => (code === undefined ? "" : ` (error ${code})`)

/** `app` names the process that was asked, and `what` names the thing that could not be read. */
export const ofFault = ({ code, reason }: Fault, app: string, what: string): Gap => {
  switch (reason) {
    case "locked":
      return locked
    case "unresponsive":
      return { reason, detail: `${app} is not responding` }
    case "deadline":
    case "late":
      return { reason: "truncated_deadline", detail: `time ran out while reading ${what}` }
    case "lost":
      return { reason: "incomplete_read", detail: `the macOS helper ended while reading ${what}` }
    case "garbled":
    case "malformed":
      return { reason: "incomplete_read", detail: `the macOS helper's reply about ${what} made no sense` }
    case "detached":
      return { reason: "obscured", detail: "the page that held it is in a tab that is not in front" }
    case "dead":
      return { reason: "incomplete_read", detail: `${what} went away during the read` }
    default:
      return { reason: "incomplete_read", detail: `${what} could not be read${errorSuffix(code)}` }
  }
}
