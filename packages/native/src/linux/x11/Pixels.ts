/** Reads a window's pixels from the server. */
import { type Bounds, Box, type Picture, type Reading } from "deskwait/port"
import * as Unseen from "../../pictures/Unseen.js"
import * as Cover from "./Cover.js"
import * as Requests from "./Requests.js"
import type { Server } from "./Server.js"
import * as Window from "./Window.js"

/** Where a window is, and which parts of it can't be seen. Undefined if it has gone. */
export const survey = async (x: Server, id: number) => {
  const [place, { covers, isComposited, screen }] = await Promise.all([
    Window.measure(x, id),
    Cover.surroundings(x, id),
  ])
  if (place === undefined || screen === undefined) return undefined
  const inFront = await covers()
  return {
    ...place,
    /** The part that is on the screen. The server refuses to read pixels beyond it. */
    onScreen: Box.overlap(place.drawn, screen),
    hidden: Unseen.hiddenParts(place.drawn, screen, isComposited ? [] : inFront),
    isCovered: Cover.isHiddenBy(place.drawn, screen, inFront),
  }
}

/** `area` is measured from the corner of the X window. */
export const read = async (x: Server, id: number, area: Bounds): Promise<Reading<Picture | undefined>> => {
  const { height, width } = area
  const image = await x.connection.ask(Requests.image(id, area))
  if (image === undefined) return Unseen.offScreen
  if (![24, 32].includes(image.depth) || image.pixels.length !== 4 * width * height) {
    return Unseen.none("incomplete_read", `a screen of ${image.depth} bits a pixel can't be captured`)
  }
  const words = new DataView(image.pixels.buffer, image.pixels.byteOffset)
  const pixels = new Uint32Array(width * height)
  for (let at = 0; at < pixels.length; at++) pixels[at] = words.getUint32(4 * at, x.isLittleEndian) & 0xff_ffff
  return { value: { width, height, pixels }, gaps: [] }
}
