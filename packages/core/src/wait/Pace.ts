import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import * as ScheduleDecision from "effect/ScheduleDecision"
import * as ScheduleIntervals from "effect/ScheduleIntervals"
import type { ElementRef, Gap } from "../port/index.js"
import type { Observation } from "../request/Results.js"
import * as Limits from "./Limits.js"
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

/** One change often sends a few hints in a row, so this many hinted looks may follow each other with no rest. */
const burstLooks = 3
const minimumRestMs = 15
/** A hint that comes this long after a rest would have ended starts a new burst. */
const quietMs = 100
/** When hints name more elements than this, the next look searches everything and not just near them. */
const mostNear = 8
/** A last look accepts a reading begun this long before the deadline, so waits that end together can share one. */
const lastLookSlackMs = 50

const readKinds: ReadonlyArray<ReadKind> = ["lists", "trees"]

const later = (a: Moment.Moment, b: Moment.Moment | undefined) => (b !== undefined && b.order > a.order ? b : a)

export interface Previous {
  readonly since: Moment.Moment
  readonly began: Moment.Moment
  readonly ended: Moment.Moment
  readonly verdict: Verdict.Verdict<unknown>
}

type NextLook = Pick<Look, "hintedAt" | "isRoutine" | "near" | "since" | "stage">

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
  let latestHint: Moment.Moment | undefined
  /** The elements that hints have named since the previous look. Undefined if a hint named none, or too many were. */
  let near: Set<ElementRef> | undefined = new Set()
  const hintedAt: Partial<Record<ReadKind, Moment.Moment>> = {}
  /** The `since` of the latest look that read everything again. */
  let fullReadSince: Moment.Moment | undefined
  /** How many hinted looks have followed each other closely. */
  let streak = 0
  // The schedule is stepped by hand, only once its time has come, so that hints don't advance the backoff.
  let state: unknown = schedule.initial
  let scheduledAt = Number.NEGATIVE_INFINITY

  const notify = (signal: Signal) => {
    latestHint = later(signal.at, latestHint)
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
    latestHint !== undefined && latestHint.order > previous.since.order ? latestHint : undefined

  /**
   * Waits for a hint that the previous look may have missed. During a flood of hints it also rests for as long as that
   * look took, so that the app spends at most half of its time answering reads.
   */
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

  /** Sleeps until the next look is due, and says how fresh that look's readings must be. */
  const next = (previous: Previous): Effect.Effect<NextLook, never, R> =>
    Effect.gen(function* () {
      if (previous.ended.ms >= scheduledAt) yield* stepSchedule(previous.ended.ms, previous)
      const askedAt = previous.verdict.lookAgainAt ?? Number.POSITIVE_INFINITY
      // A scheduled look is skipped if it would still be running when the verdict asked for one, or at the deadline. A
      // look too slow to fit in the grace after the deadline is not, since it would be the last chance of a whole read.
      const tookMs = previous.ended.ms - previous.began.ms
      const neededAt = tookMs < Limits.readGraceMs ? Math.min(askedAt, deadline) : askedAt
      const dueAt = Math.min(scheduledAt + tookMs > neededAt ? neededAt : scheduledAt, deadline)
      const timer = Moment.sleepUntil(dueAt)
      yield* Effect.raceFirst(Effect.interruptible(timer), Effect.interruptible(restedHint(previous)))

      const now = yield* Moment.millis
      const hint = hintSince(previous)
      const isTimed = now >= dueAt
      // The next look accepts any reading begun after `since`, so the earlier that is, the more waits can share a read.
      // After a hint, the reading must be newer than the hint. On a timer, it must also be newer than the end of the
      // previous look. If the time that the verdict asked for or the deadline has come, it must be from that time on.
      const base = hint !== undefined && !(isTimed && hint.order < previous.ended.order) ? hint : previous.ended
      const notBefore = [base.ms, now >= askedAt ? askedAt : 0, now >= deadline ? deadline - lastLookSlackMs : 0]
      const since = { order: base.order, ms: Math.max(...notBefore) }
      const named = [...(near ?? [])]
      near = new Set()
      fullReadSince = isTimed ? since : (fullReadSince ?? previous.since)
      if (isTimed) {
        const isRoutine = schedule === defaultSchedule && hint === undefined && now < Math.min(askedAt, deadline)
        return { stage: now >= deadline ? "last" : "waiting", since, near: [], hintedAt: undefined, isRoutine }
      }
      // Hints alone brought this look, so each kind of read need only be newer than the latest hint about that kind.
      const byKind = { lists: later(fullReadSince, hintedAt.lists), trees: later(fullReadSince, hintedAt.trees) }
      return { stage: "waiting", since, near: named, hintedAt: byKind, isRoutine: false }
    })

  return { notify, next }
}
