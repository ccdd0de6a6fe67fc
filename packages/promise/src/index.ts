/** deskwait for any JavaScript program. It is built as one CommonJS file with its own copy of Effect inside. */
export type {
  ActResult,
  App,
  Dialog,
  ElementSelector,
  ErrorReason,
  FoundElement,
  Gap,
  GapReason,
  History,
  Observation,
  Role,
  Target,
  ToolName,
  ToolRequest,
  ToolResult,
  WaitRequest,
  WaitResult,
  Window,
} from "deskwait"
export type { Received } from "deskwait/testing"
export type { LogEntry } from "deskwait/tools"
export type { Acted, Acts, Reads } from "./At.js"
export { Condition, type StandardSchema, Until, type ValueOf } from "./Condition.js"
export { connect } from "./Connect.js"
export type { Answer, Changes, Desktop, MethodName, ToolMethods } from "./Desktop.js"
export { DesktopError, WaitTimeout } from "./Errors.js"
export type {
  ActOptions,
  CallOptions,
  ConnectionOptions,
  ConnectOptions,
  ScriptedOptions,
  UntilOptions,
  ValuesOptions,
  WaitOptions,
} from "./Options.js"
export { type ElementSpec, type ScriptedApp, type ScriptedDesktop, scripted, type WindowSpec } from "./Scripted.js"
