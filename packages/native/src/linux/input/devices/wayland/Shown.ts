import type { Bounds } from "deskwait/port"
import type { Peer } from "../../../atspi/Peer.js"
import type { Point } from "../../Point.js"
import type { Obstacle, Seat, Spot } from "../Seat.js"

/** A spot that the window was found to lie under. */
export interface Located extends Point {
  readonly screen: Bounds
}

/** A window as its compositor shows it. */
export interface Shown extends Pick<Seat, "lacksFocus" | "raise" | "close"> {
  /** Where the spot is on the screen, or why a click there would not reach the window. */
  readonly locate: (spot: Spot) => Promise<Located | NonNullable<Obstacle>>
  /** The app that draws it, if that is on the accessibility bus. */
  readonly peer: () => Promise<Peer | undefined>
}

/** A pointer that goes wherever it is told, with no idea of what lies there. */
export interface RawPointer {
  readonly move: (to: Located) => Promise<Obstacle>
  /** Buttons go by their codes in Linux's input layer. */
  readonly button: (code: number, isDown: boolean) => Promise<void>
  readonly wheel: (axis: "vertical" | "horizontal", notches: number) => Promise<void>
}

export const outside = "that point is outside the window, or off the screen"
