/** One look at the desktop. Each result lists its `gaps`: what the look could not see. */
import * as Effect from "effect/Effect"
import type { Desktop, DesktopError } from "./port/index.js"
import * as Contents from "./read/Contents.js"
import * as Inspection from "./read/Inspection.js"
import * as State from "./read/State.js"
import * as ReadRequests from "./request/ReadRequests.js"
import type * as Results from "./request/Results.js"
import { argumentsOf, check, optionsIn, ownElement, scoped, type Target } from "./Target.js"
import * as Pixels from "./until/Pixels.js"

/** One look at the desktop, which gives an `A`. */
export type Read<A> = Effect.Effect<A, DesktopError, Desktop>

/** A result with its `image`, a PNG of the window. */
export type Pictured<A> = A & { readonly image?: Uint8Array | undefined }

const pictured = <A>({ image, result }: Results.Answer<A>): Pictured<A> => ({ ...result, image })

/**
 * The running apps, or those that a target names.
 *
 * @example
 * ```ts
 * import { Read } from "deskwait"
 *
 * const running = Read.apps()
 * ```
 */
export const apps = (target: Target = {}): Read<Results.AppsResult> =>
  Effect.flatMap(check(ReadRequests.Windows, argumentsOf(target)), Contents.apps)

/**
 * The windows of every app, or those that a target names, front first.
 *
 * @example
 * ```ts
 * import { Read } from "deskwait"
 *
 * const windows = Read.windows({ app: "mousepad" })
 * ```
 */
export const windows = (target: Target = {}): Read<Results.WindowsResult> =>
  Effect.flatMap(check(ReadRequests.Windows, argumentsOf(target)), Contents.windows)

/**
 * An app's or a window's dialogs, each with its buttons, fields and text.
 *
 * @example
 * ```ts
 * import { Read } from "deskwait"
 *
 * const dialogs = Read.dialogs({ app: "mousepad" })
 * ```
 */
export const dialogs = (target: Target): Read<Results.DialogsResult> =>
  Effect.flatMap(check(ReadRequests.Dialogs, argumentsOf(target)), Contents.dialogs)

/**
 * The text of a window, a scope or a found element, in reading order, up to 96,000 bytes. With `ocr`, the lines that
 * only its picture has follow.
 *
 * @example
 * ```ts
 * import { Read } from "deskwait"
 *
 * const text = Read.text({ app: "mousepad", title_contains: "notes" })
 * ```
 */
export const text: {
  (target: Target, options?: { readonly ocr?: boolean | undefined }): Read<Results.TextResult>
  (target: Target): Read<Results.TextResult>
} = (target, options?: object) =>
  Effect.flatMap(check(ReadRequests.Text, { ...argumentsOf(target), ...optionsIn(options) }), (given) =>
    Pixels.text(given, ownElement(target)),
  )

/**
 * Lists the elements of a window or scope, with ids to act on, and takes its picture unless `screenshot` is false.
 *
 * @example
 * ```ts
 * import { Read } from "deskwait"
 *
 * const listing = Read.inspect({ app: "mousepad" }, { screenshot: false })
 * ```
 */
export const inspect = (
  target: Target,
  options: { readonly screenshot?: boolean | undefined } = {},
): Read<Pictured<Results.InspectResult>> =>
  check(ReadRequests.Inspect, { ...argumentsOf(target), ...options }).pipe(
    Effect.flatMap((given) => Inspection.ofTarget(scoped(given, target, "itself"))),
    Effect.map(pictured),
  )

/**
 * A handle on an app, whose `getAXState` gives its window as indented text.
 *
 * @example
 * ```ts
 * import { Read } from "deskwait"
 *
 * const state = Read.app({ app: "mousepad" }).getAXState({ settleMs: 300 })
 * ```
 */
export const app = (target: Target) => ({
  /**
   * The window as indented text. With `settleMs`, once it has been quiet that long, or after 5 s regardless. With
   * `since`, an earlier `snapshot_id`, only what has changed. With `pixels`, its picture must be quiet too.
   */
  getAXState: (
    options: {
      readonly settleMs?: number | undefined
      readonly pixels?: boolean | undefined
      readonly since?: string | undefined
      readonly screenshot?: boolean | undefined
    } = {},
  ): Read<Pictured<Results.StateResult>> =>
    check(ReadRequests.State, {
      ...argumentsOf(target),
      settle_ms: options.settleMs,
      pixels: options.pixels,
      since: options.since,
      screenshot: options.screenshot,
    }).pipe(
      Effect.flatMap((given) => State.state(scoped(given, target, "itself"))),
      Effect.map(pictured),
    ),
})
