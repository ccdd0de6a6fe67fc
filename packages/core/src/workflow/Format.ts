/** The shape of a workflow as it is written. Check.ts has the rules that a Schema can't express. */
import * as Schema from "effect/Schema"
import * as ActionRequest from "../request/ActionRequest.js"
import { AnyText, Flag, Millis, optional, SomeText, whole } from "../request/Arguments.js"
import * as WaitRequest from "../request/WaitRequest.js"

export const mostSteps = 100
export const mostBranches = 16
export const mostRounds = 1_000
export const defaultRounds = 100

/**
 * The default timeouts of an optional step and of a repeat's `until`. Other steps get all the time that is left, but
 * these are expected to miss, and would then leave none for later steps.
 */
export const briefMs = { optional: 2_000, until: 1_000 }

/** The keys that version 1 does not have. */
export const addedInVersion2 = { workflow: ["vars"], step: ["if", "optional", "repeat"] }

const links = {
  name: optional(SomeText, "What the result, and later steps, call it."),
  in: optional(SomeText, "An earlier step, whose app and window are used."),
}

const { timeout_ms: _, ...untimed } = WaitRequest.fields

export const Branch = Schema.Struct({
  ...links,
  ...untimed,
  fail: optional(Flag, "In `any`: the workflow fails if this branch holds."),
})

const branches = (description: string) => optional(Schema.Array(Branch), description)

const waitFields = {
  ...links,
  ...WaitRequest.fields,
  until: Schema.optional(WaitRequest.fields.until),
  any: branches("Waits, of which the first to hold wins."),
  all: branches("Waits that must hold together."),
}

export const control = {
  if: optional(SomeText, "Runs only if the step or branch of this name held."),
  optional: optional(Flag, "A certain timeout (2 s by default) lets the run go on."),
}

const { do: verb, ...actionFields } = ActionRequest.Flat.fields

const innerFields = {
  ...actionFields,
  ...waitFields,
  do: Schema.optional(verb).annotations({ description: "An action. The step after it is armed." }),
  ...control,
}

export const Repeat = Schema.Struct({
  steps: Schema.Array(Schema.Struct(innerFields)).annotations({ description: "One round." }),
  until: optional(
    Schema.Union(Schema.Struct(waitFields), SomeText),
    "Ends the repeat: a wait after each round (1 s by default), or the name of a step or branch in the round.",
  ),
  max: optional(whole(1), "The most rounds: 100 by default. With no `until`, the number of rounds."),
})

export const Step = Schema.Struct({
  ...innerFields,
  // Spelt out in JSON Schema, a round would double what an MCP client's model has to read.
  repeat: optional(
    Repeat.annotations({ jsonSchema: { type: "object" } }),
    "{steps, until, max}: runs steps again until the wait in until holds.",
  ),
})

export const Workflow = Schema.Struct({
  $schema: optional(SomeText, "For editors."),
  version: optional(Schema.Literal(1, 2), "2 turns on vars, optional, if and repeat. Files must have it."),
  vars: optional(
    Schema.Record({ key: Schema.String, value: Schema.NullOr(AnyText) }),
    // biome-ignore lint/suspicious/noTemplateCurlyInString: this is the format's own syntax
    "Texts by name, for ${name} in a step. ${step.text} and ${step.groups.1} are what a named step found.",
  ),
  timeout_ms: optional(Millis, "For all the steps together. Default 45000."),
  steps: Schema.Array(Step).annotations({ description: "Each has one of until, any, all, do. They run in order." }),
})
