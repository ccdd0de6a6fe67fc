/**
 * The pictures of scripted windows. A window draws the texts of its shown elements, one below the other, and each
 * character is a square whose colour is its code. So a picture changes with any text, and can be read back exactly.
 */
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import * as Code from "../pixels/index.js"
import type { DesktopService, Gap, Picture, WindowFacts, WindowPicture } from "../port/index.js"
import { preload } from "../until/Pixels.js"
import * as Model from "./Model.js"

/** The side of a character's square. At this size, no character has the shape of a bar caret or a terminal's cursor. */
const side = 4
const { height, width } = Model.windowBounds

const textOf = ({ spec: { drawn, role, title, value } }: Model.Node) =>
  [role === "window" || role === "dialog" ? "" : title, role === "password_field" ? "" : value, drawn]
    .filter(Boolean)
    .join(" ")

/** Each element has a row to itself, in which its text wraps. What does not fit is cut off. */
const draw = (window: Model.Node): WindowPicture => {
  const pixels = new Uint32Array(width * height)
  const perLine = width / side
  for (const [row, node] of Model.shown(window).entries()) {
    const text = textOf(node).slice(0, (perLine * Model.rowHeight) / side)
    for (let index = 0; index < text.length; index++) {
      const corner = (row * Model.rowHeight + side * Math.floor(index / perLine)) * width + side * (index % perLine)
      for (let y = 0; y < side; y++) pixels.fill(text.charCodeAt(index), corner + y * width, corner + y * width + side)
    }
  }
  return { width, height, pixels, scale: 1, hidden: [] }
}

const textIn = (picture: Picture) => {
  const rows: Array<string> = []
  for (let y = 0; y < picture.height; y += side) {
    const row = Math.floor(y / Model.rowHeight)
    for (let x = 0; x < picture.width && picture.pixels[y * picture.width + x]; x += side) {
      rows[row] = (rows[row] ?? "") + String.fromCharCode(picture.pixels[y * picture.width + x] ?? 0)
    }
  }
  return rows.filter(Boolean).join("\n")
}

const none = (gaps: ReadonlyArray<Gap>) => ({ value: undefined, gaps })

/** `find` gives a window's node, and why it can't be seen, if it can't. `changes` emits whenever the script acts. */
export const of = (
  find: (window: WindowFacts) => { readonly node: Model.Node | undefined; readonly gaps: ReadonlyArray<Gap> },
  changes: Stream.Stream<unknown> | undefined,
): Pick<DesktopService, "camera" | "recognize"> => {
  preload(Code)
  const take = (window: WindowFacts) => {
    const { gaps, node } = find(window)
    if (gaps.length > 0) return none(gaps)
    if (node === undefined) return none([{ reason: "incomplete_read", detail: "the window has closed" }])
    if (node.spec.covered) return none([{ reason: "obscured", detail: "other windows cover the window" }])
    return { value: draw(node), gaps: [] }
  }
  return {
    camera: () =>
      Effect.succeed({
        take: (window) => Effect.sync(() => take(window)),
        repaints: changes && Stream.as(changes, undefined),
      }),
    recognize: (picture) => Effect.sync(() => ({ value: textIn(picture), gaps: [] })),
  }
}
