/** Where a frame's own coordinates start on the screen. A Wayland app does not know, and neither does GTK 4. */
import type { Bounds, WindowFacts } from "deskwait/port"
import type { CallBatch } from "../atspi/CallBatch.js"
import { Accessible, Component, type Reference } from "../atspi/Protocol.js"
import { isWayland } from "./WindowId.js"

/** The part of a frame that its children fill. GTK 3 counts the window's shadow as a part of the frame. */
export const contentOf = async (calls: CallBatch, frame: Reference): Promise<Bounds | undefined> => {
  const children = (await calls.ask(frame, Accessible.children)) ?? []
  const asked = await Promise.all(children.map((at) => calls.ask(at, Component.inWindow)))
  const boxes = asked.flatMap((box) => (box && box.x >= 0 && box.width > 1 ? box : []))
  if (boxes.length === 0) return undefined
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))]
  const right = Math.max(...boxes.map((box) => box.x + box.width))
  return { x, y, width: right - x, height: Math.max(...boxes.map((box) => box.y + box.height)) - y }
}

const measure = async (calls: CallBatch, frame: Reference, bounds: Bounds, scale: number) => {
  const whole = await calls.ask(frame, Component.inWindow)
  const hasShadow =
    whole !== undefined && whole.width * scale > bounds.width + 2 && whole.height * scale > bounds.height + 2
  const inset = hasShadow ? await contentOf(calls, frame) : undefined
  return { x: bounds.x - (inset?.x ?? 0) * scale, y: bounds.y - (inset?.y ?? 0) * scale }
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
