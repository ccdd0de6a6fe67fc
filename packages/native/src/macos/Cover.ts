/** A window's picture is taken whatever lies over it, but an app stops drawing a window that can't be seen at all. */
import { Audit, type Bounds, type Gap, type WindowFacts } from "deskwait/port"
import * as Effect from "effect/Effect"
import * as Gaps from "./Gaps.js"
import type { Helper } from "./Helper.js"
import * as Protocol from "./Protocol.js"

const hasArea = (box: Bounds) => Audit.area(box) > 0

/** What is left of a box around a cover: up to four strips. */
const without = (box: Bounds, cover: Bounds): ReadonlyArray<Bounds> => {
  const hole = Audit.overlap(box, cover)
  if (!hasArea(hole)) return [box]
  const [right, bottom] = [hole.x + hole.width, hole.y + hole.height]
  return [
    { ...box, height: hole.y - box.y },
    { ...box, y: bottom, height: box.y + box.height - bottom },
    { ...hole, x: box.x, width: hole.x - box.x },
    { ...hole, x: right, width: box.x + box.width - right },
  ].filter(hasArea)
}

const obscured = (detail: string): Gap => ({ reason: "obscured", detail })

export const hiddenBy =
  (helper: Helper) =>
  ({ bounds, id }: WindowFacts, withinMs: number): Effect.Effect<Gap | undefined> =>
    helper.read(Protocol.cover({ window: id }), withinMs).pipe(
      Effect.map(({ above, displays }) => {
        const shown = displays.flatMap((display) => (bounds ? Audit.overlap(bounds, Protocol.boundsOf(display)) : []))
        if (!shown.some(hasArea)) return obscured(`window ${id} lies beyond every screen, so its app may not draw it`)
        const left = above.reduce(
          (parts, cover) => parts.flatMap((part) => without(part, Protocol.boundsOf(cover))),
          shown,
        )
        return left.some(hasArea)
          ? undefined
          : obscured(`other windows cover all of window ${id}, so its app may not draw it`)
      }),
      Effect.catchTags({
        Fault: (fault) => Effect.succeed(Gaps.ofFault(fault, "the window server", "what covers the window")),
        DesktopError: ({ message }) => Effect.succeed<Gap>({ reason: "incomplete_read", detail: message }),
      }),
    )
