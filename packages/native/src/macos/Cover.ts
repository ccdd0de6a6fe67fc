/**
 * Finds out whether a window is wholly hidden. A screenshot shows a window's own pixels even under other windows, but
 * an app may stop drawing a window that can't be seen at all, so the picture would be out of date.
 */
import { Box, type Gap, type WindowFacts } from "deskwait/port"
import * as Effect from "effect/Effect"
import * as Gaps from "./Gaps.js"
import type { Helper } from "./Helper.js"
import * as Protocol from "./Protocol.js"

const obscured = (detail: string): Gap => ({ reason: "obscured", detail })

export const hiddenBy =
  (helper: Helper) =>
  ({ bounds, id }: WindowFacts, withinMs: number): Effect.Effect<Gap | undefined> =>
    helper.read(Protocol.cover({ window: id }), withinMs).pipe(
      Effect.map(({ above, displays }) => {
        const shown = displays.flatMap((display) => (bounds && Box.overlap(bounds, Protocol.boundsOf(display))) ?? [])
        if (shown.length === 0) return obscured(`window ${id} lies beyond every screen, so its app may not draw it`)
        const left = above.reduce(
          (parts, cover) => parts.flatMap((part) => Box.without(part, Protocol.boundsOf(cover))),
          shown,
        )
        return left.length > 0
          ? undefined
          : obscured(`other windows cover all of window ${id}, so its app may not draw it`)
      }),
      Effect.catchTags({
        Fault: (fault) => Effect.succeed(Gaps.ofFault(fault, "the window server", "what covers the window")),
        DesktopError: ({ message }) => Effect.succeed<Gap>({ reason: "incomplete_read", detail: message }),
      }),
    )
