import { DesktopError } from "../port/index.js"

export const failed = (message: string) => new DesktopError({ reason: "action_failed", message })

const untouched = "Nothing was done. "

export const refused = (why: string) => failed(untouched + why)

/** Rewords a failure that came after part of the action was done, when "Nothing was done" would be untrue. */
export const after = (done: string) => (error: DesktopError) =>
  new DesktopError({ reason: error.reason, message: `${done} ${error.message.replace(untouched, "")}` })

export const answerFirst = "Answer or close the dialog first."
