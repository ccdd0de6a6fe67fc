/** Where a frame's own coordinates start on the screen. A Wayland app does not know, and neither does GTK 4. */
import type { Bounds, WindowFacts } from "deskwait/port"
import type { CallBatch } from "../atspi/CallBatch.js"
import { Accessible, Component, type Reference } from "../atspi/Protocol.js"
import { isWayland } from "./WindowId.js"

/** Chromium wraps a window's content in three views, which all take in the shadow too. */
const mostWrappers = 4

/** The boxes of an object's children. A child as large as `whole` is replaced by its own children. */
const partsOf = async (calls: CallBatch, at: Reference, whole?: Bounds, depth = 0): Promise<Array<Bounds>> => {
  const partsIn = async (child: Reference) => {
    const box = await calls.ask(child, Component.inWindow)
    if (box === undefined || box.x < 0 || box.width <= 1) return []
    const isWrapper = box.width === whole?.width && box.height === whole.height && depth < mostWrappers
    return isWrapper ? partsOf(calls, child, whole, depth + 1) : [box]
  }
  return (await Promise.all(((await calls.ask(at, Accessible.children)) ?? []).map(partsIn))).flat()
}

/**
 * The part of a frame that its children fill. GTK 3 and Chromium count the window's shadow as a part of the frame.
 * `shadowed` is the frame's own box, if it is known to include a shadow.
 */
export const contentOf = async (calls: CallBatch, frame: Reference, shadowed?: Bounds): Promise<Bounds | undefined> => {
  const boxes = await partsOf(calls, frame, shadowed)
  if (boxes.length === 0) return undefined
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))]
  const right = Math.max(...boxes.map((box) => box.x + box.width))
  return { x, y, width: right - x, height: Math.max(...boxes.map((box) => box.y + box.height)) - y }
}

/** Where the window's corner is, in the frame's own coordinates. `width` and `height` are the window's, in those too. */
const cornerIn = async (calls: CallBatch, frame: Reference, width: number, height: number) => {
  const whole = await calls.ask(frame, Component.inWindow)
  if (whole === undefined) return undefined
  const [wider, taller] = [whole.width - width, whole.height - height]
  if (Math.min(wider, taller) > 2) return contentOf(calls, frame, whole)
  // Qt leaves the border and the title bar that it draws out of its frame.
  if (Math.max(wider, taller) < -2) return { x: wider / 2, y: taller - wider / 2 }
  // Firefox leaves its shadow out of its frame, but counts from the shadow's corner.
  return { x: Math.max(0, whole.x), y: Math.max(0, whole.y) }
}

const measure = async (calls: CallBatch, frame: Reference, bounds: Bounds, scale: number) => {
  const { x = 0, y = 0 } = (await cornerIn(calls, frame, bounds.width / scale, bounds.height / scale)) ?? {}
  return { x: bounds.x - Math.round(x * scale), y: bounds.y - Math.round(y * scale) }
}

const origins = new WeakMap<CallBatch, ReturnType<typeof measure>>()

/**
 * Where a frame's coordinates start on the screen, measured once in each read. If the window has no bounds this is 0,0,
 * so that positions stay relative to the window.
 */
export const originOf = (calls: CallBatch, frame: Reference, window: WindowFacts, scale: number) => {
  if (window.bounds === null || !isWayland(window)) return window.bounds ?? { x: 0, y: 0 }
  const origin = origins.get(calls) ?? measure(calls, frame, window.bounds, scale)
  origins.set(calls, origin)
  return origin
}
