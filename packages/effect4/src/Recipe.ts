import type * as Plain from "deskwait/promise"
import type * as Effect from "effect/Effect"
import * as Pipeable from "effect/Pipeable"
import type { Run } from "./Bridge.js"

declare const types: unique symbol

/** A description of something to wait for, which yields an `A` when it holds. Each wait starts it afresh. */
export interface Condition<out A, out E = never, out R = never> extends Pipeable.Pipeable {
  /** A clause: `button "Save" is shown`. */
  readonly description: string
  /** This property is never set. It exists only to carry the three type parameters. */
  readonly [types]: readonly [A, E, R]
  /**
   * Builds the condition of the Promise API. Each wait does this anew, because the caller's checks and Schemas need
   * services that are known only when a wait runs.
   *
   * @internal
   */
  readonly build: (run: Run<unknown>) => Plain.Condition<A>
}

const notWaiting = (_: Effect.Effect<unknown, unknown, unknown>) => Promise.reject(new Error("No wait is running"))

/** @internal */
export const condition = <A, E = never, R = never>(build: (run: Run<unknown>) => Plain.Condition<A>) =>
  Object.assign(new Pipeable.Class(), { description: build(notWaiting).description, build }) as Condition<A, E, R>
