/** Input to an app. To wait on the outcome, pass an action to `wait` as `after`. */
import type * as Plain from "deskwait/promise"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import { argumentsOf, call } from "./Call.js"
import type { DesktopError } from "./Errors.js"
import { type Actions, millis } from "./Services.js"

/** An action, which gives the element that it acted on. */
export type Act = Effect.Effect<Plain.FoundElement, DesktopError, Actions>

/** An element of a snapshot, or the one enabled element that a matcher finds within `timeout`. */
export type ElementChoice =
  | { readonly snapshot: string; readonly element_id: number }
  | { readonly in: Plain.Target; readonly element: Plain.ElementMatcher; readonly timeout?: Duration.Input | undefined }

const requestOf = (choice: ElementChoice) =>
  "in" in choice ? { ...argumentsOf(choice.in), element: choice.element, timeout_ms: millis(choice.timeout) } : choice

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
  Effect.map(call("click", requestOf(choice)), ({ element }) => element)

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
  Effect.map(call("type", { ...requestOf(choice), text }), ({ element }) => element)
