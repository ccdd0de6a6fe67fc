/** Runs one step that acts, in two halves, so that the wait after it can be armed in between. */
import * as Effect from "effect/Effect"
import * as Struct from "effect/Struct"
import * as Action from "../act/Action.js"
import * as Search from "../locate/Search.js"
import * as Gaps from "../match/Gaps.js"
import * as Matcher from "../match/Matcher.js"
import type { Actions, Desktop, DesktopError, Gap } from "../port/index.js"
import { once } from "../read/Once.js"
import type { ActionRequest } from "../request/ActionRequest.js"
import { appOf, namesWindow, type Target } from "../request/Arguments.js"
import type { WaitRequest } from "../request/WaitRequest.js"
import { runWait } from "../run/RunWait.js"
import * as Found from "./Found.js"
import type * as Plan from "./Plan.js"
import type { Ended } from "./Steps.js"

/** How an action's step ended, without the elapsed time, which the caller adds. */
export interface Acted extends Omit<Ended, "result"> {
  readonly result: Omit<Ended["result"], "elapsed_ms">
}

export type Prepared =
  | {
      readonly _tag: "Ready"
      readonly target: Target | undefined
      readonly send: Effect.Effect<Acted, DesktopError, Desktop | Actions>
    }
  /** An optional action has nothing to act on. */
  | { readonly _tag: "Absent"; readonly acted: Acted }

/** A wait of one look, which matches if the element, window or app that an action names is certainly absent. */
const absenceOf = (request: Target & Pick<ActionRequest<"click">, "element">): WaitRequest => {
  const { element } = request
  const target = { ...appOf(request), ...Struct.pick(request, "window", "title", "title_contains"), timeout_ms: 0 }
  if (element !== undefined)
    return { until: "element_gone", ...target, ...Struct.pick(request, "scope", "web_accessibility"), element }
  return { until: namesWindow(request) ? "window_gone" : "app_quit", ...target }
}

/** A wait takes an item of a closed menu for gone, but `click` and `select` can choose it. */
const mayBeInClosedMenu = (request: Exclude<ActionRequest, { readonly do: "open" }>) => {
  const matcher =
    (request.do === "click" || request.do === "select") && request.element && Matcher.compile(request.element)
  if (!matcher || !Matcher.mayBeInMenu(matcher)) return Effect.succeed(false)
  return once(request, (resolver, look) =>
    Effect.gen(function* () {
      const containers = yield* resolver.containers(look, "every")
      const found = yield* Search.make(resolver.reader, matcher, { closedMenus: true })(look, containers.value)
      const isUnread = (gap: Gap) => Gaps.isFailure(gap) || gap.reason === "locked"
      return found.value.length > 0 || [...containers.gaps, ...found.gaps].some(isUnread)
    }),
  )
}

/**
 * Skips an optional action that failed to find its subject, if a look proves that the subject is not shown. If it is
 * shown but disabled or ambiguous, or could not be read, the error stands.
 */
const passOver = (request: ActionRequest, error: DesktopError) =>
  Effect.gen(function* () {
    if (error.reason !== "action_failed" || request.do === "open" || "snapshot" in request) return yield* error
    const { result } = yield* runWait(absenceOf(request))
    if (result.status !== "matched" || (yield* mayBeInClosedMenu(request))) return yield* error
    return {
      _tag: "Absent",
      acted: { result: { status: "timed_out", polls: 0, gaps: [], note: error.message } },
    } satisfies Prepared
  })

const windowIn = ({ pid, window }: Target) => (pid === undefined || window === undefined ? undefined : { pid, window })

export const prepare = (
  step: Plan.Action & Plan.Placed,
  findings: Found.Findings,
): Effect.Effect<Prepared, DesktopError, Desktop | Actions> =>
  Effect.gen(function* () {
    const request = yield* Found.resolve(findings, step)
    const ready = Effect.map(Action.prepare(request), ({ send, target }): Prepared => {
      const acted = Effect.map(send, ({ image, result }): Acted => {
        const { status = "matched", gaps = [] } = result.expect ?? {}
        if (step.name !== undefined && status === "matched") {
          const match = { matches: result.element === undefined ? [] : [result.element] }
          findings.set(step.name, { target: target ?? appOf(result.target), match })
        }
        return { image, window: windowIn(result.target), result: { status, polls: 0, gaps, ...result } }
      })
      return { _tag: "Ready", target, send: acted }
    })
    return yield* step.isOptional ? Effect.catchAll(ready, (error) => passOver(request, error)) : ready
  })
