import * as Effect from "effect/Effect"
import * as Reader from "../desktop/Reader.js"
import * as ToResult from "../locate/ToResult.js"
import * as Windows from "../locate/Windows.js"
import type { WindowFacts } from "../port/index.js"
import type { Target } from "../request/Arguments.js"
import * as Verdict from "../wait/Verdict.js"
import { define, newcomers } from "./Define.js"
import { gone } from "./Gone.js"

export const appears = (target: Target) =>
  define(
    `${Windows.describe(target)} is open`,
    Effect.map(Reader.open, (reader) => ({ reader })),
    ({ reader }) => {
      const list = Windows.track(reader, target, { keeps: false, ignoresDialogs: true })
      const onlyNew = newcomers((window: WindowFacts) => window.id)
      return (look) =>
        Effect.map(list(look), ({ gaps, seen, value }) => {
          const windows = onlyNew(look, value, gaps.length === 0).map((window) => ({
            ...ToResult.window(window),
            window_title: ToResult.label(window.title, ToResult.extentFor(look)),
          }))
          const summary =
            windows.length === 0 && value.length > 0 ? `${seen.summary}, as before the action` : seen.summary
          return Verdict.found(windows, { ...seen, summary, window: windows[0]?.target }, gaps)
        })
    },
  )

export const isGone = (target: Target, appearMs?: number) =>
  gone(`${Windows.describe(target)} is gone`, appears(target), { reason: "window_closed", appearMs })
