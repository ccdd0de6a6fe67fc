/** Input to an app. To wait on the outcome, pass an action to `wait` as `after`. */
import type * as Plain from "deskwait/promise"
import type * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Struct from "effect/Struct"
import { attempt } from "./Bridge.js"
import { call } from "./Call.js"
import type { DesktopError } from "./Errors.js"
import { Actions, millis } from "./Services.js"

/** An action, which gives the element that it acted on. */
export type Act<A = Plain.Acted> = Effect.Effect<A, DesktopError, Actions>

/**
 * The element to act on: one that was found earlier, one in a snapshot, or the one enabled element that a matcher finds
 * within `timeout`.
 */
export type ElementChoice =
  | Plain.FoundElement
  | { readonly snapshot: string; readonly element_id: number }
  | {
      readonly in: Plain.Target
      readonly element: Plain.ElementSelector
      readonly timeout?: Duration.Input | undefined
    }

/** An action's own options: those of its method in `deskwait/promise`, without the ones that choose the element. */
export type Options<Verb extends keyof Plain.Acts> = Omit<
  NonNullable<Parameters<Plain.Acts[Verb]>[Verb extends "type" ? 1 : 0]>,
  "element" | "signal" | "timeoutMs"
>

/** What `open` starts: an installed app, a file, or both; or else a program and its arguments, with no shell. */
export interface Opening extends Pick<Plain.ToolRequest<"desktop_act">, "app" | "command" | "file"> {
  /** How long to wait for its window. */
  readonly timeout?: Duration.Input | undefined
}

type Subject = Exclude<ElementChoice, { readonly snapshot: string }> | Plain.Target
type Request = Plain.ToolRequest<"desktop_act">

const at = <A>(
  verb: string,
  subject: Subject,
  use: (acts: Plain.Acts, options: Plain.ActOptions) => Promise<A>,
): Act<A> => {
  const [target, options] =
    "in" in subject ? [subject.in, { element: subject.element, timeoutMs: millis(subject.timeout) }] : [subject, {}]
  return Actions.use((actions) => attempt((signal) => use(actions.at(target), { ...options, signal }))).pipe(
    Effect.withSpan(`deskwait.${verb}`),
  )
}

/** Acts on an element of a snapshot. `at` can't name one, so the request goes to the `act` tool. */
const byId = (request: Request): Act =>
  Effect.map(call("act", request), (result) => ({
    ...(result.element as Plain.FoundElement),
    ...Struct.pick(result, ["after", "changes", "confirmed", "note"]),
  }))

const onElement =
  <Verb extends "click" | "hover" | "scroll" | "select">(verb: Verb) =>
  (choice: ElementChoice, options?: Options<Verb>): Act =>
    "snapshot" in choice
      ? byId({ ...choice, ...options, do: verb })
      : at(verb, choice, (acts, chosen) => acts[verb]({ ...options, ...chosen }))

const onEither = (verb: "focus" | "key", subject: ElementChoice | Plain.Target, options?: Options<"key">) =>
  "snapshot" in subject
    ? call("act", { ...subject, ...options, do: verb })
    : at(verb, subject, (acts, chosen) => acts[verb]({ ...options, ...chosen }))

/**
 * Presses an element once, or clicks it as the options say. The element may also be an item of a closed menu or
 * drop-down.
 *
 * @example
 * ```ts
 * import { Act } from "deskwait-effect4"
 *
 * const save = Act.click({ in: { app: "mousepad" }, element: { role: "menu_item", title: "Save" } })
 * ```
 */
export const click: (choice: ElementChoice, options?: Options<"click">) => Act = onElement("click")

/**
 * Clicks at a point, which counts from the window's top left corner.
 *
 * @example
 * ```ts
 * import { Act } from "deskwait-effect4"
 *
 * const dot = Act.clickAt({ app: "gimp" }, { x: 400, y: 300 })
 * ```
 */
export const clickAt = (window: Plain.Target, point: Options<"clickAt">): Act<Plain.ActResult> =>
  at("click", window, (acts, { signal }) => acts.clickAt({ ...point, signal }))

/**
 * Replaces an element's value and reads it back.
 *
 * @example
 * ```ts
 * import { Act } from "deskwait-effect4"
 *
 * const write = Act.type({ in: { app: "mousepad" }, element: { role: "text_area", any: true } }, "Buy tea")
 * ```
 */
export const type = (choice: ElementChoice, text: string, options?: Options<"type">): Act =>
  "snapshot" in choice
    ? byId({ ...choice, ...options, do: "type", text })
    : at("type", choice, (acts, chosen) => acts.type(text, { ...options, ...chosen }))

/**
 * Starts an app with its accessibility on, or opens a file, and waits for the window. The result is a target.
 *
 * @example
 * ```ts
 * import { Act } from "deskwait-effect4"
 *
 * const editor = Act.open({ app: "mousepad", file: "notes.txt" })
 * ```
 */
export const open = ({ timeout, ...what }: Opening): Act<Plain.ActResult> =>
  call("act", { ...what, do: "open", timeout_ms: millis(timeout) })

/**
 * Brings a window forward, focuses the element if it is given one, types `text`, and then presses `keys`.
 *
 * @example
 * ```ts
 * import { Act } from "deskwait-effect4"
 *
 * const save = Act.key({ app: "mousepad" }, { keys: "ctrl+s" })
 * ```
 */
export const key = (subject: ElementChoice | Plain.Target, options: Options<"key">): Act<Plain.ActResult> =>
  onEither("key", subject, options)

/**
 * Selects a row, a tab or an option, without activating it.
 *
 * @example
 * ```ts
 * import { Act } from "deskwait-effect4"
 *
 * const pick = Act.select({ in: { app: "thunar" }, element: { role: "cell", title: "notes.txt" } })
 * ```
 */
export const select: (choice: ElementChoice, options?: Options<"select">) => Act = onElement("select")

/**
 * Scrolls a container. With no direction, it brings the element into view.
 *
 * @example
 * ```ts
 * import { Act } from "deskwait-effect4"
 *
 * const on = Act.scroll({ in: { app: "nautilus" }, element: { role: "table", any: true } }, { direction: "down" })
 * ```
 */
export const scroll: (choice: ElementChoice, options?: Options<"scroll">) => Act = onElement("scroll")

/**
 * Moves the pointer onto an element, and leaves it there.
 *
 * @example
 * ```ts
 * import { Act } from "deskwait-effect4"
 *
 * const help = Act.hover({ in: { app: "chromium" }, element: { role: "button", title: "Help" } })
 * ```
 */
export const hover: (choice: ElementChoice, options?: Options<"hover">) => Act = onElement("hover")

/**
 * Brings a window forward, and focuses the element if it is given one.
 *
 * @example
 * ```ts
 * import { Act } from "deskwait-effect4"
 *
 * const raise = Act.focus({ app: "mousepad" })
 * ```
 */
export const focus = (subject: ElementChoice | Plain.Target, options?: Options<"focus">): Act<Plain.ActResult> =>
  onEither("focus", subject, options)

/**
 * Asks a window to close, as its close button would.
 *
 * @example
 * ```ts
 * import { Act } from "deskwait-effect4"
 *
 * const done = Act.close({ app: "mousepad", title_contains: "notes" })
 * ```
 */
export const close = (window: Plain.Target, options?: Options<"close">): Act<Plain.ActResult> =>
  at("close", window, (acts, { signal }) => acts.close({ ...options, signal }))

/**
 * Asks an app to quit, and never kills it.
 *
 * @example
 * ```ts
 * import { Act } from "deskwait-effect4"
 *
 * const end = Act.quit({ app: "mousepad" })
 * ```
 */
export const quit = (app: Plain.Target): Act<Plain.ActResult> =>
  at("quit", app, (acts, { signal }) => acts.quit({ signal }))
