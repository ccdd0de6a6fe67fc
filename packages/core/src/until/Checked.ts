/** Checks the arguments of a condition that a program built, which no request has decoded. */
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Arguments from "../request/Arguments.js"
import * as Decode from "../request/Decode.js"
import * as WaitRequest from "../request/WaitRequest.js"
import { argumentsOf, check, type Target } from "../Target.js"
import { condition, start } from "../wait/Probe.js"
import type { DesktopCondition } from "./Define.js"

const Given = Schema.Struct({
  ...Arguments.target,
  element: Schema.optional(Arguments.ElementSelector),
  text: Schema.optional(Arguments.SomeText),
  pattern: Schema.optional(Arguments.PatternText),
  minCount: Arguments.counts.min_count,
  maxCount: Arguments.counts.max_count,
  appearMs: Schema.optional(Arguments.Millis),
  settleMs: Schema.optional(Arguments.Millis),
  pixels: Arguments.pixels,
  ocr: Arguments.ocr,
}).pipe(
  Arguments.rule((given) => Arguments.targetProblem(given) || Arguments.countProblem(given.minCount, given.maxCount)),
)

const requestNames: Readonly<Record<string, string>> = {
  appearMs: "appear_ms",
  maxCount: "max_count",
  minCount: "min_count",
  settleMs: "settle_ms",
}

/**
 * Warns of an argument that the condition does not use. A request would be refused for one, but the library accepts it
 * so that existing programs keep working. `ocr` and `pixels` are refused all the same, because a wait that ignored them
 * would answer a different question.
 */
const checkUsed = (until: WaitRequest.Until, given: object) => {
  const isUsed = (name: string) =>
    name === "settleMs" ? until === "settled" : (requestNames[name] ?? name) in WaitRequest.cases[until]
  const ignored = Object.entries(given).flatMap(([name, value]) => (value === undefined || isUsed(name) ? [] : name))
  const refused = ignored.find((name) => name === "ocr" || name === "pixels")
  if (refused !== undefined)
    return Effect.fail(Decode.invalid(`${until} does not use \`${refused}\`. Leave it out`, [refused]))
  return ignored.length === 0
    ? Effect.void
    : Effect.logWarning(`${until} does not use ${Arguments.list(ignored, "or")}, which is ignored. Leave it out.`)
}

/** Refuses bad arguments when a wait starts, as a request would be refused. */
export const checked = <A>(
  until: WaitRequest.Until,
  target: Target,
  more: object,
  make: (given: Arguments.Target) => DesktopCondition<A>,
): DesktopCondition<A> => {
  const self = make(argumentsOf(target))
  // A window that deskwait gave back names more than an app condition needs, and that is no mistake.
  const used = checkUsed(until, { ...("target" in target ? {} : target), ...more })
  // A condition on windows can find the app from a window. A condition on an app needs the app itself to be named.
  const app =
    "window" in WaitRequest.cases[until] ? Effect.void : check(Arguments.Target, Arguments.appOf(argumentsOf(target)))
  const checks = Effect.all([check(Given, { ...argumentsOf(target), ...more }), app, used])
  return condition(self.description, Effect.zipRight(checks, self[start]))
}
