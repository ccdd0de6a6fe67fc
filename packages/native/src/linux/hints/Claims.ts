/**
 * Tells an event that shows a change from one that only repeats itself, as when an app sets a label to the text that it
 * has. A change that is undone within milliseconds is in no read, so its events are the only sign of it.
 */
import type { ElementRef } from "deskwait/port"
import type { Announcement } from "../atspi/Events.js"

/**
 * The attributes that settling compares. Children are left out, since an app that rebuilds them announces a change
 * though nothing looks different.
 */
const compared =
  /^(text at |accessible-(name|description)$|(showing|enabled|sensitive|checked|selected|expanded|busy)$)/

const mostRemembered = 2_000
const longestValue = 200

/** Gives a test of whether a claim differs from the previous one about the same attribute of the same element. */
export const track = () => {
  const latest = new Map<string, string>()
  return (ref: ElementRef, claim: Announcement["claim"]) => {
    if (claim === undefined || !compared.test(claim.attribute)) return false
    const [key, value] = [`${ref} ${claim.attribute}`, claim.value.slice(0, longestValue)]
    const before = latest.get(key)
    if (latest.size >= mostRemembered) latest.clear()
    latest.set(key, value)
    return before !== undefined && before !== value
  }
}
