/** Where in its window a scope is drawn. */
import * as Effect from "effect/Effect"
import type { Reader } from "../desktop/Reader.js"
import * as Search from "../locate/Search.js"
import * as Elements from "../match/Elements.js"
import { type Bounds, Box, type DesktopError, type ElementRef, type Gap, type Reading } from "../port/index.js"
import * as Moment from "../wait/Moment.js"
import type { Look } from "../wait/Probe.js"

/**
 * After a move, the scope's position is not trusted for this long. A window's bounds and its elements' are read one
 * after the other, and some toolkits learn of a move late.
 */
const afterMoveMs = 300

const none = (reason: Gap["reason"], detail: string) => ({ value: undefined, gaps: [{ reason, detail }] })

export const outOfView = none("obscured", "the scope is scrolled out of view, or takes up no room")

/** Makes the function with which one wait finds the visible part of a scope, measured from its window's corner. */
export const make = (reader: Reader) => {
  let known: { readonly root: ElementRef; readonly viewports: ReadonlyArray<ElementRef> } | undefined
  let last: { readonly corners: string; readonly movedAt: number } | undefined

  /** The scroll areas and documents around a scope. They clip it, so pixels beyond their edges are not the scope's. */
  const viewportsOf = (look: Look, container: Search.Container, root: ElementRef) =>
    Effect.gen(function* () {
      if (known?.root === root) return known.viewports
      const { tree } = yield* Search.readWhole(reader, look, { ...container, root: undefined })
      const ancestors = Elements.linesTo(tree.root, [root]).get(root)?.slice(0, -1)
      const viewports = ancestors?.flatMap(({ ref, role }) =>
        role === "scroll_area" || role === "document" ? ref : [],
      )
      known = viewports && { root, viewports }
      return viewports ?? container.documents ?? []
    })

  return (look: Look, container: Search.Container, root: ElementRef) =>
    Effect.gen(function* () {
      const trees = yield* Search.inEach([root, ...(yield* viewportsOf(look, container, root))], (ref) =>
        Search.read(reader, look, { ...container, root: ref }, { rootOnly: true, fields: ["bounds"] }),
      )
      const [scope, ...viewports] = trees.map(Elements.trusted)
      if (scope?.root === undefined) return { value: undefined, gaps: scope?.gaps ?? [] }
      const [own, window] = [scope.root.bounds, container.window.bounds]
      if (own === undefined || window === null) return none("incomplete_read", "the scope's place is not known")

      const now = yield* Moment.millis
      const corners = [own.x, own.y, window.x, window.y].join()
      if (last?.corners !== corners) last = { corners, movedAt: last ? now : Number.NEGATIVE_INFINITY }
      if (now - last.movedAt < afterMoveMs) return none("incomplete_read", "the scope is moving")

      const edges = viewports.flatMap(({ root }) => root?.bounds ?? [])
      const shown = Box.clipped(own, edges)
      return shown ? { value: Box.relativeTo(window, shown), gaps: [] } : outOfView
    }) satisfies Effect.Effect<Reading<Bounds | undefined>, DesktopError>
}
