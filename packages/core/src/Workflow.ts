/** Runs workflows: steps that wait and act, in order, under one deadline. */
import * as Effect from "effect/Effect"
import type { Actions, Desktop, DesktopError } from "./port/index.js"
import type { Answer, WorkflowResult } from "./request/Results.js"
import type { ToolRequest } from "./tools/Schemas.js"
import { readWorkflow, runWorkflow, Tools } from "./tools/Tools.js"

/** How each step went. `image` is a PNG from the last step that took one. */
export type Result = WorkflowResult & { readonly image?: Uint8Array | undefined }

const flat = ({ image, result }: Answer<WorkflowResult>): Result => ({ ...result, ...(image && { image }) })

/**
 * Runs a workflow that is given as data. A mistake in it fails before any step runs. A step that times out or fails is
 * no error: it ends the run, and the result says so.
 *
 * @example
 * ```ts
 * import { Workflow } from "deskwait"
 *
 * const saving = Workflow.run({
 *   steps: [
 *     { do: "click", app: "mousepad", element: { role: "menu_item", title: "Save" } },
 *     { until: "dialog_appears", app: "mousepad" },
 *   ],
 * })
 * ```
 */
export const run = (
  workflow: ToolRequest<"desktop_workflow">,
): Effect.Effect<Result, DesktopError, Desktop | Actions> =>
  Effect.map(Tools.desktop_workflow.call(workflow, { allowCommands: true }), flat)

/**
 * Runs the contents of a workflow file, in YAML or JSON. A mistake in it is reported with its line. `vars` replace
 * those of a version 2 file, as `--var` does.
 *
 * @example
 * ```ts
 * import { Workflow } from "deskwait"
 *
 * const started = Workflow.runSource(`
 * version: 2
 * steps:
 *   - { until: app_running, app: "\${editor}" }
 * `, { vars: { editor: "mousepad" } })
 * ```
 */
export const runSource = (
  source: string | Uint8Array,
  options?: { readonly vars?: Readonly<Record<string, string>> | undefined },
): Effect.Effect<Result, DesktopError, Desktop | Actions> =>
  readWorkflow(typeof source === "string" ? new TextEncoder().encode(source) : source, { vars: options?.vars }).pipe(
    Effect.flatMap(runWorkflow),
    Effect.map(flat),
  )
