/** What a workflow looks like when written down. Plan.ts checks what a shape can't say. */
import * as Schema from "effect/Schema"
import * as ActionRequest from "../request/ActionRequest.js"
import { Flag, Millis, optional, SomeText } from "../request/Arguments.js"
import * as WaitRequest from "../request/WaitRequest.js"

export const version = 1
export const mostSteps = 100
export const mostBranches = 16

const links = {
  name: optional(SomeText, "What the result, and a later step's `in`, call it."),
  in: optional(SomeText, "An earlier step, whose app and window are used."),
}

const { timeout_ms: _, ...untimed } = WaitRequest.fields

export const Branch = Schema.Struct({
  ...links,
  ...untimed,
  fail: optional(Flag, "In `any`: the workflow fails if this branch holds."),
})

const branches = (description: string) => optional(Schema.Array(Branch), description)

export const Step = Schema.Struct({
  ...links,
  ...ActionRequest.fields,
  ...WaitRequest.fields,
  until: Schema.optional(WaitRequest.fields.until),
  do: optional(Schema.Literal("click", "type"), "An action. The step after it is armed."),
  any: branches("Waits, of which the first to hold wins."),
  all: branches("Waits that must hold together."),
})

export const Workflow = Schema.Struct({
  $schema: optional(SomeText, "For editors."),
  version: optional(Schema.Literal(version), "Required in files."),
  timeout_ms: optional(Millis, "For all the steps together. Default 45000."),
  steps: Schema.Array(Step).annotations({ description: "Each has one of until, any, all, do. They run in order." }),
})
