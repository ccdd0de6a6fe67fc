/** Checks a whole workflow, so that a mistake in its last step is found before its first one runs. */
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as Schema from "effect/Schema"
import type { DesktopError } from "../port/index.js"
import { Millis } from "../request/Arguments.js"
import * as Decode from "../request/Decode.js"
import * as Pattern from "../text/Pattern.js"
import * as Limits from "../wait/Limits.js"
import * as Moment from "../wait/Moment.js"
import * as CheckSteps from "./CheckSteps.js"
import * as Format from "./Format.js"
import * as Names from "./Names.js"
import type { Plan } from "./Plan.js"
import * as Template from "./Template.js"
import * as Variables from "./Variables.js"

export interface Rules extends Variables.Given {
  readonly capMs: number
  /** Whether a workflow of version 2 may raise the cap to its own `timeout_ms`. */
  readonly mayPassCap?: boolean | undefined
  readonly allowActions: boolean
  readonly allowCommands: boolean
  /** Set for a file, which must have a `version`. */
  readonly lineOf?: ((path: Decode.Path) => number) | undefined
}

const Outline = Schema.Struct({
  ...Format.Workflow.fields,
  vars: Schema.optional(Schema.Record({ key: Schema.String, value: Schema.Unknown })),
  timeout_ms: Schema.optional(Schema.Unknown),
  steps: Schema.Array(Schema.Unknown),
})

const Timeout = Schema.Struct({ timeout_ms: Schema.optional(Millis) })

const outlineOf = (input: unknown, rules: Rules) =>
  Either.gen(function* () {
    const given = yield* Decode.tidied(Format.Workflow, input)
    const version = given.version ?? (rules.lineOf === undefined ? 1 : undefined)
    if (version !== 1 && version !== 2) {
      return yield* Decode.refuse("`version` must be 1 or 2, the workflow formats that this deskwait reads", "version")
    }
    const added = Format.addedInVersion2.workflow.find((key) => key in given)
    if (version === 1 && added !== undefined) return yield* CheckSteps.needsVersion2(added)
    if (version === 1 && Object.keys(rules.vars ?? {}).length > 0) {
      return yield* Decode.refuse("Variables were given, but only a workflow with `version` 2 has any", "version")
    }
    return { ...(yield* Decode.strictly(Outline, given)), version: version as 1 | 2 }
  })

const timeoutOf = (written: unknown, variables: Variables.Variables | undefined) => {
  const given = written === undefined ? {} : { timeout_ms: written }
  const lookup: Template.Lookup = (reference, isText) =>
    reference.kind === "step" || variables === undefined
      ? Either.left("is not known before the first step")
      : variables.lookup(reference, isText)
  const filled = variables === undefined ? Either.right(given) : Template.fill(Timeout.ast, given, lookup)
  return Either.flatMap(filled, (value) => Decode.strictly(Timeout, value))
}

const aboveOwnTimeout = (ms: number, timeoutMs: number) =>
  Decode.invalid(
    `\`timeout_ms\` is ${Moment.format(ms)}, but the whole workflow has ${Moment.format(timeoutMs)}. Give it a longer \`timeout_ms\` at the top of the file`,
    ["timeout_ms"],
  )

export const check = (input: unknown, rules: Rules): Effect.Effect<Plan, DesktopError> =>
  Effect.gen(function* () {
    const { version, ...outline } = yield* outlineOf(input, rules)
    // The engine for patterns is slow to load, and most workflows have no use for it.
    if (/"(?:pattern|\w+_matches)":/.test(JSON.stringify(outline.steps))) yield* Pattern.load
    const variables = version === 1 ? undefined : yield* Variables.make(outline.vars ?? {}, rules)
    const own = (yield* timeoutOf(outline.timeout_ms, variables)).timeout_ms
    const timeoutMs = own ?? Math.min(Limits.defaultMaxTimeoutMs, rules.capMs)
    const passesCap = version === 2 && rules.mayPassCap === true
    const capMs = passesCap ? Math.max(rules.capMs, timeoutMs) : rules.capMs
    const refuseAboveCap = (ms: number | undefined) =>
      ms === undefined || ms <= capMs
        ? Either.void
        : Either.left(passesCap ? aboveOwnTimeout(ms, timeoutMs) : Limits.aboveCap(ms, capMs))

    yield* refuseAboveCap(own)
    const steps = yield* CheckSteps.check(outline.steps, {
      ...rules,
      names: Names.make(version),
      variables,
      timeoutMs,
      refuseAboveCap,
    })
    yield* variables?.refuseUnused() ?? Either.void
    return { timeoutMs, capMs, steps }
  })
