import * as Data from "effect/Data"
import * as Effect from "effect/Effect"
import * as Action from "../act/Action.js"
import * as Port from "../desktop/Port.js"
import type { Actions, Desktop, DesktopError } from "../port/index.js"
import type { Answer, StepResult, WorkflowResult } from "../request/Results.js"
import * as Limits from "../wait/Limits.js"
import * as Moment from "../wait/Moment.js"
import * as Progress from "../wait/Progress.js"
import type { Plan, Step } from "./Plan.js"
import * as Steps from "./Steps.js"

/** A step did not match, so nothing after it runs. Its result is already recorded. */
class Stopped extends Data.TaggedError("Stopped") {}

type Deferred = Effect.Effect<void, Stopped, Desktop | Actions>

const kindOf = (step: Step) => {
  if (step.kind === "do") return { do: step.request.text === undefined ? "click" : "type" }
  return step.kind === "until" ? { until: step.request.until } : {}
}

const sinceMs = (began: number) => Effect.map(Moment.millis, (now) => Math.round(now - began))

/** Runs the steps in order under one deadline. `inspectsLast` gives the last step's matches their ids. */
export const run = (
  plan: Plan,
  options: { readonly inspectsLast: boolean },
): Effect.Effect<Answer<WorkflowResult>, DesktopError, Desktop | Actions> =>
  Effect.gen(function* () {
    yield* (yield* Port.desktop).ready
    const startedAt = yield* Moment.millis
    const targets: Steps.Targets = new Map()
    const steps: Array<StepResult> = []
    let image: Uint8Array | undefined
    let stepBegan = startedAt

    const record = (step: Step, ended: Steps.Ended) =>
      Effect.gen(function* () {
        const result = {
          step: steps.length + 1,
          ...(step.name && { name: step.name }),
          ...kindOf(step),
          ...ended.result,
        }
        steps.push(result)
        image = ended.image ?? image
        stepBegan = yield* Moment.millis
        yield* Progress.report({ _tag: "StepEnded", step: result })
        if (result.status !== "matched") return yield* new Stopped()
      })

    /** An error ends the workflow as a failed step, so that the steps before it are not lost. */
    const guarded = <A, R>(step: Step, effect: Effect.Effect<A, DesktopError | Stopped, R>) =>
      Effect.catchTag(effect, "DesktopError", ({ message, reason }) =>
        Effect.flatMap(sinceMs(stepBegan), (elapsed_ms) =>
          record(step, {
            result: { status: "failed", elapsed_ms, polls: 0, gaps: [], error: { code: reason, message } },
          }),
        ).pipe(Effect.zipRight(new Stopped())),
      )

    /** Finds the element now, and leaves the sending to the next step, which must be armed first. */
    const prepare = (step: Extract<Step, { readonly kind: "do" }>) =>
      Effect.gen(function* () {
        const { element, send } = yield* guarded(step, Action.prepare(Steps.resolve(targets, step)))
        if (step.name !== undefined) targets.set(step.name, element.target)
        return Effect.gen(function* () {
          const { image, result } = yield* guarded(step, send)
          const status = result.expect?.status ?? "matched"
          const gaps = result.expect?.gaps ?? []
          yield* record(step, {
            image,
            result: { status, elapsed_ms: yield* sinceMs(stepBegan), polls: 0, gaps, ...result },
          })
        })
      })

    /** Ends the step that is running, or that would be next. */
    const outOfTime = Effect.flatMap(Moment.millis, (now) => {
      const elapsed_ms = Math.round(now - stepBegan)
      const note = `The workflow's ${Moment.format(plan.timeoutMs)} ran out. Raise \`timeout_ms\`, or split it in two.`
      const step = plan.steps[steps.length]
      const gaps = [
        { reason: "truncated_deadline", detail: "the workflow's time ran out before this step could tell" },
      ] as const
      return step ? record(step, { result: { status: "timed_out", elapsed_ms, polls: 0, gaps, note } }) : Effect.void
    })

    // Even a timeout of zero leaves time for each step's one look.
    const lastStartAt = startedAt + Math.max(plan.timeoutMs, Limits.readGraceMs)
    const ensureTime = Effect.flatMap(Moment.millis, (now) => (now > lastStartAt ? outOfTime : Effect.void))

    const runAll = Effect.gen(function* () {
      let unsent: Deferred | undefined
      for (const step of plan.steps) {
        if (unsent === undefined) yield* ensureTime
        if (step.kind === "do") {
          if (unsent !== undefined) yield* Effect.zipRight(unsent, ensureTime)
          unsent = yield* prepare(step)
        } else {
          const inspects = options.inspectsLast && step === plan.steps.at(-1)
          yield* record(step, yield* guarded(step, Steps.wait(step, { targets, inspects, after: unsent })))
          unsent = undefined
        }
      }
      if (unsent !== undefined) yield* unsent
    })

    yield* runAll.pipe(
      Limits.sharing(plan.timeoutMs, { replacesDefault: true }),
      Limits.cutOffAt(startedAt + plan.timeoutMs + (yield* Limits.overtime), outOfTime),
      Effect.catchTag("Stopped", () => Effect.void),
    )
    return {
      image,
      result: { status: steps.at(-1)?.status ?? "matched", elapsed_ms: yield* sinceMs(startedAt), steps },
    }
  }).pipe(Effect.withSpan("deskwait.workflow", { captureStackTrace: false }))
