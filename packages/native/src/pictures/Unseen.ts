/** Why a window, or a part of it, can't be seen. */
import { type Bounds, Box, type Gap, type HiddenPart, type WindowFacts } from "deskwait/port"

export const none = (reason: Gap["reason"], detail: string) => ({ value: undefined, gaps: [{ reason, detail }] })

export const closed = none("incomplete_read", "the window has closed")
export const offScreen = none("obscured", "the window is not on the screen")
export const covered = none("obscured", "other windows cover the window")

export const away = ({ isMinimized }: WindowFacts) =>
  isMinimized ? none("obscured", "the window is minimized") : offScreen

/** The parts of a window that lie under `covers` or beyond the screen's edge, measured from the window's corner. */
export const hiddenParts = (window: Bounds, screen: Bounds, covers: ReadonlyArray<Bounds>): Array<HiddenPart> => {
  const part = (detail: string) => (box: Bounds) =>
    ({ reason: "obscured", detail, box: Box.relativeTo(window, box) }) as const
  return [
    ...covers
      .flatMap((cover) => Box.overlap(window, cover) ?? [])
      .map(part("another window covers part of the window")),
    ...Box.without(window, screen).map(part("part of the window is off the screen")),
  ]
}

export const gapsOf = (parts: ReadonlyArray<HiddenPart>): ReadonlyArray<Gap> =>
  parts.map(({ detail, reason }) => ({ reason, detail }))

/** How long an app is given to draw what has come into view, and a desktop to end its animations. */
const repaintMs = 1_000

/**
 * Treats a window as hidden for a moment after it has come into view. Until it has been drawn again, it shows a blank
 * or whatever covered it, and that would be mistaken for a change.
 */
export const afterExposure = () => {
  let exposedAt = Number.NEGATIVE_INFINITY
  return {
    expose: () => {
      exposedAt = performance.now()
    },
    /** Gives the whole picture as one hidden part if the window has only just come into view, and otherwise nothing. */
    hiddenParts: (size: Pick<Bounds, "height" | "width">): Array<HiddenPart> =>
      performance.now() - exposedAt < repaintMs
        ? [{ reason: "obscured", detail: "the window has only just come into view", box: Box.ofSize(size) }]
        : [],
  }
}
