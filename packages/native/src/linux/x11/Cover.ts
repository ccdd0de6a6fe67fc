import type { Bounds } from "deskwait/port"
import * as Requests from "./Requests.js"
import type { Server } from "./Server.js"

const mostPieces = 1_000
const deepest = 8

const between = (left: number, top: number, right: number, bottom: number): Array<Bounds> =>
  right > left && bottom > top ? [{ x: left, y: top, width: right - left, height: bottom - top }] : []

const overlap = (a: Bounds, b: Bounds) =>
  between(
    Math.max(a.x, b.x),
    Math.max(a.y, b.y),
    Math.min(a.x + a.width, b.x + b.width),
    Math.min(a.y + a.height, b.y + b.height),
  )

/** The parts of `area` above, below, left and right of `cover`. */
const without = (area: Bounds, cover: Bounds) => {
  const [hole] = overlap(area, cover)
  if (hole === undefined) return [area]
  const [right, bottom] = [area.x + area.width, area.y + area.height]
  return [
    ...between(area.x, area.y, right, hole.y),
    ...between(area.x, hole.y + hole.height, right, bottom),
    ...between(area.x, hole.y, hole.x, hole.y + hole.height),
    ...between(hole.x + hole.width, hole.y, right, hole.y + hole.height),
  ]
}

export const isHiddenBy = (area: Bounds, screen: Bounds, covers: ReadonlyArray<Bounds>) =>
  covers.reduce(
    (left, cover) => (left.length > mostPieces ? left : left.flatMap((piece) => without(piece, cover))),
    overlap(area, screen),
  ).length === 0

/** The window manager's frame around a window. */
const outermost = async (x: Server, id: number, depth = 0): Promise<number> => {
  const parent = await x.connection.ask(Requests.parent(id))
  return !parent || parent === x.root || depth === deepest ? id : outermost(x, parent, depth + 1)
}

/** Whether the server would call the window fully obscured. Under a compositor it never does. */
export const isCovered = async (x: Server, id: number, area: Bounds) => {
  const { connection } = x
  const [compositor, screen, stack = [], frame] = await Promise.all([
    connection.ask(Requests.selectionOwner(x.compositorSelection)),
    connection.ask(Requests.geometry(x.root)),
    connection.ask(Requests.children(x.root)),
    outermost(x, id),
  ])
  if (compositor || screen === undefined || !stack.includes(frame)) return false
  const above = stack.slice(stack.indexOf(frame) + 1).map(async (other) => {
    const [attributes, box] = await Promise.all([
      connection.ask(Requests.attributes(other)),
      connection.ask(Requests.geometry(other)),
    ])
    return attributes?.isViewable && attributes.isDrawn && box ? [box] : []
  })
  return isHiddenBy(area, screen, (await Promise.all(above)).flat())
}
