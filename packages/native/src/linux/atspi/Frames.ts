import type { Bounds } from "deskwait/port"
import * as WindowId from "../windows/WindowId.js"
import type { CallBatch } from "./CallBatch.js"
import * as NativeRole from "./NativeRole.js"
import { Accessible, Component, nullPath, type Reference } from "./Protocol.js"
import type { States } from "./States.js"

/** A top-level object of an app, whatever its role. */
export interface Frame {
  readonly at: Reference
  readonly native: string
  readonly states: States
  readonly name: string
  readonly extents: Bounds | undefined
}

const mostFrames = 1_000
const attempts = 3

/**
 * Whether a frame is open. Qt keeps hidden dialogs in its tree, with neither of these two states. Either state is
 * enough, because a minimized Firefox is visible but not showing.
 */
export const isOpen = (states: States) => !states.has("defunct") && (states.has("visible") || states.has("showing"))

const read = async (calls: CallBatch, at: Reference): Promise<Frame | undefined> => {
  const [role, states, name, extents] = await Promise.all([
    calls.ask(at, Accessible.role),
    calls.ask(at, Accessible.states),
    calls.ask(at, Accessible.name),
    calls.ask(at, Component.onScreen),
  ])
  if (role === undefined || states === undefined || name === undefined) return undefined
  return { at, native: NativeRole.nameOf(role), states, name, extents }
}

/** The open frames, oldest first, and whether that is all of them. */
export const list = async (calls: CallBatch) => {
  for (let attempt = 1; ; attempt++) {
    const listed = await calls.ask(calls.peer.root, Accessible.children)
    const real = listed?.filter(({ path }) => path !== nullPath) ?? []
    const frames = await Promise.all(real.slice(0, mostFrames).map((at) => read(calls, at)))
    const found = frames.filter((frame) => frame !== undefined)
    // A null child is usually a frame that is being made or destroyed, so the list is read again. If the null is still
    // there at the last attempt, and there are real frames too, it is ignored.
    const isLast = attempt === attempts
    const isWhole = found.length === (isLast && found.length > 0 ? real : listed)?.length
    if (isWhole || isLast) return { frames: found.filter(({ states }) => isOpen(states)), isWhole }
  }
}

/** The id of a window that is known only by its frame. */
export const windowId = ({ owner, path }: Reference) => WindowId.derive(owner + path)

/** A modal Gtk.Window has the role of any other window, and only its state tells it apart. */
export const isDialog = ({ native, states }: Frame) =>
  states.has("modal") || /^(dialog|alert|\w+ chooser)$/.test(native)
