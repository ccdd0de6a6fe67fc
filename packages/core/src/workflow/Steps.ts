import * as Effect from "effect/Effect"
import * as Record from "effect/Record"
import * as Condition from "../Condition.js"
import type { Desktop, DesktopError } from "../port/index.js"
import { appOf, namesWindow, type Target } from "../request/Arguments.js"
import type { Answer, StepResult, WindowTarget } from "../request/Results.js"
import type { WaitRequest } from "../request/WaitRequest.js"
import { compile } from "../run/Compile.js"
import { conclude, timedOut } from "../run/RunWait.js"
import * as Probe from "../wait/Probe.js"
import * as Verdict from "../wait/Verdict.js"
import { observe } from "../wait/Wait.js"
import type { Branch, Linked, Step } from "./Plan.js"

/** What each named step found, for `in`. */
export type Targets = Map<string, Target>

export type Ended = Answer<Omit<StepResult, "name" | "step">>

export const resolve = <R extends Target>(targets: Targets, { in: source, request }: Linked<R>): R => {
  const found = source === undefined ? undefined : targets.get(source)
  if (found === undefined) return request
  return { ...request, pid: undefined, ...(namesWindow(request) ? appOf(found) : found) }
}

interface Context<E, R> {
  readonly targets: Targets
  /** The action that arms this step. */
  readonly after: Effect.Effect<unknown, E, R> | undefined
  /** Whether element_appears inspects, when the step does not say. */
  readonly inspects: boolean
}

const remember = (targets: Targets, name: string | undefined, request: Target, window: WindowTarget | undefined) =>
  name !== undefined && targets.set(name, window ?? appOf(request))

const requestOf = <E, R>(context: Context<E, R>, linked: Linked<WaitRequest>): WaitRequest => {
  const request = resolve(context.targets, linked)
  return request.until === "element_appears" ? { inspect: context.inspects, ...request } : request
}

const until = <E, R>(step: Linked<WaitRequest>, context: Context<E, R>) =>
  Effect.gen(function* () {
    const request = requestOf(context, step)
    const outcome = yield* observe(compile(request), { timeout: request.timeout_ms, after: context.after })
    remember(context.targets, step.name, request, outcome.verdict.seen.window)
    return yield* conclude(request, outcome)
  })

type Group = Extract<Step, { readonly kind: "any" | "all" }>

/** Each branch by name. It yields its request and the window that it found, with its match. */
const conditionsOf = <E, R>({ branches }: Group, context: Context<E, R>) =>
  Record.fromIterableWith(branches, (branch: Branch) => {
    const request = requestOf(context, branch)
    const found = Probe.mapVerdict(compile(request), (verdict) =>
      Verdict.map(verdict, (match, { window }) => ({ branch, request, match, window })),
    )
    return [branch.name, Probe.mapProbes(found, (probe) => ({ ...probe, winsTies: branch.fail }))]
  })

const any = <E, R>(step: Group, context: Context<E, R>) =>
  Effect.gen(function* () {
    const condition = Condition.any(conditionsOf(step, context))
    const outcome = yield* observe(condition, { timeout: step.timeoutMs, after: context.after })
    const { verdict } = outcome
    if (!Verdict.isHolds(verdict)) return { result: timedOut(outcome) }

    const { branch, match, request, window } = verdict.value.value
    for (const name of [step.name, branch.name]) remember(context.targets, name, request, window)
    const { image, result } = yield* conclude(request, { ...outcome, verdict: { ...verdict, value: match } })
    return {
      image,
      result: { ...result, status: branch.fail ? "failed" : "matched", branch: branch.name },
    } satisfies Ended
  })

const all = <E, R>(step: Group, context: Context<E, R>) =>
  Effect.gen(function* () {
    const condition = Condition.all(conditionsOf(step, context))
    const outcome = yield* observe(condition, { timeout: step.timeoutMs, after: context.after })
    if (!Verdict.isHolds(outcome.verdict)) return { result: timedOut(outcome) }

    const parts = outcome.verdict.value
    for (const { branch, request, window } of Object.values(parts)) {
      remember(context.targets, branch.name, request, window)
      if (branch === step.branches[0]) remember(context.targets, step.name, request, window)
    }
    const branches = Record.map(parts, ({ match, request }) => ({ until: request.until, match }))
    const { elapsedMs: elapsed_ms, polls } = outcome
    return { result: { status: "matched", elapsed_ms, polls, branches, gaps: [] } } satisfies Ended
  })

/** Runs a step that waits. */
export const wait = <E, R>(
  step: Exclude<Step, { readonly kind: "do" }>,
  context: Context<E, R>,
): Effect.Effect<Ended, E | DesktopError, R | Desktop> => {
  if (step.kind === "until") return until(step, context)
  return step.kind === "any" ? any(step, context) : all(step, context)
}
