import * as Effect from "effect/Effect"
import type { WindowFacts } from "../port/index.js"
import type { Place } from "../request/Arguments.js"
import * as Reader from "../sight/Reader.js"
import * as Shapes from "../sight/Shapes.js"
import * as Windows from "../sight/Windows.js"
import * as Verdict from "../wait/Verdict.js"
import { define, newcomers } from "./Define.js"
import { gone } from "./Gone.js"

export const appears = (place: Place) =>
  define(
    `${Windows.describe(place)} is open`,
    Effect.map(Reader.open, (reader) => ({ reader })),
    ({ reader }) => {
      const list = Windows.track(reader, place, { keeps: false })
      const onlyNew = newcomers((window: WindowFacts) => window.id)
      return (look) =>
        Effect.map(list(look), ({ gaps, seen, value }) => {
          const windows = onlyNew(look, value, gaps.length === 0).map(Shapes.window)
          const summary =
            windows.length === 0 && value.length > 0 ? `${seen.summary}, as before the action` : seen.summary
          return Verdict.found(windows, { ...seen, summary, window: windows[0]?.target }, gaps)
        })
    },
  )

export const isGone = (place: Place, appearMs?: number) =>
  gone(`${Windows.describe(place)} is gone`, appears(place), { reason: "window_closed", appearMs })
