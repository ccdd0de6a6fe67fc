/** Runs a workflow's steps in order, under one deadline. */
import * as Effect from "effect/Effect"
import * as Struct from "effect/Struct"
import * as Port from "../desktop/Port.js"
import type { Actions, Desktop, DesktopError } from "../port/index.js"
import { noted } from "../request/Note.js"
import type { Answer, WorkflowResult } from "../request/Results.js"
import * as Quote from "../text/Quote.js"
import * as Limits from "../wait/Limits.js"
import * as Progress from "../wait/Progress.js"
import * as Acting from "./Actions.js"
import type { Findings } from "./Found.js"
import * as Journal from "./Journal.js"
import * as Plan from "./Plan.js"
import * as Steps from "./Steps.js"

export interface Options {
  /** Whether a last step that is `element_appears` takes a snapshot by default, so that its matches have ids. */
  readonly inspectsLast: boolean
}

type Running<A> = Effect.Effect<A, Journal.Stopped, Desktop | Actions>
type Entry<Kind> = Journal.Entry<Extract<Plan.Step, Kind>>

/** An action whose element has been found. It is sent by the next step, once that is armed. */
interface Unsent {
  readonly entry: Entry<Plan.Action>
  readonly send: Effect.Effect<Acting.Acted, DesktopError, Desktop | Actions>
}

/** Whether the step uses the action's text. If so, it can't be armed, since the action must be sent first. */
const needsOutcomeOf = ({ name }: Plan.Action, step: Plan.Step) =>
  name !== undefined && Plan.linksOf(step).some(({ takesFrom }) => takesFrom.includes(name))

const runner = (plan: Plan.Plan, options: Options, journal: Journal.Journal, findings: Findings) => {
  let unsent: Unsent | undefined

  const endAction = (entry: Journal.Entry, { result, ...acted }: Acting.Acted, isArming = false) =>
    Effect.flatMap(journal.stepElapsed, (elapsed_ms) =>
      journal.end(entry, { ...acted, result: { elapsed_ms, ...result } }, { isArming }),
    )

  const takeUnsent = () => {
    const taken = unsent
    unsent = undefined
    return taken
  }

  /** Sends the action that is waiting, with nothing armed. */
  const flush: Running<void> = Effect.gen(function* () {
    const action = takeUnsent()
    if (action !== undefined) yield* endAction(action.entry, yield* journal.bounded(action.send, action.entry))
  })

  const act = (entry: Entry<Plan.Action>) =>
    Effect.gen(function* () {
      yield* Effect.zipRight(flush, journal.beginInTime(entry))
      const { name } = entry.step
      const prepared = yield* journal.bounded(Acting.prepare(entry.step, findings), entry)
      if (prepared._tag === "Absent") return yield* endAction(entry, prepared.acted)
      unsent = { entry, send: prepared.send }
      // Two kinds of action are sent at once, and arm no wait. `open` has no app to look at beforehand. And a named,
      // optional action with an `expect` may miss, which the `if` of a later step needs to know.
      const mayYetMiss = name !== undefined && entry.step.isOptional && entry.step.request.expect !== undefined
      if (prepared.target === undefined || mayYetMiss) return yield* flush
      if (name !== undefined) findings.set(name, { target: prepared.target, match: {} })
    })

  const wait = (entry: Entry<Plan.Wait>) =>
    Effect.gen(function* () {
      if (unsent !== undefined && needsOutcomeOf(unsent.entry.step, entry.step)) yield* flush
      const action = takeUnsent()
      if (action === undefined) yield* journal.beginInTime(entry)
      const after = action?.send.pipe(
        journal.guarded(action.entry),
        Effect.flatMap((acted) => endAction(action.entry, acted, true)),
        Effect.zipRight(journal.begin(entry)),
      )
      const inspects = options.inspectsLast && entry.step === plan.steps.at(-1)
      yield* journal.end(entry, yield* journal.bounded(Steps.wait(entry.step, { findings, inspects, after }), entry))
    })

  /** Runs one round afresh, and gives the step that stopped it, if any did. */
  const round = ({ steps }: Plan.Repeat, page: Journal.Page) =>
    Effect.gen(function* () {
      for (const name of Plan.namesIn(steps)) findings.delete(name)
      yield* inOrder(steps, page)
    }).pipe(
      Effect.as(undefined),
      // The action before the repeat is sent inside its first round, but its failure is no part of the repeat.
      Effect.catchIf(
        (stopped) => stopped.page === page,
        ({ result }) => Effect.succeed(result),
      ),
    )

  const hasEnded = ({ max, until }: Plan.Repeat, { round, steps }: Journal.Page) => {
    if (until === undefined) return round === max
    return typeof until === "string" ? findings.has(until) : steps.at(-1)?.status === "matched"
  }

  const repeat = (entry: Entry<Plan.Repeat>) =>
    Effect.gen(function* () {
      const { step } = entry
      const beganAt = yield* journal.elapsed
      for (let rounds = 1; ; rounds++) {
        const page = Journal.page(rounds)
        const stopper = yield* round(step, page)
        const isDone = stopper === undefined && hasEnded(step, page)
        if (stopper === undefined && !isDone && rounds < step.max) continue

        const gaveUp = `\`until\` did not hold after ${Quote.count(rounds, "round")}, which is the repeat's \`max\`.`
        const outcome = stopper
          ? { ...Struct.pick(stopper, "status", "gaps"), note: `Round ${rounds} stopped at its step ${stopper.step}.` }
          : {
              status: isDone ? ("matched" as const) : ("timed_out" as const),
              gaps: [],
              ...(isDone ? {} : noted(gaveUp, page.steps.at(-1)?.note)),
            }
        if (isDone && step.name !== undefined) findings.set(step.name, { target: {}, match: {} })
        const elapsed_ms = yield* journal.since(beganAt)
        return yield* journal.end(entry, {
          result: { ...outcome, elapsed_ms, polls: 0, rounds, ...Journal.resultsOn(page) },
        })
      }
    })

  const one = (step: Plan.Step, page: Journal.Page): Running<unknown> => {
    if (step.kind === "do") return act({ step, page })
    return step.kind === "repeat" ? repeat({ step, page }) : wait({ step, page })
  }

  const inOrder = (steps: ReadonlyArray<Plan.Step>, page: Journal.Page): Running<void> =>
    Effect.gen(function* () {
      for (const step of steps) {
        yield* step.if === undefined || findings.has(step.if) ? one(step, page) : journal.skip({ step, page })
      }
      if (unsent?.entry.page === page) yield* flush
    })

  return inOrder
}

export const run = (
  plan: Plan.Plan,
  options: Options,
): Effect.Effect<Answer<WorkflowResult>, DesktopError, Desktop | Actions> =>
  Effect.gen(function* () {
    yield* Progress.report({ _tag: "Planned", steps: plan.steps })
    yield* (yield* Port.desktop).ready
    const findings: Findings = new Map()
    const journal = yield* Journal.make(plan, findings)
    const page = Journal.page()
    const status = yield* runner(
      plan,
      options,
      journal,
      findings,
    )(plan.steps, page).pipe(
      Effect.as("matched" as const),
      Effect.catchTag("Stopped", ({ result }) => Effect.succeed(result.status)),
    )
    return {
      image: journal.lastImage(),
      result: { status, elapsed_ms: yield* journal.since(0), ...Journal.resultsOn(page) },
    }
  }).pipe(
    Effect.provideService(Limits.MaxTimeout, plan.capMs),
    Effect.withSpan("deskwait.workflow", { captureStackTrace: false }),
  )
