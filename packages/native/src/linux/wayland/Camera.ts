/** Takes pictures of one Wayland window. No compositor tells another program what was drawn, so each is a screenshot. */
import { Box, type Picture, type Reading, type WindowFacts, type WindowPicture } from "deskwait/port"
import * as Unseen from "../../pictures/Unseen.js"
import type { Deadline } from "../io/Deadline.js"
import type { Session } from "../Session.js"
import * as Cover from "./Cover.js"
import * as Screenshots from "./Screenshots.js"

const unplaced = Unseen.none("incomplete_read", "the window's place on the screen is not known, so it has no picture")

/** How far GNOME's rounded corners reach along a window's edges. */
const cornerLength = 12

/** Whatever lies behind a window shows through its rounded corners, so they are made black. */
const withoutCorners = ({ height, pixels, width }: Picture, length: number) => {
  for (let y = 0; y < Math.min(length, height); y++) {
    const reach = Math.min(width, length - y)
    for (const row of [y * width, (height - 1 - y) * width]) {
      pixels.fill(0, row, row + reach).fill(0, row + width - reach, row + width)
    }
  }
}

export const make = (session: Session) => {
  const exposure = Unseen.afterExposure()
  let lastScene: string | undefined

  /** A window that was moved, covered or uncovered between two calls counts as exposed. */
  const survey = async (window: WindowFacts, deadline: Deadline) => {
    const { covers, own, screen } = await Cover.surroundings(session, window, deadline)
    const hidden = window.bounds && screen && Unseen.hiddenParts(window.bounds, screen, covers)
    const scene = JSON.stringify([window.isOnScreen, window.bounds, own, hidden])
    if (lastScene !== undefined && scene !== lastScene) exposure.expose()
    lastScene = scene
    return { covers, hidden, screen }
  }

  const take = async (window: WindowFacts, deadline: Deadline): Promise<Reading<WindowPicture | undefined>> => {
    const { bounds } = window
    const { covers, hidden, screen } = await survey(window, deadline)
    if (!window.isOnScreen) return Unseen.away(window)
    if (!bounds || !screen || !hidden) return unplaced
    if (Cover.isCovered(window, screen, covers)) return Unseen.covered
    if (Box.without(bounds, screen).length > 0) return { value: undefined, gaps: Unseen.gapsOf(hidden) }

    const { gaps, value } = await Screenshots.pixels(session, screen, bounds, deadline)
    if (value === undefined) return { value, gaps }
    await survey(window, deadline)
    const { isFromPortal, picture } = value
    const scale = picture.width / bounds.width
    if (isFromPortal) withoutCorners(picture, Math.round(cornerLength * scale))
    const parts = hidden.flatMap((part) => {
      const box = Box.overlap(Box.scaled(part.box, scale), Box.ofSize(picture))
      return box ? [{ ...part, box }] : []
    })
    return { value: { ...picture, scale, hidden: [...parts, ...exposure.hiddenParts(picture)] }, gaps: [] }
  }

  return { take: (window: WindowFacts, deadline: Deadline) => take(window, deadline).catch(Screenshots.asGap) }
}
