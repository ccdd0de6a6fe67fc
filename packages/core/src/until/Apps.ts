import * as Effect from "effect/Effect"
import type { Place } from "../request/Arguments.js"
import * as Apps from "../sight/Apps.js"
import * as Reader from "../sight/Reader.js"
import * as Shapes from "../sight/Shapes.js"
import * as Verdict from "../wait/Verdict.js"
import { define } from "./Define.js"
import { gone } from "./Gone.js"

const open = (place: Place) => Effect.map(Reader.open, (reader) => ({ reader, ...Apps.track(reader, place) }))

const found = ({ gaps, seen, value }: Apps.AppsFound) => Verdict.found(value.map(Shapes.app), seen, gaps)

export const running = (place: Place) =>
  define(`${Apps.describe(place)} is running`, open(place), (apps) => (look) => Effect.map(apps.running(look), found))

const noFocus = { reason: "incomplete_read", detail: "this desktop does not say which app is in front" } as const

export const frontmost = (place: Place) =>
  define(
    `${Apps.describe(place)} is in front`,
    open(place),
    (apps) => (look) =>
      Effect.map(apps.running(look), ({ gaps, seen, value }) => {
        const active = value.filter(({ isActive }) => isActive)
        const summary = `${seen.summary}${value.length === 0 ? "" : active.length === 0 ? ", but not in front" : " in front"}`
        const doubts = value.some(({ isActive }) => isActive === undefined) ? [...gaps, noFocus] : gaps
        return found({ value: active, seen: { ...seen, summary }, gaps: doubts })
      }),
  )

export const quit = (place: Place, appearMs?: number) =>
  gone(
    `${Apps.describe(place)} has quit`,
    define("it is alive", open(place), (apps) => (look) => Effect.map(apps.alive(look), found)),
    { reason: "app_not_running", appearMs },
  )
