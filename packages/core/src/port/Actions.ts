import * as Context from "effect/Context"
import type * as Effect from "effect/Effect"
import type { WindowFacts } from "./Desktop.js"
import type { DesktopError } from "./DesktopError.js"
import type { Element } from "./Element.js"

/**
 * Each action is sent once and never retried, and returns within a few seconds even if the app is then held in a modal
 * loop. A failure is `action_failed`, and says whether the action may have been delivered.
 */
export interface ActionsService {
  readonly press: (window: WindowFacts, element: Element) => Effect.Effect<void, DesktopError>
  /** Replaces the value. The text may be a password, so it appears in no error, log or span. */
  readonly setValue: (window: WindowFacts, element: Element, text: string) => Effect.Effect<void, DesktopError>
}

/**
 * Input to the desktop. A program whose type lacks this service cannot touch it.
 *
 * @example
 * ```ts
 * import { Act, type Actions, type Desktop, type DesktopError } from "deskwait"
 * import type { Effect } from "effect"
 *
 * const save: Effect.Effect<unknown, DesktopError, Desktop | Actions> = Act.click({
 *   in: { app: "mousepad" },
 *   element: { role: "menu_item", title: "Save" },
 * })
 * ```
 */
export class Actions extends Context.Tag("deskwait/Actions")<Actions, ActionsService>() {}
