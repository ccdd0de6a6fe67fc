/**
 * A camera that takes a whole screenshot each time. It is for a system that gives a PNG of a window's own pixels, even
 * under other windows, and does not announce when a window is redrawn.
 */
import type { Camera, DesktopService, Gap, WindowFacts } from "deskwait/port"
import * as Effect from "effect/Effect"
import * as PngDecoder from "./PngDecoder.js"
import * as Unseen from "./Unseen.js"

/** Gives a gap if a window that is on the screen still can't be seen, as when others cover all of it. */
export type HiddenBy = (window: WindowFacts, withinMs: number) => Effect.Effect<Gap | undefined>

const unreadable = Unseen.none("incomplete_read", "the screenshot is a kind of PNG that can't be read")

export const camera = (capture: DesktopService["capture"], hiddenBy: HiddenBy): Camera => {
  const exposure = Unseen.afterExposure()
  let wasHidden = false

  const take: Camera["take"] = (window, withinMs) =>
    Effect.gen(function* () {
      const isAway = window.isMinimized || !window.isOnScreen
      const gap = isAway ? Unseen.away(window).gaps[0] : yield* hiddenBy(window, withinMs)
      if (wasHidden) exposure.expose()
      wasHidden = gap !== undefined
      if (gap !== undefined) return { value: undefined, gaps: [gap] }

      const { gaps, value } = yield* capture(window, withinMs)
      if (value === undefined || gaps.length > 0) return { value: undefined, gaps }
      const png = Buffer.from(value.buffer, value.byteOffset, value.byteLength)
      const header = PngDecoder.header(png)
      if (header === undefined) return unreadable
      const scale = header.width / (window.bounds?.width || header.width)
      return yield* Effect.match(
        Effect.tryPromise(() => PngDecoder.decode(png, header)),
        {
          onFailure: () => unreadable,
          onSuccess: (picture) => ({ value: { ...picture, scale, hidden: exposure.hiddenParts(picture) }, gaps: [] }),
        },
      )
    })
  return { take }
}
