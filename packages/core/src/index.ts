export * as Act from "./Act.js"
export * as Budget from "./Budget.js"
export * as Condition from "./Condition.js"
export { Actions, Desktop, DesktopError, type ErrorReason, type Gap, type GapReason } from "./port/index.js"
export type { Role } from "./port/Role.js"
export * as Read from "./Read.js"
export type { ElementMatcher, ElementSelector, RoleName, Target as TargetArguments } from "./request/Arguments.js"
export type {
  ActionResult,
  ActResult,
  App,
  AppsResult,
  Dialog,
  DialogsResult,
  FoundElement,
  InspectResult,
  ListedElement,
  Match,
  Observation,
  StateResult,
  StepResult,
  TextResult,
  WaitResult,
  Window,
  WindowsResult,
  WorkflowResult,
} from "./request/Results.js"
export type { Until as ConditionName, WaitRequest } from "./request/WaitRequest.js"
export type { Target } from "./Target.js"
export { Schemas, type ToolName, type ToolRequest, type ToolResult } from "./tools/Schemas.js"
export * as Until from "./Until.js"
export * as Watch from "./Watch.js"
export * as Workflow from "./Workflow.js"
export type { History } from "./wait/History.js"
export { defaultSchedule, type LookInput, type LookOutcome, type LookSchedule } from "./wait/Pace.js"
export { type WaitOptions, wait } from "./wait/Wait.js"
export { type Fields as WaitTimeoutFields, WaitTimeout } from "./wait/WaitTimeout.js"
