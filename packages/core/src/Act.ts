/** Input through the accessibility API. To wait on the outcome, pass an action to `wait` as `after`. */

import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import { perform } from "./act/Action.js"
import * as Handles from "./locate/Handles.js"
import type { Actions, Desktop, DesktopError } from "./port/index.js"
import * as ActionRequest from "./request/ActionRequest.js"
import type { ElementMatcher } from "./request/Arguments.js"
import * as Decode from "./request/Decode.js"
import type { FoundElement } from "./request/Results.js"
import { argumentsOf, check, scoped, type Target } from "./Target.js"

/** An action, which gives the element that it acted on. */
export type Act = Effect.Effect<FoundElement, DesktopError, Desktop | Actions>

/**
 * What to act on: an element that deskwait found, one that a snapshot lists, or the one enabled element that a matcher
 * finds within `timeout`.
 */
export type ElementChoice =
  | FoundElement
  | { readonly snapshot: string; readonly element_id: number }
  | { readonly in: Target; readonly element: ElementMatcher; readonly timeout?: Duration.DurationInput | undefined }

const Typed = Schema.Struct({ text: ActionRequest.text })

const notOurs = Decode.invalid(
  "That element was not found by this process, or was serialized since. Pass the one that a wait gave back, or describe it with `in` and `element`",
)

const send = (choice: ElementChoice, text?: { readonly text: string }) =>
  Effect.gen(function* () {
    const schema = (text ? ActionRequest.Type : ActionRequest.Click) as Schema.Schema<ActionRequest.ActionRequest>
    if ("target" in choice) {
      const path = Handles.of(choice)
      if (path === undefined) return yield* notOurs
      return yield* perform(text ? yield* check(Typed, text) : {}, { target: choice.target, path })
    }
    if (!("in" in choice)) return yield* perform(yield* check(schema, { ...choice, ...text }))
    const timeout_ms = choice.timeout === undefined ? undefined : Math.round(Duration.toMillis(choice.timeout))
    const request = yield* check(schema, { ...argumentsOf(choice.in), element: choice.element, timeout_ms, ...text })
    return yield* perform(scoped(request, choice.in, "others"))
  })

const act = (choice: ElementChoice, text?: { readonly text: string }): Act =>
  send(choice, text).pipe(
    Effect.map(({ result }) => Handles.amend(result.element, { wasPressed: text === undefined })),
    Effect.tap((element) => text && Handles.keep([element])),
  )

/**
 * Presses an element once. It may also be an item of a closed menu or drop-down. As a target of conditions and reads,
 * what it gives back stands for the window.
 *
 * @example
 * ```ts
 * import { Act, Until, wait } from "deskwait"
 * import { Effect } from "effect"
 *
 * const confirmed = wait(Until.elementAppears({ app: "zenity" }, { role: "button", title: "OK" })).pipe(
 *   Effect.flatMap(([button]) => Act.click(button)),
 * )
 * ```
 */
export const click = (choice: ElementChoice): Act => act(choice)

/**
 * Replaces an element's value, and reads it back unless it is a password.
 *
 * @example
 * ```ts
 * import { Act } from "deskwait"
 *
 * const typed = Act.type({ in: { app: "mousepad" }, element: { role: "text_area", any: true } }, "Buy tea")
 * ```
 */
export const type = (choice: ElementChoice, text: string): Act => act(choice, { text })
