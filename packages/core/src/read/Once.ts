import * as Effect from "effect/Effect"
import * as Text from "../match/Text.js"
import { type Desktop, DesktopError, type Gap, type Reading } from "../port/index.js"
import type { Place } from "../request/Arguments.js"
import * as Reader from "../sight/Reader.js"
import * as Sight from "../sight/Sight.js"
import type { Look } from "../wait/Probe.js"
import * as Verdict from "../wait/Verdict.js"

export const readMs = 10_000
const mostTextBytes = 96_000

/** One look at a place, outside any wait. */
export const once = <A, R>(
  place: Place,
  read: (sight: Sight.Sight, look: Look) => Effect.Effect<A, DesktopError, R>,
  withinMs = readMs,
): Effect.Effect<A, DesktopError, Desktop | R> =>
  Effect.gen(function* () {
    const sight = yield* Sight.open(place)
    return yield* read(sight, yield* Reader.single(withinMs))
  }).pipe(Effect.scoped, Effect.withSpan("deskwait.read", { captureStackTrace: false }))

/** A target that is certainly not there is an error. One that could not be looked for is only a gap. */
export const required = <F extends Reading<ReadonlyArray<unknown>> & { readonly seen: Verdict.Seen }>(
  found: F,
): Effect.Effect<F, DesktopError> => {
  if (found.value.length > 0 || found.gaps.some(({ reason }) => reason !== "scope_missing"))
    return Effect.succeed(found)
  const problem = `Nothing to read: ${found.gaps[0]?.detail ?? found.seen.summary}.`
  return new DesktopError({ reason: "not_found", message: [problem, found.seen.advice].filter(Boolean).join(" ") })
}

/** The `gaps` of a read's result, and a note on the first. */
export const caveats = (all: ReadonlyArray<Gap>) => {
  const gaps = Verdict.distinct(all)
  return { gaps, ...(gaps[0] && { note: `This may be incomplete: ${gaps[0].detail}.` }) }
}

export const bounded = (text: string): Reading<string> => {
  const value = Text.fit(text, mostTextBytes)
  const detail = `the text was cut at ${mostTextBytes} bytes; read a part of it with a scope`
  return { value, gaps: value.length < text.length ? [{ reason: "truncated_text", detail }] : [] }
}
