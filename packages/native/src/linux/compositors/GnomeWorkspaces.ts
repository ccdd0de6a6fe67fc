/** GNOME Shell draws a dot for each workspace in its Activities button, and the active one's is wider. */
import type { CallBatch } from "../atspi/CallBatch.js"
import * as NativeRole from "../atspi/NativeRole.js"
import type { Peer } from "../atspi/Peer.js"
import { Accessible, Component, type Reference } from "../atspi/Protocol.js"

/** The button is the first thing in the top bar, this many levels below the bar's layer. */
const buttonDepth = 4

const buttons = new WeakMap<Peer, Reference>()

const buttonIn = async (calls: CallBatch, at: Reference, depth = 0): Promise<Reference | undefined> => {
  if (depth === buttonDepth) {
    return (await NativeRole.ask(calls, at)) === "toggle button" ? at : undefined
  }
  const [first] = (await calls.ask(at, Accessible.children)) ?? []
  return first && buttonIn(calls, first, depth + 1)
}

const findButton = async (calls: CallBatch, screen: Reference) => {
  const layers = (await calls.ask(screen, Accessible.children)) ?? []
  return (await Promise.all(layers.map((layer) => buttonIn(calls, layer)))).find(Boolean)
}

/**
 * Whether every window is on the active workspace. By default the shell keeps an empty workspace at the end, so that is
 * the case if there is one dot, or there are two and the first is the active one.
 */
export const isOnlyOneInUse = async (calls: CallBatch, screen: Reference) => {
  const button = buttons.get(calls.peer) ?? (await findButton(calls, screen))
  if (button === undefined) return false
  buttons.set(calls.peer, button)
  const [row] = (await calls.ask(button, Accessible.children)) ?? []
  const dots = (row && (await calls.ask(row, Accessible.children))) ?? []
  if (dots.length !== 2) return dots.length === 1
  const [first, second] = await Promise.all(dots.map((dot) => calls.ask(dot, Component.inWindow)))
  return first !== undefined && second !== undefined && first.width > 3 * second.width
}
