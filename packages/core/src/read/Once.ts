import * as Effect from "effect/Effect"
import * as Reader from "../desktop/Reader.js"
import * as Resolver from "../locate/Resolver.js"
import { type Desktop, DesktopError, type Gap, type Reading } from "../port/index.js"
import type { Target } from "../request/Arguments.js"
import * as Quote from "../text/Quote.js"
import type { Look } from "../wait/Probe.js"
import * as Verdict from "../wait/Verdict.js"

export const readMs = 10_000
/** How long a read gives its window to settle. */
export const settleCeilingMs = 5_000
const mostTextBytes = 96_000

/** One look at a target, outside any wait. */
export const once = <A, R>(
  target: Target,
  read: (resolver: Resolver.Resolver, look: Look) => Effect.Effect<A, DesktopError, R>,
  withinMs = readMs,
): Effect.Effect<A, DesktopError, Desktop | R> =>
  Effect.gen(function* () {
    const resolver = yield* Resolver.open(target)
    return yield* read(resolver, yield* Reader.single(withinMs))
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
  const value = Quote.fit(text, mostTextBytes)
  const detail = `the text was cut at ${mostTextBytes} bytes; read a part of it with a scope`
  return { value, gaps: value.length < text.length ? [{ reason: "truncated_text", detail }] : [] }
}
