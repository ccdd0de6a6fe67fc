import { Box, type Reading, type WindowFacts } from "deskwait/port"
import * as PngEncoder from "../../pictures/PngEncoder.js"
import * as Unseen from "../../pictures/Unseen.js"
import type { Deadline } from "../io/Deadline.js"
import type { Session } from "../Session.js"
import * as Pixels from "../x11/Pixels.js"
import type { Server } from "../x11/Server.js"
import { isWayland } from "./WindowId.js"

/** A PNG, or the reason why there is none. */
export type Screenshot = Reading<Uint8Array | undefined>

const photograph = async (x: Server, id: number): Promise<Screenshot> => {
  const place = await Pixels.survey(x, id)
  if (place === undefined) return Unseen.closed
  if (place.onScreen === undefined) return Unseen.offScreen
  const { gaps, value } = await Pixels.read(x, id, Box.relativeTo(place.whole, place.onScreen))
  if (value === undefined) return { value, gaps }
  return { value: await PngEncoder.encode(value), gaps: Unseen.gapsOf(place.hidden) }
}

export const lockGaps = async (session: Session, deadline: Deadline) =>
  (await (await session.lock())?.gaps(deadline)) ?? []

export const capture = async (session: Session, window: WindowFacts, deadline: Deadline): Promise<Screenshot> => {
  const gaps = await lockGaps(session, deadline)
  if (gaps.length > 0) return { value: undefined, gaps }
  if (isWayland(window)) return (await import("../wayland/Screenshots.js")).capture(session, window, deadline)
  const { value, problem } = await session.x.use(deadline, (x) => photograph(x, window.id))
  return value ?? Unseen.none("incomplete_read", problem)
}
