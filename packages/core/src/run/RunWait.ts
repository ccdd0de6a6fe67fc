import * as Effect from "effect/Effect"
import * as Struct from "effect/Struct"
import * as Drawn from "../pixels/Drawn.js"
import * as Screenshot from "../pixels/Screenshot.js"
import type { Desktop, DesktopError } from "../port/index.js"
import * as Inspection from "../read/Inspection.js"
import { caveats } from "../read/Once.js"
import * as Settling from "../read/Settling.js"
import { appOf, namesApp, type Target } from "../request/Arguments.js"
import { noted } from "../request/Note.js"
import type { Answer, Match, WaitResult } from "../request/Results.js"
import type { WaitRequest } from "../request/WaitRequest.js"
import * as Limits from "../wait/Limits.js"
import * as Moment from "../wait/Moment.js"
import * as Verdict from "../wait/Verdict.js"
import { explain, type Outcome, observe } from "../wait/Wait.js"
import { compile } from "./Compile.js"

/** Settles the window that matched; if the match was that it closed, the app's front one. */
const settleAfter = (request: WaitRequest, { deadline }: Outcome<Match>, seen: Verdict.Seen) =>
  Effect.gen(function* () {
    if (request.until === "settled" || !("settle_ms" in request) || !request.settle_ms) return undefined
    if (seen.missing === "app" || (seen.window === undefined && !namesApp(request)))
      return { settle: { settled: false, waited_ms: 0 }, note: "There is no window to settle." }
    const target = seen.window
      ? { ...Struct.pick(request as Target, "scope", "web_accessibility"), ...seen.window }
      : appOf(request)
    // A match that came from the picture may be in a window with no tree, so the picture is what has to settle.
    const pixels = request.until === "pixels_change" || ("ocr" in request && request.ocr)
    return yield* Settling.settle({ ...target, pixels }, request.settle_ms, deadline - (yield* Moment.millis))
  })

const unlisted = {
  listed: { snapshot_id: null, elements: [] },
  image: undefined,
  note: undefined,
}

const inspectAfter = (request: WaitRequest, { deadline }: Outcome<Match>, { matches = [] }: Match) =>
  Effect.gen(function* () {
    if (request.until !== "element_appears" || request.inspect === false || matches.length === 0) return undefined
    const now = yield* Moment.millis
    const endsAt = (yield* Limits.endOfInspection(Math.min(now, deadline))) - 100
    // The title that picked the window may have changed since.
    const target = { ...appOf(request), ...Struct.pick(request, "scope", "web_accessibility") }
    const windows = matches.map(({ target }) => target)
    const [only, ...others] = windows
    const where = others.every(({ window }) => window === only?.window) ? { ...target, window: only?.window } : target
    const inspected = yield* Inspection.ofMatches(where, request.element, windows, endsAt - now).pipe(
      Effect.tapError(({ reason }) => Effect.logDebug(`Ignored an error while listing the matches: ${reason}`)),
      Effect.orElseSucceed(() => unlisted),
      Limits.cutOffAt(endsAt, Effect.succeed(unlisted)),
    )
    const advice = "The matches vanished or could not be listed in time: inspect with a scope before acting."
    return { ...inspected, ...noted(inspected.listed.snapshot_id ? undefined : advice, inspected.note) }
  })

/** The note for a gone condition whose app or window was never seen, which suggests that it was named wrongly. */
const neverSeen = (match: Match, { advice, missing, summary }: Verdict.Seen) =>
  match.seen === false && missing !== undefined
    ? `${summary}. ${advice ?? "It was never seen, so it may be misnamed."}`
    : undefined

export const timedOut = (outcome: Outcome<unknown>) => ({
  status: "timed_out" as const,
  elapsed_ms: outcome.elapsedMs,
  polls: outcome.polls,
  last_observation: outcome.verdict.seen.observation,
  gaps: outcome.verdict.gaps,
  history: outcome.history,
  note: explain(outcome),
})

/** Turns how a wait ended into its result, after the settling and the inspection that it asked for. */
export const conclude = (
  request: WaitRequest,
  outcome: Outcome<Match>,
): Effect.Effect<Answer<WaitResult>, DesktopError, Desktop> =>
  Effect.gen(function* () {
    const { until } = request
    const { verdict } = outcome
    if (!Verdict.isHolds(verdict)) return { result: { until, ...timedOut(outcome) } }

    const settling = yield* settleAfter(request, outcome, verdict.seen)
    const inspected = yield* inspectAfter(request, outcome, verdict.value)
    // A match is certain whatever else went unread, so its gaps are dropped. `settled` and `dialog_appears` keep
    // theirs, because they describe a whole window or dialog.
    const gaps = until === "settled" || until === "dialog_appears" ? verdict.gaps : []
    const unread = until === "dialog_appears" ? caveats(gaps).note : undefined
    const recognized = verdict.gaps.some(Drawn.isMisreading) ? "It was recognized in the picture." : undefined
    const result: WaitResult = {
      until,
      status: "matched",
      elapsed_ms: outcome.elapsedMs + (settling?.settle.waited_ms ?? 0),
      polls: outcome.polls,
      match: verdict.value,
      ...(inspected && { inspection: inspected.listed }),
      ...(settling && { settle: settling.settle }),
      gaps,
      ...noted(neverSeen(verdict.value, verdict.seen), recognized, unread, settling?.note, inspected?.note),
    }
    return { result, image: inspected?.image }
  })

/** With `wantsPicture`, the answer has a picture of the window however the wait ended, or a note on why it has none. */
export const runWait = <E = never, R = never>(
  request: WaitRequest,
  after?: Effect.Effect<unknown, E, R>,
  wantsPicture = false,
): Effect.Effect<Answer<WaitResult>, E | DesktopError, R | Desktop> =>
  Effect.gen(function* () {
    const outcome = yield* observe(compile(request), { timeout: request.timeout_ms, after })
    const answer = yield* conclude(request, outcome)
    const { result } = answer
    if (!wantsPicture || result.inspection?.snapshot_id) return answer
    const { image, note } = yield* Screenshot.ofTarget(request, outcome.verdict.seen.window)
    return { result: { ...result, ...noted(result.note, note) }, image }
  })
