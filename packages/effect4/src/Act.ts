/** Input to an app. To wait on the outcome, pass an action to `wait` as `after`. */
import type * as Plain from "deskwait/promise"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import { attempt } from "./Bridge.js"
import { call } from "./Call.js"
import type { DesktopError } from "./Errors.js"
import { Actions, millis } from "./Services.js"

/** An action, which gives the element that it acted on. */
export type Act = Effect.Effect<Plain.FoundElement, DesktopError, Actions>

/** An element that was found, one of a snapshot, or the one enabled element that a matcher finds within `timeout`. */
export type ElementChoice =
  | Plain.FoundElement
  | { readonly snapshot: string; readonly element_id: number }
  | { readonly in: Plain.Target; readonly element: Plain.ElementMatcher; readonly timeout?: Duration.Input | undefined }

const onTarget = (
  name: string,
  choice: Exclude<ElementChoice, { readonly snapshot: string }>,
  use: (acts: Plain.Acts, options: Plain.ActOptions) => Promise<Plain.FoundElement>,
): Act => {
  const [target, options] =
    "in" in choice ? [choice.in, { element: choice.element, timeoutMs: millis(choice.timeout) }] : [choice, {}]
  return Actions.use(({ at }) => attempt((signal) => use(at(target), { ...options, signal }))).pipe(
    Effect.withSpan(`deskwait.${name}`),
  )
}

/**
 * Presses it once. It may also be an item of a closed menu or drop-down.
 *
 * @example
 * ```ts
 * import { Act } from "deskwait-effect4"
 *
 * const save = Act.click({ in: { app: "mousepad" }, element: { role: "menu_item", title: "Save" } })
 * ```
 */
export const click = (choice: ElementChoice): Act =>
  "snapshot" in choice
    ? Effect.map(call("click", choice), ({ element }) => element)
    : onTarget("click", choice, ({ click }, options) => click(options))

/**
 * Replaces its value and reads it back.
 *
 * @example
 * ```ts
 * import { Act } from "deskwait-effect4"
 *
 * const write = Act.type({ in: { app: "mousepad" }, element: { role: "text_area", any: true } }, "Buy tea")
 * ```
 */
export const type = (choice: ElementChoice, text: string): Act =>
  "snapshot" in choice
    ? Effect.map(call("type", { ...choice, text }), ({ element }) => element)
    : onTarget("type", choice, ({ type }, options) => type(text, options))
