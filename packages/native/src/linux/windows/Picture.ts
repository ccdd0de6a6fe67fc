import type { Gap, Reading } from "deskwait/port"

/** A PNG, or the reason why there is none. */
export type Picture = Reading<Uint8Array | undefined>

export const none = (reason: Gap["reason"], detail: string): Picture => ({
  value: undefined,
  gaps: [{ reason, detail }],
})
