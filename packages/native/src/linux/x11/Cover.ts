/** What lies over a window. */
import { type Bounds, Box } from "deskwait/port"
import type { Request } from "./Connection.js"
import * as Requests from "./Requests.js"
import type { Server } from "./Server.js"

const mostPieces = 1_000
const deepest = 8

/** Whether none of `area` can be seen, because all of it is off the screen or under the covers. */
export const isHiddenBy = (area: Bounds, screen: Bounds, covers: ReadonlyArray<Bounds>) =>
  covers.reduce(
    (left, cover) => (left.length > mostPieces ? left : left.flatMap((piece) => Box.without(piece, cover))),
    [Box.overlap(area, screen) ?? []].flat(),
  ).length === 0

/** The window manager's frame around a window. */
const outermost = async (x: Server, id: number, depth = 0): Promise<number> => {
  const parent = await x.connection.ask(Requests.parent(id))
  return !parent || parent === x.root || depth === deepest ? id : outermost(x, parent, depth + 1)
}

/** A window's rectangle with the border that X draws round it. */
const outline = (id: number): Request<Bounds> => {
  const inner = Requests.geometry(id)
  const read = (reply: Buffer) => {
    const [box, borders] = [inner.read(reply), 2 * reply.readUInt16LE(20)]
    return { ...box, width: box.width + borders, height: box.height + borders }
  }
  return { ...inner, read }
}

/**
 * The screen's box, and a way to list the windows in front of this one. With `isComposited`, a covered window still
 * keeps its own pixels.
 */
export const surroundings = async (x: Server, id: number) => {
  const { connection } = x
  const [compositor, screen, stack = [], frame] = await Promise.all([
    connection.ask(Requests.selectionOwner(x.compositorSelection)),
    connection.ask(Requests.geometry(x.root)),
    connection.ask(Requests.children(x.root)),
    outermost(x, id),
  ])
  const covers = async () => {
    const above = (stack.includes(frame) ? stack.slice(stack.indexOf(frame) + 1) : []).map(async (other) => {
      const [attributes, box] = await Promise.all([
        connection.ask(Requests.attributes(other)),
        connection.ask(outline(other)),
      ])
      return attributes?.isViewable && attributes.isDrawn && box ? [box] : []
    })
    return (await Promise.all(above)).flat()
  }
  return { screen, covers, isComposited: Boolean(compositor) }
}

/** Whether X would report the window as fully obscured. Under a compositor it never does. */
export const isCovered = async (x: Server, id: number, area: Bounds) => {
  const { covers, isComposited, screen } = await surroundings(x, id)
  return !isComposited && screen !== undefined && isHiddenBy(area, screen, await covers())
}
