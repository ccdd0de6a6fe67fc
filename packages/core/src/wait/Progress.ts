import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { StepResult } from "../request/Results.js"

export type ProgressEvent =
  | { readonly _tag: "Waiting"; readonly description: string; readonly timeoutMs: number }
  | { readonly _tag: "Looked"; readonly summary: string }
  | { readonly _tag: "StepEnded"; readonly step: StepResult }

/** Where an adapter hears how a call is going. The listener must not block. */
export class Progress extends Context.Reference<Progress>()("deskwait/Progress", {
  defaultValue: (): ((event: ProgressEvent) => void) => () => {},
}) {}

export const report = (event: ProgressEvent) => Effect.map(Progress, (listener) => listener(event))
