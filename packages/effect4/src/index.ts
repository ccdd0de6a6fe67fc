/** deskwait for Effect 4. The work is done by `deskwait/promise`, since Effect 3 and 4 can't run each other's effects. */
export type {
  Acted,
  ActResult,
  App,
  Changes,
  Dialog,
  ElementSelector,
  ErrorReason,
  FoundElement,
  Gap,
  GapReason,
  Observation,
  Received,
  Target,
  Window,
} from "deskwait/promise"
export * as Act from "./Act.js"
export { call } from "./Call.js"
export * as Condition from "./Condition.js"
export { DesktopError, WaitTimeout } from "./Errors.js"
export * as Read from "./Read.js"
export { Actions, Desktop, layer, layerWith, type Options } from "./Services.js"
export { type ElementSpec, type Script, type TestApp, TestDesktop, type WindowSpec } from "./TestDesktop.js"
export { Until, type WaitOptions, wait } from "./Wait.js"
export * as Watch from "./Watch.js"
