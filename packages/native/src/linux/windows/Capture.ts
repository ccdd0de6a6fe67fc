import type { WindowFacts } from "deskwait/port"
import type { Deadline } from "../io/Deadline.js"
import type { Session } from "../Session.js"
import * as Requests from "../x11/Requests.js"
import type { Server } from "../x11/Server.js"
import * as Window from "../x11/Window.js"
import { none, type Picture } from "./Picture.js"
import * as Png from "./Png.js"
import { isWayland } from "./WindowId.js"

const photograph = async (x: Server, id: number): Promise<Picture> => {
  const [place, screen] = await Promise.all([Window.measure(x, id), x.connection.ask(Requests.geometry(x.root))])
  if (place === undefined || screen === undefined) return none("incomplete_read", "the window has closed")
  // The server refuses an area that reaches past the edge of the screen.
  const { drawn, whole } = place
  const [left, top] = [Math.max(0, drawn.x), Math.max(0, drawn.y)]
  const width = Math.min(screen.width, drawn.x + drawn.width) - left
  const height = Math.min(screen.height, drawn.y + drawn.height) - top
  const area = { x: left - whole.x, y: top - whole.y, width, height }
  const image = width > 0 && height > 0 ? await x.connection.ask(Requests.image(id, area)) : undefined
  if (image === undefined) return none("obscured", "the window is not on the screen")
  if (![24, 32].includes(image.depth) || image.pixels.length !== 4 * width * height) {
    return none("incomplete_read", `a screen of ${image.depth} bits a pixel can't be captured`)
  }
  return { value: await Png.encode(image.pixels, width, height, x.isLittleEndian), gaps: [] }
}

export const capture = async (session: Session, window: WindowFacts, deadline: Deadline): Promise<Picture> => {
  const [locked] = (await (await session.lock())?.gaps(deadline)) ?? []
  if (locked) return none(locked.reason, locked.detail)
  if (isWayland(window)) return (await import("../wayland/Screenshots.js")).capture(session, window, deadline)
  const { value, problem } = await session.x.use(deadline, (x) => photograph(x, window.id))
  return value ?? none("incomplete_read", problem)
}
