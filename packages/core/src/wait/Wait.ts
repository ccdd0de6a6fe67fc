import * as Deferred from "effect/Deferred"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Scope from "effect/Scope"
import type * as Types from "effect/Types"
import * as Drawn from "../pixels/Drawn.js"
import type { DesktopError } from "../port/index.js"
import * as Aim from "./Aim.js"
import * as History from "./History.js"
import * as Limits from "./Limits.js"
import * as Loop from "./Loop.js"
import * as Moment from "./Moment.js"
import * as Pace from "./Pace.js"
import { type Condition, type Look, type Probe, start, type Timing } from "./Probe.js"
import * as Progress from "./Progress.js"
import * as Secrets from "./Secrets.js"
import * as Verdict from "./Verdict.js"
import { WaitTimeout } from "./WaitTimeout.js"

/** How long a wait lasts, how often it looks, and which action it runs first. */
export interface WaitOptions<E = never, R = never, R2 = never> {
  /** 10 s by default, or what is left of an enclosing `Budget.within`. Zero is one look. */
  readonly timeout?: Duration.DurationInput | undefined
  /**
   * The pace of looks between hints. Each step is given the outcome of the latest look; a look that a hint brings takes
   * no step. When it ends, hints and the look at the deadline remain.
   */
  readonly schedule?: Pace.LookSchedule<R2> | undefined
  /** Arms the wait: the wait first notes how things are, then runs this effect, and only then starts its clock. */
  readonly after?: Effect.Effect<unknown, E, R> | undefined
}

export interface Outcome<A> extends Timing {
  readonly description: string
  readonly verdict: Verdict.Verdict<A>
  readonly elapsedMs: number
  readonly polls: number
  readonly history: History.History
}

const tieBreakMs = 500

/** One look at each of these probes, outside their loops. */
const lookAside = <A, E, R>(probes: ReadonlyArray<Probe<A, E, R>>, look: Omit<Look, "near" | "since">, ms: number) =>
  Effect.flatMap(Moment.now, (since) =>
    Effect.forEach(probes, (probe) => Loop.lookOnce(probe, { ...look, since, near: [] }, since.ms + ms), {
      concurrency: "unbounded",
    }),
  )

const arm = <E, R>(probes: ReadonlyArray<Probe<unknown, E, R>>) =>
  Effect.flatMap(Moment.millis, (now) =>
    lookAside(
      probes,
      { stage: "arming", aim: Aim.presence, startedAt: now, deadline: now, isArmed: true },
      Limits.lookGraceMs,
    ),
  )

/** Runs every probe's loop, until one holds or all have run out of time. */
const race = <A, E, R, R2>(
  probes: ReadonlyArray<Probe<A, E, R>>,
  timing: Timing,
  loop: (probe: Probe<A, E, R>) => Effect.Effect<Verdict.Verdict<A>, E, R2>,
): Effect.Effect<Verdict.Verdict<A>, E, R | R2> =>
  Effect.gen(function* () {
    const won = yield* Deferred.make<readonly [Probe<A, E, R>, Verdict.Verdict<A>]>()
    const contend = (probe: Probe<A, E, R>): Effect.Effect<Verdict.Verdict<A>, E, R2> =>
      Effect.flatMap(loop(probe), (verdict) =>
        Verdict.isHolds(verdict)
          ? Effect.zipRight(Deferred.succeed(won, [probe, verdict]), Effect.never)
          : Effect.succeed(verdict),
      )
    const [winner, verdict] = yield* Effect.raceFirst(
      Effect.interruptible(Deferred.await(won)),
      Effect.forEach(probes, contend, { concurrency: "unbounded" }).pipe(
        Effect.map((verdicts) => [undefined, Verdict.some(verdicts)] as const),
        Effect.interruptible,
      ),
    )
    if (winner === undefined || winner.winsTies) return verdict
    const rivals = probes.filter((probe) => probe.winsTies)
    const ms = Math.min(tieBreakMs, timing.deadline + Limits.lookGraceMs - (yield* Moment.millis))
    const ties = yield* lookAside(rivals, { ...timing, stage: "waiting", aim: Aim.presence }, ms)
    return ties.find(Verdict.isHolds) ?? verdict
  })

/** Runs a wait and gives its outcome. Unlike in `wait`, a timeout is not an error here. */
export const observe = <A, E, R, E2 = never, R2 = never, R3 = never>(
  condition: Condition<A, E, R>,
  options: WaitOptions<E2, R2, R3> = {},
): Effect.Effect<Outcome<A>, E | E2 | DesktopError, R | R2 | R3> =>
  Effect.scopedWith((scope) =>
    Effect.gen(function* () {
      const { description } = condition
      const timeoutMs = options.timeout === undefined ? undefined : Duration.toMillis(options.timeout)
      yield* Limits.refuseAboveCap(timeoutMs)
      const probes = yield* Scope.extend(condition[start], scope)
      if (options.after !== undefined) yield* Effect.zipRight(arm(probes), options.after)

      const startedAt = yield* Moment.millis
      const deadline = yield* Limits.deadlineFor(startedAt, timeoutMs)
      const timing = { startedAt, deadline, isArmed: options.after !== undefined }
      yield* Progress.report({ _tag: "Waiting", description, timeoutMs: deadline - startedAt })

      const redact = yield* Secrets.redactor
      yield* Effect.logDebug(`waiting up to ${Moment.format(deadline - startedAt)} until ${redact(description)}`)

      let polls = 0
      // Alternatives look side by side, so each has a history of its own.
      const histories = new Map(probes.map((probe) => [probe, History.make()]))
      const loop = (probe: Probe<A, E, R>) =>
        Loop.run(probe, timing, options.schedule ?? Pace.defaultSchedule, (line) => {
          polls++
          histories.get(probe)?.add(line)
        })
      const verdict = Verdict.published(
        probes.length === 1 ? yield* loop(probes[0]) : yield* race(probes, timing, loop),
      )
      yield* Effect.annotateCurrentSpan({ verdict: verdict._tag, polls })
      const history = [...histories.values()].flatMap(({ lines }) => lines())
      return {
        ...timing,
        description,
        verdict,
        polls,
        history,
        elapsedMs: Math.round((yield* Moment.millis) - startedAt),
      }
    }),
  ).pipe(Effect.withSpan("deskwait.wait", { attributes: { until: condition.description }, captureStackTrace: false }))

/** What happened and what to try, for a wait that ran out of time. */
export const explain = ({ description, elapsedMs, verdict }: Outcome<unknown>) => {
  const [gap] = verdict.gaps
  const what =
    gap === undefined
      ? `Timed out after ${Moment.format(elapsedMs)} waiting until ${description}: ${verdict.seen.summary}`
      : `Could not tell whether ${description}: ${gap.detail}`
  const advice = verdict.seen.advice ?? (Drawn.wasOverlooked(verdict.gaps) && Drawn.adviceForWaits)
  return [what.endsWith(".") ? what : `${what}.`, advice].filter(Boolean).join(" ")
}

/**
 * Waits until the condition holds and gives its value, or fails with a `WaitTimeout` that says what was last seen.
 *
 * @example
 * ```ts
 * import { Act, Until, wait } from "deskwait"
 *
 * const editor = { app: "mousepad" }
 * const save = Act.click({ in: editor, element: { role: "menu_item", title: "Save" } })
 * const dialogs = wait(Until.dialogAppears(editor), { after: save, timeout: "5 seconds" })
 * ```
 */
export const wait = <A, E, R, E2 = never, R2 = never, R3 = never>(
  condition: Condition<A, E, R>,
  options?: WaitOptions<E2, R2, R3>,
): Effect.Effect<A, E | Types.NoInfer<E2> | DesktopError | WaitTimeout, R | Types.NoInfer<R2 | R3>> =>
  Effect.flatMap(observe(condition, options), (outcome) => {
    const { elapsedMs, history, polls, verdict } = outcome
    if (Verdict.isHolds(verdict)) return Effect.succeed(verdict.value)
    const lastObservation = verdict.seen.observation
    return new WaitTimeout({
      message: explain(outcome),
      elapsedMs,
      polls,
      lastObservation,
      gaps: verdict.gaps,
      history,
    })
  })
