import type { Outcome } from "deskwait/port"

/** For a control that was set without its app being told. Reading it back would prove nothing, so this is final. */
export const unheard = (why: string): Outcome => ({
  isVerified: true,
  unconfirmed: `it was set, but the app may not have noticed: ${why}`,
})
