import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import type { DesktopError } from "../port/index.js"
import * as Quote from "../text/Quote.js"
import * as Spelling from "../text/Spelling.js"
import * as Arguments from "./Arguments.js"
import * as Decode from "./Decode.js"

const { AnyText, Flag, Millis, SomeText, app, ocr, optional, pixels, target, web, window } = Arguments

const timeout = { timeout_ms: optional(Millis, "Default 10000, at most 45000; 0 is one look.") }
const timing = { ...timeout, stable_ms: optional(Millis, "The condition must keep holding this long.") }
const appear = {
  appear_ms: optional(Millis, "Gone conditions: absence counts only once the thing was seen, or after this long."),
}
const settle = {
  settle_ms: optional(Millis, "The quiet period (at most 2000). On other conditions, also settle after the match."),
}
const ofText = {
  ...target,
  element: optional(Arguments.ElementSelector, "Read this one element in place of the window."),
  ...timing,
  ...settle,
}
const inspect = optional(Flag, "false skips the snapshot and screenshot after element_appears.")
const from = optional(AnyText, "The baseline for text_changes; by default the first complete read.")
const text = SomeText.annotations({ description: "The text to compare." })
const pattern = Arguments.PatternText

/** Each condition with the arguments that it uses. */
export const cases = {
  app_running: { ...app, ...timing },
  app_frontmost: { ...app, ...timing },
  app_quit: { ...app, ...timing, ...appear },
  window_appears: { ...app, ...window, ...web, ...timing, ...settle },
  window_gone: { ...app, ...window, ...timing, ...appear },
  dialog_appears: { ...app, ...window, ...web, ...timing, ...settle },
  dialog_gone: { ...app, ...window, ...web, ...timing, ...appear, ...settle },
  element_appears: {
    ...target,
    element: Arguments.ElementSelector,
    ...Arguments.counts,
    ...timing,
    ...settle,
    inspect,
  },
  element_gone: { ...target, element: Arguments.ElementSelector, ...timing, ...appear, ...settle },
  text_equals: { ...ofText, text: AnyText },
  text_contains: { ...ofText, text, ocr },
  text_matches: { ...ofText, pattern, ocr },
  text_changes: { ...ofText, from },
  text_gone: { ...ofText, text: Schema.optional(text), pattern: Schema.optional(pattern), ...appear },
  settled: { ...target, ...timeout, ...settle, pixels },
  pixels_change: { ...target, ...timing, ...settle },
}

/** The name of a condition, as a request's `until` gives it. */
export type Until = keyof typeof cases
export const conditions = Object.keys(cases) as ReadonlyArray<Until>

/** A request to wait: a condition in `until`, with just the arguments that it uses. */
export type WaitRequest = { [U in Until]: { readonly until: U } & Schema.Struct.Type<(typeof cases)[U]> }[Until]

/** Every condition's arguments in one flat object. Clients are shown this, and loosely typed input is coerced to it. */
export const fields = {
  until: Schema.Literal(...conditions).annotations({ description: "The condition." }),
  ...target,
  element: Arguments.element,
  text: optional(AnyText, "The text to compare."),
  pattern: optional(pattern, "A regex (RE2) to find. ^ and $ match at lines."),
  from,
  ...Arguments.counts,
  ...timing,
  ...appear,
  ...settle,
  pixels,
  ocr,
  inspect,
}

export const Flat = Schema.Struct(fields)

const picture = { screenshot: optional(Flag, "Adds a picture of the window, on a timeout too.") }

/** A wait that is a request of its own, and not part of an action or a workflow, can have a picture in its answer. */
export const Pictured = Schema.Struct({ ...fields, ...picture })

const defaultSettleMs = 300
const longestSettleMs = 2_000

export const quietPeriod = (settleMs: number = defaultSettleMs) => Math.min(settleMs, longestSettleMs)

/** Gives a message if the periods that were asked for could not fit in the timeout, however soon the condition held. */
const overrun = (request: typeof Flat.Type, timeoutMs: number): string | undefined => {
  const { appear_ms = 0, settle_ms, stable_ms = 0, until } = request
  const quiet = until === "settled" || settle_ms !== undefined ? quietPeriod(settle_ms) : 0
  const periods = { appear_ms, stable_ms, settle_ms: quiet }
  const named = Object.entries(periods).filter(([, ms]) => ms > 0)
  const fits = appear_ms <= timeoutMs && (stable_ms + quiet === 0 || appear_ms + stable_ms + quiet < timeoutMs)
  if (fits) return undefined
  const asked = named.map(([name, ms]) => `\`${name}\` (${ms} ms)`).join(" and ")
  return `${asked} can't fit in a timeout of ${timeoutMs} ms. Raise \`timeout_ms\`, or ask for less`
}

/** Gives a message if a request's arguments are each valid but do not go together. */
export const problemOf = (request: typeof Flat.Type) => {
  const { max_count, min_count, pattern, text, until } = request
  const isUnclear = until === "text_gone" && (text === undefined) === (pattern === undefined)
  return (
    Arguments.targetProblem(request) ||
    Arguments.countProblem(min_count, max_count) ||
    (isUnclear &&
      (text === undefined ? "`text` is missing. Give it, or `pattern`" : "Give `text` or `pattern`, not both"))
  )
}

const schemas: Partial<Record<Until, Schema.Schema.Any>> = {}

/** Built on first use, since a CLI call needs only one. */
const schemaOf = (until: Until) => {
  schemas[until] ??= Schema.Struct({ until: Schema.Literal(until), ...cases[until] })
  return schemas[until] as Schema.Schema<WaitRequest>
}

const isUntil = (name: unknown): name is Until => conditions.some((until) => until === name)

const unknownCondition = (name: unknown) =>
  typeof name === "string"
    ? `${Quote.quote(name, 40)} is not a condition. The nearest are ${Spelling.nearest(name, conditions, 3).join(", ")}`
    : `\`until\` must name a condition: ${conditions.join(", ")}`

/** `timeoutMs` is the timeout that applies when the request has none. */
export const decode = (input: unknown, timeoutMs: number): Either.Either<WaitRequest, DesktopError> =>
  Either.gen(function* () {
    const given = yield* Decode.tidied(Flat, input)
    const { until } = given
    if (!isUntil(until)) return yield* Decode.refuse(unknownCondition(until), "until")

    const used = Object.keys(cases[until])
    const unused = Object.keys(given).find(
      (name) => name !== "until" && Object.hasOwn(fields, name) && !used.includes(name),
    )
    if (unused !== undefined) {
      return yield* Decode.refuse(
        `${until} does not use \`${unused}\`. It takes ${Arguments.list(used, "and")}`,
        unused,
      )
    }
    const request = yield* Decode.strictly(schemaOf(until), given)
    const problem = problemOf(request) || overrun(request, request.timeout_ms ?? timeoutMs)
    return problem ? yield* Decode.refuse(problem) : request
  })

export const decodePictured = (input: unknown, timeoutMs: number) =>
  Either.gen(function* () {
    const { screenshot, ...wait } = yield* Decode.tidied(Pictured, input)
    const wanted = yield* Decode.strictly(Schema.Struct(picture), { screenshot })
    return { ...wanted, request: yield* decode(wait, timeoutMs) }
  })
