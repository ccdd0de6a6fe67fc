/**
 * No app says by how much it is scaled, so that is taken from the size of a window over that of its frame. An app learns
 * of a new size after the desktop does, so a window that grows and keeps its shape looks scaled for a moment. A scale
 * therefore holds only for the two sizes that it was taken from.
 */
import type { Bounds, WindowFacts } from "deskwait/port"
import type { CallBatch } from "../atspi/CallBatch.js"
import type { Frame } from "../atspi/Frames.js"
import { Component, type Reference } from "../atspi/Protocol.js"

export interface Scaled {
  readonly frame: Reference
  /** How many of the screen's pixels make one of the toolkit's. */
  readonly scale: number
  /** The scale was only assumed, because the window and the frame had different shapes. */
  readonly isGuess: boolean
  readonly windowSize: string
  readonly frameSize: string
}

const sizeOf = (box: Bounds | null | undefined) => `${box?.width}x${box?.height}`

export const of = (window: WindowFacts, { at, extents }: Frame, scale: number | undefined): Scaled => ({
  frame: at,
  scale: scale ?? 1,
  isGuess: scale === undefined,
  windowSize: sizeOf(window.bounds),
  frameSize: sizeOf(extents),
})

const frameHasChanged = async ({ frame, frameSize }: Scaled, calls: CallBatch) => {
  const extents = await calls.ask(frame, Component.onScreen)
  return extents !== undefined && sizeOf(extents) !== frameSize
}

export const isOutdated = async (scaled: Scaled, window: WindowFacts, calls: CallBatch) =>
  sizeOf(window.bounds) !== scaled.windowSize || frameHasChanged(scaled, calls)

/** Whether the scale may have come from a change of size, which hardly ever gives a whole number. */
export const isSuspect = async (scaled: Scaled, calls: CallBatch) =>
  (scaled.isGuess || !Number.isInteger(scaled.scale)) && frameHasChanged(scaled, calls)
