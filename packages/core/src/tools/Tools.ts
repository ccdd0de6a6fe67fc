import * as Effect from "effect/Effect"
import * as Action from "../act/Action.js"
import * as ActionRequest from "../request/ActionRequest.js"
import type * as Results from "../request/Results.js"
import * as Limits from "../wait/Limits.js"
import * as Check from "../workflow/Check.js"
import * as Format from "../workflow/Format.js"
import type { Plan } from "../workflow/Plan.js"
import * as Workflow from "../workflow/Run.js"
import { ReadOnlyTools } from "./ReadOnlyTools.js"
import { type Call, type Tool, tool } from "./Tool.js"

const desktop_workflow: Tool<Omit<typeof Format.Workflow.Type, "$schema">, Results.WorkflowResult> = {
  input: Format.Workflow.omit("$schema"),
  call: (args, options) =>
    Effect.gen(function* () {
      const plan = yield* Check.check(args, {
        capMs: yield* Limits.MaxTimeout,
        allowActions: options?.allowActions ?? true,
        allowCommands: options?.allowCommands ?? false,
      })
      return yield* Workflow.run(plan, { inspectsLast: true })
    }),
}

const desktop_act: Tool<typeof ActionRequest.Flat.Type, Results.ActResult> = {
  input: ActionRequest.Flat,
  call: (args, options) =>
    Effect.flatMap(
      Effect.suspend(() => ActionRequest.decode(args, options)),
      (request) => Action.perform(request),
    ),
}

export const Tools = {
  ...ReadOnlyTools,
  desktop_click: tool(ActionRequest.schemaOf("click"), (request) =>
    Action.performOnElement({ ...request, do: "click" }),
  ),
  desktop_type: tool(ActionRequest.schemaOf("type"), (request) => Action.performOnElement({ ...request, do: "type" })),
  desktop_act,
  desktop_workflow,
}

export const readWorkflow = (bytes: Uint8Array, given: Pick<Check.Rules, "env" | "mayPassCap" | "vars">) =>
  Effect.gen(function* () {
    // Only this needs the YAML parser, which is slow to load.
    const { read } = yield* Effect.promise(() => import("../workflow/File.js"))
    return yield* read(bytes, { ...given, capMs: yield* Limits.MaxTimeout, allowActions: true, allowCommands: true })
  })

export const runWorkflow = (file: Plan): Call<Results.WorkflowResult> => Workflow.run(file, { inspectsLast: false })
