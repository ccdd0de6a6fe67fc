/** Input through the accessibility API. To wait on the outcome, pass an action to `wait` as `after`. */
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import { perform } from "./act/Action.js"
import type { Actions, Desktop, DesktopError } from "./port/index.js"
import * as ActionRequest from "./request/ActionRequest.js"
import type { ElementMatcher } from "./request/Arguments.js"
import type { FoundElement } from "./request/Results.js"
import { argumentsOf, check, type Target } from "./Target.js"

type Act = Effect.Effect<FoundElement, DesktopError, Desktop | Actions>

/** An element of a snapshot, or the one enabled element that a matcher finds within `timeout`. */
type ElementChoice =
  | { readonly snapshot: string; readonly element_id: number }
  | { readonly in: Target; readonly element: ElementMatcher; readonly timeout?: Duration.DurationInput | undefined }

const requestOf = (choice: ElementChoice) =>
  "in" in choice
    ? {
        ...argumentsOf(choice.in),
        element: choice.element,
        timeout_ms: choice.timeout === undefined ? undefined : Math.round(Duration.toMillis(choice.timeout)),
      }
    : choice

const act = (request: Effect.Effect<ActionRequest.ActionRequest, DesktopError>): Act =>
  Effect.map(Effect.flatMap(request, perform), ({ result }) => result.element)

/** Presses it once. It may also be an item of a closed menu or drop-down. */
export const click = (choice: ElementChoice): Act => act(check(ActionRequest.Click, requestOf(choice)))

/** Replaces its value and reads it back. */
export const type = (choice: ElementChoice, text: string): Act =>
  act(check(ActionRequest.Type, { ...requestOf(choice), text }))
