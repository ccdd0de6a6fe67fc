/** Checks the request of one wait or action in a workflow. */
import * as Either from "effect/Either"
import * as Predicate from "effect/Predicate"
import { expectation } from "../act/Action.js"
import * as ActionRequest from "../request/ActionRequest.js"
import { namesApp } from "../request/Arguments.js"
import * as Decode from "../request/Decode.js"
import * as WaitRequest from "../request/WaitRequest.js"
import * as Pattern from "../text/Pattern.js"
import * as Format from "./Format.js"
import type { Chances, Names } from "./Names.js"
import type { Checked, Linked } from "./Plan.js"
import * as Template from "./Template.js"
import type { Variables } from "./Variables.js"

export type Given = Readonly<Record<string, unknown>>

/** What holds for all the steps of one workflow. */
export interface Setting {
  readonly names: Names
  /** Undefined in version 1, which has no variables and takes `${…}` as plain text. */
  readonly variables: Variables | undefined
  readonly timeoutMs: number
  readonly refuseAboveCap: (ms: number | undefined) => Checked<void>
  readonly allowActions: boolean
  readonly allowCommands: boolean
}

const { refuse } = Decode

const standIn = { pid: 1 }

/** `timeoutMs` is the one that applies if the wait has none. */
export const wait = (setting: Setting, timeoutMs: number) => (given: Given) =>
  Either.flatMap(WaitRequest.decode(given, timeoutMs), (request) =>
    Either.map(setting.refuseAboveCap(request.timeout_ms), () => request),
  )

export const action = (setting: Setting) => (given: Given) =>
  Either.gen(function* () {
    if (!setting.allowActions)
      return yield* refuse("`do` steps need a server that was started with --allow-actions", "do")
    const request = yield* ActionRequest.decode(given, setting)
    const expect = yield* expectation(request, standIn, setting.timeoutMs)
    yield* setting.refuseAboveCap(request.timeout_ms)
    yield* Either.mapLeft(setting.refuseAboveCap(expect?.timeout_ms), Decode.inside("`expect`", "expect"))
    return request
  })

/** Gives an optional step its default timeout, both for the step itself and for its `expect`. */
export const withTimeout = (given: Given, timeout_ms: number | undefined): Given => {
  if (timeout_ms === undefined) return given
  const { expect } = given
  const findsNothing = given.do === "open" || "snapshot" in given
  return {
    ...(findsNothing ? {} : { timeout_ms }),
    ...given,
    ...(Predicate.isRecord(expect) && { expect: { timeout_ms, ...expect } }),
  }
}

/** Fills in what is known before the run. `ofStep` answers for what earlier steps find. */
export const filled = ({ variables }: Setting, given: Given, ofStep: Template.Lookup<Template.OfStep>) => {
  if (variables === undefined) return Either.right(given)
  const lookup: Template.Lookup = (reference, isText) =>
    reference.kind === "step" ? ofStep(reference, isText) : variables.lookup(reference, isText)
  return Template.fill(Format.Step.ast, given, lookup) as Checked<Given>
}

const withStandIn = (
  { names }: Setting,
  source: string | undefined,
  given: Given,
  assumed: Chances,
): Checked<Given> => {
  if (source === undefined) return Either.right(given)
  if (given.do === "open") return refuse("open starts its own app, so it takes no `in`", "in")
  if (namesApp(given) || "snapshot" in given)
    return refuse("`in` supplies the app, so leave out one or the other", "in")
  return Either.map(names.checkWindowOf(source, assumed), () => ({ ...standIn, ...given }))
}

/** Checks a request with stand-ins for what it takes from earlier steps. It is decoded again once they have run. */
export const linked = <R extends object>(
  setting: Setting,
  { assumed, ...links }: Pick<Linked<R>, "in" | "name"> & { readonly assumed: Chances },
  written: Given,
  decode: (given: Given) => Checked<R>,
): Checked<Linked<R>> =>
  Either.gen(function* () {
    const given = yield* withStandIn(setting, links.in, written, assumed)
    const complete = (found: Template.Lookup<Template.OfStep>) =>
      filled(setting, given, found).pipe(
        Either.flatMap(decode),
        Either.flatMap((request) => Either.map(Pattern.problemIn(request), () => request)),
      )
    const takesFrom: Array<string> = []
    const request = yield* complete((reference) => {
      takesFrom.push(reference.name)
      return Either.map(setting.names.checkTextOf(reference, assumed), () => undefined)
    })
    return { ...links, request, takesFrom, complete: takesFrom.length === 0 ? undefined : complete }
  })
