/** What each kind of desktop supplies for real input to one window. Devices.ts has the rules that they share. */

import type { Bounds } from "deskwait/port"
import type { Point } from "../Point.js"
import type { Stroke } from "./Strokes.js"

export type Button = "left" | "middle" | "right"

/** Why input must not be sent now, as a clause, or undefined if it may be. */
export type Obstacle = string | undefined

export const closed = "the window has closed"
export const unfocused = "the window does not have the focus"
export const covered = "another window lies over that point"
export const underPopup = "a menu or a tooltip of the app lies over that point"

export const notSent = (obstacle: Obstacle) => obstacle && `${obstacle}, so nothing was sent`

/** Some keys that are ready to go. */
export interface Run {
  readonly length: number
  /** Sends all of them, or none if the window would not get them. */
  readonly send: () => Promise<Obstacle>
}

export interface Keyboard {
  /** The keyboard checks the focus and sends a run in one step, so no key can reach another window in between. */
  readonly isAtomic: boolean
  /** Gets ready for all of the strokes before the first is sent, or says why one of them can't be made here. */
  readonly ready?: (strokes: ReadonlyArray<Stroke>) => Promise<Obstacle>
  /** Makes a run of as many of the first strokes as it can, and at least one. `later` are some that will follow. */
  readonly prepare: (strokes: ReadonlyArray<Stroke>, later: ReadonlyArray<Stroke>) => Promise<Run>
}

/** A point on the screen at which the window must lie under the pointer. */
export interface Spot extends Point {
  /** A menu or a drop-down list of the window's app may lie there instead. */
  readonly inPopup: boolean
  /** Any popup of the app may lie there, a tooltip too. This is for a move, and never for a press. */
  readonly isPassing?: boolean
}

export const clickPace = {
  /** Chromium does not take two clicks for a double click if they carry the same time, which is in milliseconds. */
  betweenMs: 10,
  /**
   * How long a press lasts. An app that waits for something while it handles a press, as Pluma does for the
   * clipboard, would otherwise handle the release first.
   */
  holdMs: 40,
}

export interface Pointer {
  /** Each of these sends nothing if something else lies at the spot. */
  readonly move: (spot: Spot) => Promise<Obstacle>
  readonly click: (spot: Spot, button: Button, clicks: number) => Promise<Obstacle>
  /** In notches, to the right and down. */
  readonly wheel: (spot: Spot, dx: number, dy: number) => Promise<Obstacle>
}

export interface OpenMenu {
  /** Without a grab, it may be there only because the pointer rests on something, as the preview of a tab is. */
  readonly hasGrab: boolean
  /** Its own box, and those of any submenus. */
  readonly boxes: ReadonlyArray<Bounds>
}

export interface Seat {
  /** The device, or why this desktop has none and what would give it one. */
  readonly keyboard: () => Promise<Keyboard | string>
  readonly pointer: () => Promise<Pointer | string>
  /** Why keys would not reach the window now. */
  readonly lacksFocus: () => Promise<Obstacle>
  /** The menu or other popup that the window has open, if it may take any input. Only X tells. */
  readonly openMenu: () => Promise<OpenMenu | undefined>
  /** Asks for the window to be brought forward, and says why if there is no way to ask. */
  readonly raise: () => Promise<Obstacle>
  /** Asks the window to close, and says why if there is no way to ask. */
  readonly close: () => Promise<Obstacle>
  /** Waits until the app has read all that was sent, or the window has gone. False if it has not shown so in time. */
  readonly landed: () => Promise<boolean>
  /** Puts back whatever was changed. It runs after an interruption too. */
  readonly release: () => Promise<void>
}
