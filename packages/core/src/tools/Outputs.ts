import type * as Schema from "effect/Schema"
import * as Results from "../request/Results.js"
import type { Tools } from "./Tools.js"

/** Each tool's result. They stand apart from the tools because they are slow to build, and only MCP needs them. */
export const outputs = {
  desktop_wait: Results.WaitResult,
  desktop_apps: Results.AppsResult,
  desktop_windows: Results.WindowsResult,
  desktop_dialog: Results.DialogsResult,
  desktop_read: Results.TextResult,
  desktop_inspect: Results.InspectResult,
  get_app_state: Results.StateResult,
  desktop_click: Results.ActionResult,
  desktop_type: Results.ActionResult,
  desktop_act: Results.ActResult,
  desktop_workflow: Results.WorkflowResult,
} satisfies Record<keyof typeof Tools, Schema.Schema.AnyNoContext>
