import * as Effect from "effect/Effect"
import * as Reader from "../desktop/Reader.js"
import * as Apps from "../locate/Apps.js"
import * as ToResult from "../locate/ToResult.js"
import type { Target } from "../request/Arguments.js"
import * as Verdict from "../wait/Verdict.js"
import { define } from "./Define.js"
import { gone } from "./Gone.js"

const open = (target: Target) => Effect.map(Reader.open, (reader) => ({ reader, ...Apps.track(reader, target) }))

const found = ({ gaps, seen, value }: Apps.AppsFound) => Verdict.found(value.map(ToResult.app), seen, gaps)

export const running = (target: Target) =>
  define(`${Apps.describe(target)} is running`, open(target), (apps) => (look) => Effect.map(apps.running(look), found))

const noFocus = { reason: "incomplete_read", detail: "this desktop does not say which app is in front" } as const

export const frontmost = (target: Target) =>
  define(
    `${Apps.describe(target)} is in front`,
    open(target),
    (apps) => (look) =>
      Effect.map(apps.running(look), ({ gaps, seen, value }) => {
        const active = value.filter(({ isActive }) => isActive)
        const summary = `${seen.summary}${value.length === 0 ? "" : active.length === 0 ? ", but not in front" : " in front"}`
        const doubts = value.some(({ isActive }) => isActive === undefined) ? [...gaps, noFocus] : gaps
        return found({ value: active, seen: { ...seen, summary }, gaps: doubts })
      }),
  )

export const quit = (target: Target, appearMs?: number) =>
  gone(
    `${Apps.describe(target)} has quit`,
    define("it is alive", open(target), (apps) => (look) => Effect.map(apps.alive(look), found)),
    { reason: "app_not_running", appearMs },
  )
