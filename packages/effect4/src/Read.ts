/** One look at the desktop. Each result lists its `gaps`: what the look could not see. */
import type * as Plain from "deskwait/promise"
import type * as Effect from "effect/Effect"
import { argumentsOf, call } from "./Call.js"
import type { DesktopError } from "./Errors.js"
import type { Desktop } from "./Services.js"

/** A read, which gives what the tool of this name does. */
export type Read<Name extends Plain.ToolName> = Effect.Effect<Plain.Answer<Name>, DesktopError, Desktop>

/**
 * The apps on the desktop, or those that the target names.
 *
 * @example
 * ```ts
 * import { Read } from "deskwait-effect4"
 *
 * const running = Read.apps()
 * ```
 */
export const apps = (target: Plain.Target = {}): Read<"desktop_apps"> => call("apps", argumentsOf(target))

/**
 * The windows of an app, or of every app, front first.
 *
 * @example
 * ```ts
 * import { Read } from "deskwait-effect4"
 *
 * const documents = Read.windows({ app: "mousepad" })
 * ```
 */
export const windows = (target: Plain.Target = {}): Read<"desktop_windows"> => call("windows", argumentsOf(target))

/**
 * The open dialogs, with their buttons, fields and texts.
 *
 * @example
 * ```ts
 * import { Read } from "deskwait-effect4"
 *
 * const questions = Read.dialogs({ app: "mousepad" })
 * ```
 */
export const dialogs = (target: Plain.Target): Read<"desktop_dialog"> => call("dialog", argumentsOf(target))

/**
 * The text of a window or a scope.
 *
 * @example
 * ```ts
 * import { Read } from "deskwait-effect4"
 *
 * const notes = Read.text({ app: "mousepad", title_contains: "notes" })
 * ```
 */
export const text = (target: Plain.Target): Read<"desktop_read"> => call("read", argumentsOf(target))

/**
 * The elements of a window or a scope, with ids to act on, and a picture.
 *
 * @example
 * ```ts
 * import { Read } from "deskwait-effect4"
 *
 * const listing = Read.inspect({ app: "mousepad" }, { screenshot: false })
 * ```
 */
export const inspect = (
  target: Plain.Target,
  options: { readonly screenshot?: boolean | undefined } = {},
): Read<"desktop_inspect"> => call("inspect", { ...argumentsOf(target), ...options })

/**
 * The window as indented text. With `settleMs`, once it has been quiet that long, or after 5 s regardless.
 *
 * @example
 * ```ts
 * import { Read } from "deskwait-effect4"
 *
 * const outline = Read.state({ app: "mousepad" }, { settleMs: 300 })
 * ```
 */
export const state = (
  target: Plain.Target,
  { settleMs, ...options }: { readonly settleMs?: number | undefined; readonly screenshot?: boolean | undefined } = {},
): Read<"get_app_state"> => call("getAppState", { ...argumentsOf(target), ...options, settle_ms: settleMs })
