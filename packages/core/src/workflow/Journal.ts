/** Keeps a run's time and its results, and tells whoever listens as each step begins and ends. */
import * as Context from "effect/Context"
import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type { Desktop, DesktopError } from "../port/index.js"
import { noted } from "../request/Note.js"
import type { StepResult } from "../request/Results.js"
import * as Limits from "../wait/Limits.js"
import * as Moment from "../wait/Moment.js"
import * as Progress from "../wait/Progress.js"
import * as Found from "./Found.js"
import * as Plan from "./Plan.js"
import type { Ended } from "./Steps.js"

/**
 * A hook that a trace runs after each step. Its time is not counted against the workflow's. With `isArming`, the step
 * was an action and a wait for its outcome is about to look, so the hook must return quickly.
 */
export class AfterStep extends Context.Reference<AfterStep>()("deskwait/AfterStep", {
  defaultValue: (): ((moment: { readonly isArming: boolean }) => Effect.Effect<void, never, Desktop>) | undefined =>
    undefined,
}) {}

/** The steps that have ended in the workflow itself, or in one round of a repeat. */
export interface Page {
  readonly round: number | undefined
  readonly steps: Array<StepResult>
  readonly skipped: Array<number>
}

export const page = (round?: number): Page => ({ round, steps: [], skipped: [] })

/** A page as results give it. */
export const resultsOn = ({ skipped, steps }: Page) => ({ steps, ...(skipped.length > 0 && { skipped }) })

/** A step, and the page that its result goes on. */
export interface Entry<Step extends Plan.Step = Plan.Step> {
  readonly step: Step
  readonly page: Page
}

/** A step did not match, so nothing after it runs. Its result is already on the page. */
export class Stopped extends Data.TaggedError("Stopped")<{ readonly result: StepResult; readonly page: Page }> {}

class OutOfTime extends Data.TaggedError("OutOfTime") {}

const ranOut = {
  reason: "truncated_deadline",
  detail: "the workflow's time ran out before this step could tell",
} as const

const kindOf = (step: Plan.Step) => {
  if (step.kind === "do") return { do: step.request.do }
  return step.kind === "until" ? { until: step.request.until } : {}
}

export const make = (plan: Plan.Plan, findings: Found.Findings) =>
  Effect.gen(function* () {
    const afterStep = yield* AfterStep
    const overtimeMs = yield* Limits.overtime
    const startedAt = yield* Moment.millis
    let pausedMs = 0
    let stepBeganAt = 0
    let running: Entry | undefined
    let image: Uint8Array | undefined

    /** How long the workflow has run. */
    const elapsed = Effect.map(Moment.millis, (now) => now - startedAt - pausedMs)
    const since = (began: number) => Effect.map(elapsed, (now) => Math.round(now - began))
    const advice = `The workflow's ${Moment.format(plan.timeoutMs)} ran out. Raise \`timeout_ms\`, or split it in two.`

    const begin = (entry: Entry) =>
      Effect.suspend(() => {
        running = entry
        const requests = Plan.linksOf(entry.step).map((link) =>
          Either.getOrElse(Found.resolve(findings, link), () => link.request),
        )
        return Progress.report({ _tag: "StepBegan", planned: entry.step, round: entry.page.round, requests })
      })

    const skip = ({ page, step }: Entry) =>
      Effect.suspend(() => {
        page.skipped.push(step.number)
        return Progress.report({ _tag: "StepSkipped", planned: step, round: page.round })
      })

    /**
     * Marks an optional step's timeout as harmless, but only if it had no gaps and the workflow's time did not cut it
     * short.
     */
    const judged = ({ isOptional }: Plan.Step, result: Ended["result"], now: number): Ended["result"] => {
      if (!isOptional || result.status !== "timed_out" || result.gaps.length > 0) return result
      const wasCutShort = plan.timeoutMs > 0 && now >= plan.timeoutMs
      return wasCutShort ? { ...result, gaps: [ranOut], ...noted(advice, result.note) } : { ...result, optional: true }
    }

    /** Records how a step ended, and stops the run unless it may go on. */
    const end = ({ page, step }: Entry, ended: Ended, { isArming = false } = {}) =>
      Effect.gen(function* () {
        stepBeganAt = yield* elapsed
        const result: StepResult = {
          step: step.number,
          ...(step.name && { name: step.name }),
          ...kindOf(step),
          ...judged(step, ended.result, stepBeganAt),
        }
        page.steps.push(result)
        image = ended.image ?? image
        yield* Progress.report({
          _tag: "StepEnded",
          step: result,
          planned: step,
          round: page.round,
          window: ended.window,
        })
        if (afterStep !== undefined) {
          yield* afterStep({ isArming })
          pausedMs += yield* since(stepBeganAt)
        }
        return result.status === "matched" || result.optional ? result : yield* new Stopped({ result, page })
      })

    const stop = (entry: Entry, result: Omit<Ended["result"], "elapsed_ms" | "polls">) =>
      Effect.flatMap(since(stepBeganAt), (elapsed_ms) =>
        Effect.flatMap(
          end(entry, { result: { elapsed_ms, polls: 0, ...result } }),
          (result) => new Stopped({ result, page: entry.page }),
        ),
      )

    const outOfTime = (entry: Entry) => stop(entry, { status: "timed_out", gaps: [ranOut], note: advice })

    /** An error ends the workflow as a failed step, so that the steps before it are not lost. */
    const guarded =
      (entry: Entry) =>
      <A, R>(self: Effect.Effect<A, DesktopError | Stopped, R>) =>
        Effect.catchTag(self, "DesktopError", ({ message, reason }) =>
          stop(entry, { status: "failed", gaps: [], error: { code: reason, message } }),
        )

    /** Gives a part of a step what is left of the workflow's time, and cuts it off if it overruns that too far. */
    const bounded = <A, R>(self: Effect.Effect<A, DesktopError | Stopped, R>, entry: Entry) =>
      Effect.gen(function* () {
        const deadline = startedAt + pausedMs + plan.timeoutMs
        return yield* self.pipe(
          Limits.sharing(deadline - (yield* Moment.millis), { replacesDefault: true }),
          Limits.cutOffAt(deadline + overtimeMs, new OutOfTime()),
          // While an action arms a wait, it is the action that is running.
          Effect.catchTag("OutOfTime", () => outOfTime(running ?? entry)),
          guarded(entry),
        )
      })

    /** Begins a step, if there is time to. Even a timeout of zero leaves time for each step's one look. */
    const beginInTime = (entry: Entry) =>
      Effect.flatMap(Effect.zipRight(begin(entry), elapsed), (now) =>
        now > Math.max(plan.timeoutMs, Limits.readGraceMs) ? outOfTime(entry) : Effect.void,
      )

    const stepElapsed = Effect.suspend(() => since(stepBeganAt))
    return { elapsed, since, stepElapsed, begin, beginInTime, skip, end, guarded, bounded, lastImage: () => image }
  })

export type Journal = Effect.Effect.Success<ReturnType<typeof make>>
