/** A field in an embedded page calls itself focused even while its window sends the keys to some other widget. */
import { readLimits } from "deskwait/port"
import type { CallBatch } from "../../../atspi/CallBatch.js"
import { Accessible, type Reference } from "../../../atspi/Protocol.js"

interface Finding {
  readonly holdsPage: boolean
  readonly hasFocus: boolean
}

const look = async (calls: CallBatch, at: Reference, depth: number): Promise<Finding> => {
  if (at.owner !== calls.peer.name) return { holdsPage: true, hasFocus: false }
  const states = await calls.ask(at, Accessible.states)
  // A table's cells may be millions, and it has the focus itself when one of them does.
  const isOpened = !states?.has("managesDescendants") && depth < readLimits.depth
  const children = (isOpened && (await calls.ask(at, Accessible.children))) || []
  const below = await Promise.all(children.map((child) => look(calls, child, depth + 1)))
  const holdsPage = below.some((each) => each.holdsPage)
  const isFocused = states?.has("focused") === true && states.has("showing") && !holdsPage
  return { holdsPage, hasFocus: isFocused || below.some((each) => each.hasFocus) }
}

/** Whether `field` lies in another process's page, and one of the app's own widgets would take its keys. */
export const isElsewhere = async (calls: CallBatch, field: Reference) => {
  if (field.owner === calls.peer.name) return false
  const frames = (await calls.ask(calls.peer.root, Accessible.children)) ?? []
  const findings = frames.map(async (frame) => {
    const isActive = (await calls.ask(frame, Accessible.states))?.has("active")
    return isActive && (await look(calls, frame, 0)).hasFocus
  })
  return (await Promise.all(findings)).includes(true)
}
