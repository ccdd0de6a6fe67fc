import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import type { Look } from "./Probe.js"

/** Milliseconds on the monotonic clock, which a change of the wall clock does not move. */
export const millis: Effect.Effect<number> = Effect.map(Clock.currentTimeNanos, (nanos) => Number(nanos / 1000n) / 1000)

/** A point in time. `order` tells apart what happened within one tick of the clock. */
export interface Moment {
  readonly ms: number
  readonly order: number
}

let order = 0

export const now: Effect.Effect<Moment> = Effect.map(millis, (ms) => ({ ms, order: ++order }))

export const isAfter = (moment: Moment, other: Moment) => moment.order > other.order && moment.ms >= other.ms

/** Sleeps until a time on the monotonic clock. A timer may fire a little early, so the time is checked again. */
export const sleepUntil = (ms: number): Effect.Effect<void> =>
  Effect.flatMap(millis, (current) =>
    current >= ms ? Effect.void : Effect.zipRight(Effect.sleep(Math.ceil(ms - current)), sleepUntil(ms)),
  )

/** The earliest of these times, or undefined if none is set. */
export const earliest = (times: ReadonlyArray<number | undefined>) => {
  const set = times.filter((time) => time !== undefined)
  return set.length === 0 ? undefined : Math.min(...set)
}

export const format = (ms: number) => (ms < 1000 ? `${Math.round(ms)} ms` : `${(ms / 1000).toFixed(1)} s`)

/** The same look, but accepting only readings that begin from now on. */
export const afresh = (look: Look) => Effect.map(now, (since): Look => ({ ...look, since, hintedAt: undefined }))
