import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { ActionRequest } from "../request/ActionRequest.js"
import type { StepResult, WindowTarget } from "../request/Results.js"
import type { WaitRequest } from "../request/WaitRequest.js"
import type { Step } from "../workflow/Plan.js"

interface OfStep {
  readonly planned: Step
  /** Set within a repeat. */
  readonly round: number | undefined
}

export type ProgressEvent =
  | { readonly _tag: "Waiting"; readonly description: string; readonly timeoutMs: number }
  | { readonly _tag: "Looked"; readonly summary: string }
  | { readonly _tag: "Planned"; readonly steps: ReadonlyArray<Step> }
  | (OfStep & { readonly _tag: "StepBegan"; readonly requests: ReadonlyArray<WaitRequest | ActionRequest> })
  | (OfStep & { readonly _tag: "StepSkipped" })
  | (OfStep & { readonly _tag: "StepEnded"; readonly step: StepResult; readonly window: WindowTarget | undefined })

/** The listener through which an adapter follows the progress of a call. It must not block. */
export class Progress extends Context.Reference<Progress>()("deskwait/Progress", {
  defaultValue: (): ((event: ProgressEvent) => void) => () => {},
}) {}

export const report = (event: ProgressEvent) => Effect.map(Progress, (listener) => listener(event))
