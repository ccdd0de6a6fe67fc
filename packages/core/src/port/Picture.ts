import type * as Effect from "effect/Effect"
import type * as Stream from "effect/Stream"
import type { WindowFacts } from "./Desktop.js"
import type { Bounds } from "./Element.js"
import type { Gap, Reading } from "./Gap.js"

/** A rectangle of pixels. */
export interface Picture {
  readonly width: number
  readonly height: number
  /** One 0xRRGGBB for each pixel, row by row from the top left. The array is never changed once it is handed over. */
  readonly pixels: Uint32Array
}

/** A part of a picture that does not show what the window draws there, such as one under another window. */
export interface HiddenPart extends Gap {
  /** In the picture's pixels. */
  readonly box: Bounds
}

/** A picture of something on a screen. */
export interface ScreenPicture extends Picture {
  /** How many of its pixels make one unit of a window's bounds: 2 on a Retina screen. */
  readonly scale: number
}

/** A picture of all that lies within a window's bounds. */
export interface WindowPicture extends ScreenPicture {
  readonly hidden: ReadonlyArray<HiddenPart>
}

/** Takes one picture of a window after another. */
export interface Camera {
  /** What the window shows now, or a gap that says why that can't be seen. It never raises a prompt. */
  readonly take: (window: WindowFacts, withinMs: number) => Effect.Effect<Reading<WindowPicture | undefined>>
  /**
   * Emits once when the subscription is live, and then whenever the picture may differ from the one that was last
   * taken. Each element is the box that was repainted, if that is known. A camera without this stream is polled.
   */
  readonly repaints?: Stream.Stream<Bounds | undefined> | undefined
}
