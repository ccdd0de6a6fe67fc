import * as Plain from "deskwait/promise"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Record from "effect/Record"
import { attempt, type Run, runner } from "./Bridge.js"
import type { DesktopError, WaitTimeout } from "./Errors.js"
import { type Condition, condition } from "./Recipe.js"
import { Desktop, millis } from "./Services.js"

/**
 * The conditions on a desktop, one function for each. Each takes a target: the app, window and scope arguments, or an
 * app, window, dialog or element that deskwait gave back.
 *
 * @example
 * ```ts
 * import { Until } from "deskwait-effect4"
 *
 * const saved = Until.textContains({ app: "mousepad" }, "Saved")
 * ```
 */
export const Until = Record.map(
  Plain.Until,
  (make) =>
    (...args: ReadonlyArray<unknown>) =>
      condition(() => Reflect.apply(make, undefined, args)),
) as {
  readonly [Name in keyof typeof Plain.Until]: (typeof Plain.Until)[Name] extends (
    ...args: infer Args
  ) => Plain.Condition<infer A>
    ? (...args: Args) => Condition<A>
    : never
}

/** For `wait`. */
export interface WaitOptions<E = never, R = never> {
  /** 10 s by default. Zero is one look. */
  readonly timeout?: Duration.Input | undefined
  /** Arms the wait: it takes its baselines, runs this, and only then starts its clock. */
  readonly after?: Effect.Effect<unknown, E, R> | undefined
}

/**
 * Waits until the condition holds and gives its value, or fails with what was last seen.
 *
 * @example
 * ```ts
 * import { Act, Until, wait } from "deskwait-effect4"
 *
 * const editor = { app: "mousepad" }
 * const chooser = wait(Until.dialogAppears(editor), {
 *   after: Act.click({ in: editor, element: { role: "menu_item", title: "Open..." } }),
 *   timeout: "5 seconds",
 * })
 * ```
 */
export const wait = <A, E, R, E2 = never, R2 = never>(
  self: Condition<A, E, R>,
  { after, timeout, ...others }: WaitOptions<E2, R2> = {},
): Effect.Effect<A, E | NoInfer<E2> | DesktopError | WaitTimeout, Desktop | R | NoInfer<R2>> =>
  Effect.scoped(
    Effect.gen(function* () {
      const desktop = yield* Desktop
      const run = (yield* runner<R | R2>()) as Run<unknown>
      // Options that this API lacks are passed on to be refused, rather than ignored.
      const options = {
        ...others,
        timeoutMs: millis(timeout),
        after: after && ((signal: AbortSignal) => run(after, signal)),
      }
      return yield* attempt<A, E | E2 | DesktopError | WaitTimeout>((signal) =>
        desktop.until(self.build(run), { ...options, signal }),
      )
    }),
  ).pipe(Effect.withSpan("deskwait.wait", { attributes: { until: self.description } }))
