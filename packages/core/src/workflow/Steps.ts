/** Runs one step that waits. */
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Record from "effect/Record"
import * as Condition from "../Condition.js"
import type { Desktop, DesktopError } from "../port/index.js"
import { appOf, type Target } from "../request/Arguments.js"
import type { Answer, Match, StepResult, WindowTarget } from "../request/Results.js"
import type { WaitRequest } from "../request/WaitRequest.js"
import { compile } from "../run/Compile.js"
import { conclude, timedOut } from "../run/RunWait.js"
import * as Probe from "../wait/Probe.js"
import * as Verdict from "../wait/Verdict.js"
import { type Outcome, observe } from "../wait/Wait.js"
import * as Found from "./Found.js"
import type * as Plan from "./Plan.js"

export interface Ended extends Answer<Omit<StepResult, "name" | "step">> {
  /** The window that the step found or looked in, if any. */
  readonly window?: WindowTarget | undefined
}

interface Context<E, R> {
  readonly findings: Found.Findings
  /** The action that arms this step. */
  readonly after: Effect.Effect<unknown, E, R> | undefined
  /** Whether element_appears inspects, when the step does not say. */
  readonly inspects: boolean
}

interface Part {
  readonly request: Target
  readonly match: Match
  readonly window: WindowTarget | undefined
}

const remember = (findings: Found.Findings, name: string | undefined, { match, request, window }: Part) =>
  name !== undefined && findings.set(name, { target: window ?? appOf(request), match })

const requestOf = <E, R>({ findings, inspects }: Context<E, R>, linked: Plan.Linked<WaitRequest>) =>
  Either.map(
    Found.resolve(findings, linked),
    (request): WaitRequest => (request.until === "element_appears" ? { inspect: inspects, ...request } : request),
  )

const missed = (outcome: Outcome<unknown>): Ended => ({
  result: timedOut(outcome),
  window: outcome.verdict.seen.window,
})

const until = <E, R>(step: Plan.Linked<WaitRequest>, context: Context<E, R>) =>
  Effect.gen(function* () {
    const request = yield* requestOf(context, step)
    const outcome = yield* observe(compile(request), { timeout: request.timeout_ms, after: context.after })
    const { verdict } = outcome
    const { window } = verdict.seen
    if (Verdict.isHolds(verdict)) remember(context.findings, step.name, { request, window, match: verdict.value })
    return { ...(yield* conclude(request, outcome)), window }
  })

/** The condition of each branch, by name. Each yields its match, its request and the window that it found. */
const conditionsOf = <E, R>({ branches }: Plan.Group, context: Context<E, R>) =>
  Either.all(
    Record.fromIterableWith(branches, (branch) => [
      branch.name,
      Either.map(requestOf(context, branch), (request) => {
        const found = Probe.mapVerdict(compile(request), (verdict) =>
          Verdict.map(verdict, (match, { window }) => ({ branch, request, match, window })),
        )
        return Probe.mapProbes(found, (probe) => ({ ...probe, winsTies: branch.fail }))
      }),
    ]),
  )

const any = <E, R>(step: Plan.Group, context: Context<E, R>) =>
  Effect.gen(function* () {
    const condition = Condition.any(yield* conditionsOf(step, context))
    const outcome = yield* observe(condition, { timeout: step.timeoutMs, after: context.after })
    const { verdict } = outcome
    if (!Verdict.isHolds(verdict)) return missed(outcome)

    const winner = verdict.value.value
    const { branch, match, request, window } = winner
    for (const name of [step.name, branch.name]) remember(context.findings, name, winner)
    const { image, result } = yield* conclude(request, { ...outcome, verdict: { ...verdict, value: match } })
    return {
      image,
      window,
      result: { ...result, status: branch.fail ? "failed" : "matched", branch: branch.name },
    } satisfies Ended
  })

const all = <E, R>(step: Plan.Group, context: Context<E, R>) =>
  Effect.gen(function* () {
    const condition = Condition.all(yield* conditionsOf(step, context))
    const outcome = yield* observe(condition, { timeout: step.timeoutMs, after: context.after })
    if (!Verdict.isHolds(outcome.verdict)) return missed(outcome)

    const parts = outcome.verdict.value
    for (const part of Object.values(parts)) {
      remember(context.findings, part.branch.name, part)
      if (part.branch === step.branches[0]) remember(context.findings, step.name, part)
    }
    const branches = Record.map(parts, ({ match, request }) => ({ until: request.until, match }))
    const { elapsedMs: elapsed_ms, polls } = outcome
    const { window } = outcome.verdict.seen
    return { window, result: { status: "matched", elapsed_ms, polls, branches, gaps: [] } } satisfies Ended
  })

export const wait = <E, R>(
  step: Plan.Wait,
  context: Context<E, R>,
): Effect.Effect<Ended, E | DesktopError, R | Desktop> => {
  if (step.kind === "until") return until(step, context)
  return step.kind === "any" ? any(step, context) : all(step, context)
}
