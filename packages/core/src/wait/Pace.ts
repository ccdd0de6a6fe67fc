import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import * as ScheduleDecision from "effect/ScheduleDecision"
import * as ScheduleIntervals from "effect/ScheduleIntervals"
import type { ElementRef, Gap } from "../port/index.js"
import type { Observation } from "../request/Results.js"
import * as Moment from "./Moment.js"
import type { Look, ReadKind, Signal, Timing } from "./Probe.js"
import * as Verdict from "./Verdict.js"

/** How a look that did not end its wait went. */
export interface LookOutcome {
  /** "too_early" is for a quiet period or an `appearMs` that has yet to pass. */
  readonly verdict: "does_not_hold" | "unknown" | "too_early"
  /** What it saw, in a clause. */
  readonly summary: string
  readonly observation: Observation
  readonly gaps: ReadonlyArray<Gap>
  /** How long the look took. */
  readonly tookMs: number
}

/** A look's outcome as the input of a Schedule. */
// biome-ignore lint/suspicious/noConfusingVoidType: it admits a Schedule that is typed to take no input
export type LookInput = LookOutcome & void

/** The pace of a wait's looks. Its input is the latest look's outcome. */
export type LookSchedule<R = never> = Schedule.Schedule<unknown, LookInput, R>

/**
 * The pace of a wait that is given none: 200 ms, then half as long again each time, up to 2 s.
 *
 * @example
 * ```ts
 * import { defaultSchedule, Until, wait } from "deskwait"
 * import { Schedule } from "effect"
 *
 * const eager = Schedule.union(defaultSchedule, Schedule.spaced("500 millis"))
 * const started = wait(Until.appRunning({ app: "mousepad" }), { schedule: eager })
 * ```
 */
export const defaultSchedule: Schedule.Schedule<unknown> = Schedule.union(
  Schedule.exponential("200 millis", 1.5),
  Schedule.spaced("2 seconds"),
)

/** One change often comes as a few hints in a row, so that many looks follow at once before resting begins. */
const burstLooks = 3
const minimumRestMs = 15
const quietMs = 100
const mostNear = 8
/** Waits that end at almost the same time share their last read. */
const lastLookSlackMs = 50

const readKinds: ReadonlyArray<ReadKind> = ["lists", "trees"]

const later = (a: Moment.Moment, b: Moment.Moment | undefined) => (b !== undefined && b.order > a.order ? b : a)

export interface Previous {
  readonly since: Moment.Moment
  readonly began: Moment.Moment
  readonly ended: Moment.Moment
  readonly verdict: Verdict.Verdict<unknown>
}

const outcomeOf = ({ began, ended, verdict: { _tag, gaps, seen } }: Previous) =>
  ({
    verdict: _tag === "Unknown" ? "unknown" : _tag === "TooEarly" ? "too_early" : "does_not_hold",
    summary: seen.summary,
    observation: seen.observation,
    gaps: Verdict.distinct(gaps),
    tookMs: ended.ms - began.ms,
  }) satisfies LookOutcome as LookInput

/** Decides when one loop looks next: on its schedule, on a hint, when a verdict asks, or at the deadline. */
export const make = <R>(schedule: LookSchedule<R>, { deadline }: Timing) => {
  const hinted = Effect.unsafeMakeLatch()
  let latest: Moment.Moment | undefined
  let near: Set<ElementRef> | undefined = new Set()
  const hintedAt: Partial<Record<ReadKind, Moment.Moment>> = {}
  /** The `since` of the latest look that read everything again. */
  let baseline: Moment.Moment | undefined
  let streak = 0
  // The schedule is stepped by hand, only once its time has come, so that hints don't advance the backoff.
  let state: unknown = schedule.initial
  let scheduledAt = Number.NEGATIVE_INFINITY

  const notify = (signal: Signal) => {
    latest = later(signal.at, latest)
    for (const kind of signal.about ? [signal.about] : readKinds) hintedAt[kind] = later(signal.at, hintedAt[kind])
    if (signal.near === undefined || (near?.size ?? 0) >= mostNear) near = undefined
    else near?.add(signal.near)
    hinted.unsafeOpen()
  }

  const stepSchedule = (now: number, previous: Previous) =>
    Effect.map(schedule.step(Math.floor(now), outcomeOf(previous), state), ([next, , decision]) => {
      state = next
      scheduledAt = ScheduleDecision.isDone(decision)
        ? Number.POSITIVE_INFINITY
        : Math.max(now + 1, ScheduleIntervals.start(decision.intervals))
    })

  const hintSince = (previous: Previous) =>
    latest !== undefined && latest.order > previous.since.order ? latest : undefined

  /** Ends at the next hint. After a burst of them it first rests as long as a look takes, to leave the app half its time. */
  const restedHint = (previous: Previous): Effect.Effect<void> =>
    Effect.gen(function* () {
      while (hintSince(previous) === undefined) {
        hinted.unsafeClose()
        yield* hinted.await
      }
      const restMs = Math.max(minimumRestMs, previous.ended.ms - previous.began.ms)
      streak = (yield* Moment.millis) - previous.ended.ms > restMs + quietMs ? 1 : streak + 1
      if (streak > burstLooks) yield* Moment.sleepUntil(previous.ended.ms + restMs)
    })

  const next = (previous: Previous): Effect.Effect<Pick<Look, "hintedAt" | "near" | "since" | "stage">, never, R> =>
    Effect.gen(function* () {
      if (previous.ended.ms >= scheduledAt) yield* stepSchedule(previous.ended.ms, previous)
      const askedAt = previous.verdict.lookAgainAt ?? Number.POSITIVE_INFINITY
      // A routine look must not still be running at the time that a verdict asked for.
      const isInTheWay = scheduledAt + previous.ended.ms - previous.began.ms > askedAt
      const dueAt = Math.min(isInTheWay ? askedAt : scheduledAt, deadline)
      const timer = Moment.sleepUntil(dueAt)
      yield* Effect.raceFirst(Effect.interruptible(timer), Effect.interruptible(restedHint(previous)))

      const now = yield* Moment.millis
      const hint = hintSince(previous)
      const isTimed = now >= dueAt
      // Any reading that was begun after `since` will do for the next look, so the earlier that is, the more waits can
      // share one. It must follow the hint, the previous look unless a hint calls for less, and whatever time has come.
      const base = hint !== undefined && !(isTimed && hint.order < previous.ended.order) ? hint : previous.ended
      const notBefore = [base.ms, now >= askedAt ? askedAt : 0, now >= deadline ? deadline - lastLookSlackMs : 0]
      const since = { order: base.order, ms: Math.max(...notBefore) }
      const named = [...(near ?? [])]
      near = new Set()
      baseline = isTimed ? since : (baseline ?? previous.since)
      if (isTimed) return { stage: now >= deadline ? "last" : "waiting", since, near: [], hintedAt: undefined }
      // Hints alone brought this look, so each kind of read need only be newer than the latest hint about that kind.
      const byKind = { lists: later(baseline, hintedAt.lists), trees: later(baseline, hintedAt.trees) }
      return { stage: "waiting", since, near: named, hintedAt: byKind }
    })

  return { notify, next }
}
