import * as Effect from "effect/Effect"
import * as LogLevel from "effect/LogLevel"
import * as Aim from "./Aim.js"
import * as History from "./History.js"
import * as Limits from "./Limits.js"
import * as Looks from "./Looks.js"
import * as Moment from "./Moment.js"
import * as Pace from "./Pace.js"
import type { Look, Probe, Signal, Timing } from "./Probe.js"
import * as Progress from "./Progress.js"
import * as Verdict from "./Verdict.js"

/** If the first look takes longer than this, listening starts during it, since the window may change meanwhile. */
const slowLookMs = 200

/** At most this many hints are logged between two looks, so that a flood of them does not fill the log. */
const mostHintsLogged = 32

/** A further look is worth starting only if its reads would have at least this long. */
const worthAnotherLookMs = 200

const nothingSeen: Verdict.Seen = { summary: "nothing was read", observation: {} }

const whenDebugging = Effect.whenLogLevel(LogLevel.Debug)

const logLook = ({ stage, startedAt }: Look, verdict: Verdict.Verdict<unknown>) =>
  Effect.flatMap(Effect.zip(History.lineOf(verdict), Moment.millis), ([line, now]) =>
    Effect.annotateLogs(Effect.logDebug(`look: ${line}`), {
      verdict: verdict._tag,
      stage,
      at_ms: Math.round(now - startedAt),
    }),
  )

/** Hints arrive outside the wait's fibers and its logger, so they are collected, and logged before the next look. */
const logHints = (signals: ReadonlyArray<Signal>, { startedAt }: Timing) =>
  Effect.forEach(signals, ({ about = "anything", at, near }) =>
    Effect.annotateLogs(Effect.logDebug(`hint: ${about} may have changed`), {
      ...(near && { near }),
      at_ms: Math.round(at.ms - startedAt),
    }),
  )

/** One look, which is unknown if it has not ended by `limit`. */
export const lookOnce = <A, E, R>(probe: Probe<A, E, R>, look: Look, limit: number, lastSeen = nothingSeen) => {
  const gap = { reason: "truncated_deadline", detail: "the last look did not finish in time" } as const
  return probe.look(look).pipe(
    Limits.cutOffAt(limit, Effect.succeed(Verdict.missed(lastSeen, [gap]))),
    Effect.tap((verdict) => Effect.annotateCurrentSpan("verdict", verdict._tag)),
    Effect.tap((verdict) => whenDebugging(logLook(look, verdict))),
    Effect.withSpan("deskwait.look", { attributes: { stage: look.stage }, captureStackTrace: false }),
  )
}

/** Looks until the probe holds or the deadline has passed, and gives the last verdict. Looks never overlap. */
export const run = <A, E, R, R2>(
  probe: Probe<A, E, R>,
  timing: Timing,
  schedule: Pace.LookSchedule<R2>,
  onLook: (line: string) => void,
): Effect.Effect<Verdict.Verdict<A>, E, R | R2> =>
  Effect.gen(function* () {
    const pace = Pace.make(schedule, timing)
    const limit = timing.deadline + Limits.lookGraceMs
    const stage = timing.deadline > timing.startedAt ? "waiting" : "last"
    let look: Look = { ...timing, stage, since: yield* Moment.now, aim: Aim.presence, near: [] }
    let verdict: Verdict.Verdict<A> | undefined

    const heard: Array<Signal> = []
    const notify = (signal: Signal) => {
      if (heard.length < mostHintsLogged) heard.push(signal)
      pace.notify(signal)
    }
    // Listening costs the app some work, so it starts only once the first look has missed or has turned out to be slow.
    const listen = yield* Effect.once(probe.listen(notify))
    yield* Effect.forkScoped(Effect.interruptible(Effect.delay(listen, slowLookMs)))

    while (true) {
      const isFirst = verdict === undefined
      if (heard.length > 0) yield* whenDebugging(logHints(heard.splice(0), timing))
      const began = yield* Moment.now
      verdict = yield* lookOnce(probe, look, limit, verdict?.seen)
      const ended = yield* Moment.now
      const line = yield* History.lineOf(verdict)
      onLook(line)
      yield* Looks.report({ verdict, line, beganAt: began.ms, endedAt: ended.ms })
      // The last look normally begins at the deadline. If this look has already run past the deadline, and another as
      // slow would be cut off, this verdict is kept: the cut-off look would turn a certain miss into an unknown.
      const tooLateForAnother =
        ended.ms >= timing.deadline && 2 * ended.ms - began.ms >= timing.deadline + Limits.readGraceMs
      // The exception is a look that was hurried, by a shortcut or by the clock. Its miss is not certain anyway, so
      // another look can only improve on it.
      const wasHurried = verdict.gaps.some(({ reason }) => reason === "truncated_deadline")
      const hasTimeToProve = wasHurried && ended.ms < timing.deadline + Limits.readGraceMs - worthAnotherLookMs
      if (Verdict.isHolds(verdict) || look.stage === "last" || (tooLateForAnother && !hasTimeToProve)) return verdict

      yield* Progress.report({ _tag: "Looked", summary: verdict.seen.summary })
      if (isFirst) yield* Effect.forkScoped(Effect.interruptible(listen))
      look = { ...look, ...(yield* pace.next({ since: look.since, began, ended, verdict })) }
    }
  }).pipe(Effect.scoped) as Effect.Effect<Verdict.Verdict<A>, E, R | R2>
