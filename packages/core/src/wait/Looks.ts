import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import type { Verdict } from "./Verdict.js"

/** A look that has ended. Its times are on the monotonic clock. */
export interface Looked {
  readonly verdict: Verdict<unknown>
  /** The look as a history gives it. */
  readonly line: string
  readonly beganAt: number
  readonly endedAt: number
}

/** Where a trace hears of every look, the last of a wait too. The listener must not block. */
export class Looks extends Context.Reference<Looks>()("deskwait/Looks", {
  defaultValue: (): ((look: Looked) => void) => () => {},
}) {}

export const report = (look: Looked) => Effect.map(Looks, (listener) => listener(look))
