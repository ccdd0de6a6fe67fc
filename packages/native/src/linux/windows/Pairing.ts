/**
 * Tells which accessible frame is which window of X or of a compositor. Nothing links the two, so they are paired by
 * what they have in common.
 */
import type { Bounds } from "deskwait/port"
import type { Frame } from "../atspi/Frames.js"
import type { Window } from "../x11/Window.js"

const Evidence = { title: 4, place: 4, partOfTitle: 2, size: 2, sizeAtOddScale: 1.5, focus: 1 }

const isNear = (a: number, b: number, scale: number) => Math.abs(a - b) <= Math.max(2, scale)

/**
 * How many of the screen's pixels make one of the toolkit's, if the two boxes have one shape. GTK scales by whole
 * numbers, and Qt by any, such as 1.5 or the font's DPI over 96.
 */
const scaleBetween = (box: Bounds, outline: Bounds) => {
  const ratio = outline.width / box.width
  const fits = (scale: number) =>
    scale > 0.5 &&
    scale < 5 &&
    isNear(box.width * scale, outline.width, scale) &&
    isNear(box.height * scale, outline.height, scale)
  return [Math.round(ratio), Math.round(ratio * 4) / 4, ratio].find(fits)
}

const overlap = (box: Bounds, outline: Bounds) => {
  const scale = scaleBetween(box, outline)
  if (scale === undefined) return 0
  const isPlaced = isNear(box.x * scale, outline.x, scale) && isNear(box.y * scale, outline.y, scale)
  return (Number.isInteger(scale) ? Evidence.size : Evidence.sizeAtOddScale) + (isPlaced ? Evidence.place : 0)
}

const geometry = ({ outlines }: Window, { extents }: Frame) =>
  extents ? Math.max(...outlines.map((outline) => overlap(extents, outline))) : 0

/** Qt adds the app's name to the title bar, and not to the frame. */
const naming = ({ facts: { title } }: Window, { name }: Frame) => {
  if (name === "") return 0
  return name === title ? Evidence.title : title?.startsWith(`${name.trim()} — `) ? Evidence.partOfTitle : 0
}

// Titles alone are not enough. For example, the X window "Save Changes" can be the frame "Question".
const likeness = (window: Window, frame: Frame) => geometry(window, frame) + naming(window, frame)

const score = (window: Window, frame: Frame) =>
  likeness(window, frame) + (window.facts.isKey === frame.states.has("active") ? Evidence.focus : 0)

/**
 * Whether a window and a frame are alike enough to pair even though their pids differ, as they do for an app in a
 * sandbox.
 */
export const areOne = (window: Window, frame: Frame) =>
  frame.name !== "" && frame.name === window.facts.title && geometry(window, frame) > 0

/** How many of the screen's pixels make one of the frame's, if the two have one shape. */
export const scaleOf = ({ outlines }: Window, { extents }: Frame) => {
  const scales = outlines.flatMap((outline) => (extents && scaleBetween(extents, outline)) ?? [])
  return scales.find(Number.isInteger) ?? scales[0]
}

interface Pair {
  readonly frame: Frame
  /**
   * Whether the pair is sure enough to remember. It is not if it depends on the focus, which X and the app report at
   * different moments, or only on there being no other choice.
   */
  readonly isLasting: boolean
}

/** The one item that measures more than every other, if there is one. */
const soleBest = <A>(items: Iterable<A>, measure: (item: A) => number) => {
  let [best, most]: [A | undefined, number] = [undefined, Number.NEGATIVE_INFINITY]
  for (const item of items) {
    const own = measure(item)
    if (own >= most) [best, most] = [own > most ? item : undefined, own]
  }
  return best
}

/**
 * Pairs each window and frame that are each other's single best match, and repeats that with the rest. The keys of
 * `pairs` are window ids.
 */
export const pair = (allWindows: ReadonlyArray<Window>, allFrames: ReadonlyArray<Frame>) => {
  const pairs = new Map<number, Pair>()
  const [windows, frames] = [new Set(allWindows), new Set(allFrames)]
  const mutualBest = (window: Window, measure: typeof score, among: [Iterable<Window>, Iterable<Frame>]) => {
    const frame = soleBest(among[1], (each) => measure(window, each))
    return frame && soleBest(among[0], (each) => measure(each, frame)) === window ? frame : undefined
  }

  for (let before = -1; before < pairs.size; ) {
    before = pairs.size
    for (const window of windows) {
      const frame = mutualBest(window, score, [windows, frames])
      if (frame === undefined || likeness(window, frame) === 0) continue
      const isLasting =
        likeness(window, frame) > Evidence.title && mutualBest(window, likeness, [allWindows, allFrames]) === frame
      pairs.set(window.facts.id, { frame, isLasting })
      windows.delete(window)
      frames.delete(frame)
    }
  }
  const [[window], [frame]] = [allWindows, allFrames]
  const isOnlyChoice = window && frame && allWindows.length === 1 && allFrames.length === 1 && pairs.size === 0
  if (isOnlyChoice) pairs.set(window.facts.id, { frame, isLasting: false })
  return { pairs, hasRivals: (window: Window) => [...frames].some((frame) => likeness(window, frame) > 0) }
}
