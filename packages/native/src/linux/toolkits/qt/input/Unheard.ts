import type { Outcome } from "deskwait/port"

/** The outcome for a control that was set without its app being told. */
export const unheard = (why: string): Outcome => ({
  mayBeUnheard: true,
  unconfirmed: `it was set, but the app may not have noticed: ${why}`,
})
