/** One look at the desktop. Each result lists its `gaps`: what the look could not see. */
import type * as Plain from "deskwait/promise"
import * as Effect from "effect/Effect"
import { attempt } from "./Bridge.js"
import { call } from "./Call.js"
import type { DesktopError } from "./Errors.js"
import { Desktop } from "./Services.js"

/** A read, which gives the result of the tool with this name. */
export type Read<Name extends Plain.ToolName> = Effect.Effect<Plain.Answer<Name>, DesktopError, Desktop>

const argumentsOf = (target: Plain.Target) => ("target" in target ? target.target : target)

const read = <A>(name: string, target: Plain.Target, use: (reads: Plain.Reads, signal: AbortSignal) => Promise<A>) =>
  Desktop.use(({ at }) => attempt((signal) => use(at(target), signal))).pipe(Effect.withSpan(`deskwait.${name}`))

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
 * The text of a window, a scope or a found element. With `ocr`, lines that are found only in the window's picture are
 * added at the end.
 *
 * @example
 * ```ts
 * import { Read } from "deskwait-effect4"
 *
 * const notes = Read.text({ app: "mousepad", title_contains: "notes" })
 * ```
 */
export const text = (
  target: Plain.Target,
  options: { readonly ocr?: boolean | undefined } = {},
): Read<"desktop_read"> => read("text", target, (reads, signal) => reads.text({ ...options, signal }))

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
): Read<"desktop_inspect"> => read("inspect", target, (reads, signal) => reads.inspect({ ...options, signal }))

/**
 * The window as indented text. With `settleMs`, it first waits until the window has been quiet for that long, but for
 * 5 s at most. With `pixels`, the window's picture must be quiet too. With `since`, an earlier `snapshot_id`, it gives
 * only what has changed.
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
  options: {
    readonly settleMs?: number | undefined
    readonly pixels?: boolean | undefined
    readonly since?: string | undefined
    readonly screenshot?: boolean | undefined
  } = {},
): Read<"get_app_state"> => read("state", target, (reads, signal) => reads.state({ ...options, signal }))
