import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { Verdict } from "./Verdict.js"

/** A look that has ended. Its times are on the monotonic clock. */
export interface Looked {
  readonly verdict: Verdict<unknown>
  /** The look's line in the wait's history. */
  readonly line: string
  readonly beganAt: number
  readonly endedAt: number
}

/** The listener with which a trace records every look, including a wait's last. It must not block. */
export class Looks extends Context.Reference<Looks>()("deskwait/Looks", {
  defaultValue: (): ((look: Looked) => void) => () => {},
}) {}

export const report = (look: Looked) => Effect.map(Looks, (listener) => listener(look))
