/** Input through the accessibility API. To wait on the outcome, pass an action to `wait` as `after`. */
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import { perform } from "./act/Action.js"
import type { Actions, Desktop, DesktopError } from "./port/index.js"
import * as ActionRequest from "./request/ActionRequest.js"
import type { ElementMatcher } from "./request/Arguments.js"
import type { FoundElement } from "./request/Results.js"
import { check, placeOf, type Target } from "./Target.js"

type Act = Effect.Effect<FoundElement, DesktopError, Desktop | Actions>

/** An element of a snapshot, or the one enabled element that a matcher finds within `timeout`. */
type Subject =
  | { readonly snapshot: string; readonly element_id: number }
  | { readonly in: Target; readonly element: ElementMatcher; readonly timeout?: Duration.DurationInput | undefined }

const requestOf = (subject: Subject) =>
  "in" in subject
    ? {
        ...placeOf(subject.in),
        element: subject.element,
        timeout_ms: subject.timeout === undefined ? undefined : Math.round(Duration.toMillis(subject.timeout)),
      }
    : subject

const act = (request: Effect.Effect<ActionRequest.ActionRequest, DesktopError>): Act =>
  Effect.map(Effect.flatMap(request, perform), ({ result }) => result.element)

/** Presses it once. It may also be an item of a closed menu or drop-down. */
export const click = (subject: Subject): Act => act(check(ActionRequest.Click, requestOf(subject)))

/** Replaces its value and reads it back. */
export const type = (subject: Subject, text: string): Act =>
  act(check(ActionRequest.Type, { ...requestOf(subject), text }))
