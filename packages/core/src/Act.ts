/** Input to the desktop. To wait on the outcome, pass an action to `wait` as `after`. */

import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Struct from "effect/Struct"
import { perform } from "./act/Action.js"
import * as Handles from "./locate/Handles.js"
import type { Actions, Desktop, DesktopError } from "./port/index.js"
import * as ActionRequest from "./request/ActionRequest.js"
import { appOf, type ElementSelector } from "./request/Arguments.js"
import * as Decode from "./request/Decode.js"
import type { ActResult, FoundElement } from "./request/Results.js"
import { argumentsOf, check, optionsIn, scoped, type Target } from "./Target.js"

/** An action, which gives the element that it acted on. */
export type Act<A = FoundElement> = Effect.Effect<A, DesktopError, Desktop | Actions>

/** The element that was acted on, with what came of it. `confirmed: false` means sent, but not seen to take effect. */
export type Acted = FoundElement & Pick<ActResult, "after" | "changes" | "confirmed" | "note">

/**
 * What to act on: an element that deskwait found, one that a snapshot lists, or the one enabled element that a matcher
 * finds within `timeout`.
 */
export type ElementChoice =
  | FoundElement
  | { readonly snapshot: string; readonly element_id: number }
  | { readonly in: Target; readonly element: ElementSelector; readonly timeout?: Duration.DurationInput | undefined }

/** For any action. */
export interface Options {
  /** Waits for the window to settle afterwards, and adds what changed in it. */
  readonly changes?: boolean | undefined
}

/** For `click` and `clickAt`. */
export interface ClickOptions extends Options {
  readonly button?: "left" | "right" | "middle" | undefined
  readonly clicks?: 1 | 2 | undefined
}

/** For `key`. At least one of `text` and `keys` is needed. */
export interface KeyOptions extends Options {
  readonly text?: string | undefined
  /** Chords such as `ctrl+s`, separated by spaces. They are pressed after `text` is typed. */
  readonly keys?: string | undefined
}

/** For `scroll`. */
export interface ScrollOptions extends Options {
  readonly direction?: "up" | "down" | "left" | "right" | undefined
  /** 1 by default. It may be a fraction. */
  readonly pages?: number | undefined
}

/** What `open` starts: an installed app, a file, or both; or else a program and its arguments, with no shell. */
export type Opening = Options &
  (
    | { readonly app: string; readonly file?: string | undefined }
    | { readonly file: string }
    | { readonly command: ReadonlyArray<string> }
  ) & {
    /** How long to wait for its window. */
    readonly timeout?: Duration.DurationInput | undefined
  }

const notOurs = Decode.invalid(
  "That element was not found by this process, or was serialized since. Pass the one that a wait gave back, or describe it with `in` and `element`",
)

const timeoutOf = (timeout: Duration.DurationInput | undefined) =>
  timeout === undefined ? {} : { timeout_ms: Math.round(Duration.toMillis(timeout)) }

const checked = (verb: ActionRequest.Verb, args: object) =>
  Effect.map(
    check(ActionRequest.schemaOf(verb), args),
    (request) => ({ ...request, do: verb }) as ActionRequest.ActionRequest,
  )

const resultOf = (...args: Parameters<typeof perform>) => Effect.map(perform(...args), ({ result }) => result)

const onTarget = (verb: ActionRequest.Verb, target: Target, args: object = {}): Act<ActResult> =>
  Effect.flatMap(checked(verb, { ...argumentsOf(target), ...args }), (request) => resultOf(request))

const onChoice = (verb: ActionRequest.Verb, choice: ElementChoice, args: object = {}): Act<ActResult> =>
  Effect.gen(function* () {
    if ("target" in choice) {
      const path = Handles.of(choice)
      if (path === undefined) return yield* notOurs
      // A request is plain data and can't name a found element. So the other arguments are checked with a dummy
      // snapshot in its place, which is then taken out again.
      const request = yield* checked(verb, { ...args, snapshot: "found", element_id: 0 })
      const withoutStandIn = { ...request, snapshot: undefined, element_id: undefined }
      return yield* resultOf(withoutStandIn, { target: choice.target, path })
    }
    if (!("in" in choice)) return yield* resultOf(yield* checked(verb, { ...choice, ...args }))
    const where = { ...argumentsOf(choice.in), element: choice.element, ...timeoutOf(choice.timeout) }
    return yield* resultOf(scoped(yield* checked(verb, { ...where, ...args }), choice.in, "others"))
  })

const onElement = (verb: ActionRequest.Verb, choice: ElementChoice, args?: object): Act<Acted> =>
  Effect.gen(function* () {
    const result = yield* onChoice(verb, choice, args)
    const element = Handles.amend(result.element as FoundElement, { wasPressed: verb === "click" })
    if (verb !== "click") yield* Handles.keep([element])
    return { ...element, ...Struct.pick(result, "after", "changes", "confirmed", "note") }
  })

const isElement = (subject: ElementChoice | Target): subject is ElementChoice =>
  "native_role" in subject || "snapshot" in subject || "in" in subject

const onEither = (verb: "focus" | "key", subject: ElementChoice | Target, args?: object) =>
  isElement(subject) ? onChoice(verb, subject, args) : onTarget(verb, subject, args)

/**
 * Presses an element once, or clicks it as the options say. The element may be an item of a closed menu or drop-down. A
 * row is selected before it is activated. If the result is used as the target of a condition or a read, it stands for
 * the element's window, since a pressed element often goes away.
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
export const click: {
  (choice: ElementChoice, options?: ClickOptions): Act<Acted>
  (choice: ElementChoice): Act<Acted>
} = (choice, options?: ClickOptions) => onElement("click", choice, optionsIn(options))

/**
 * Clicks at a point, for what has no element. The point counts from the window's top left corner.
 *
 * @example
 * ```ts
 * import { Act } from "deskwait"
 *
 * const menu = Act.clickAt({ app: "gimp" }, { x: 400, y: 300, button: "right" })
 * ```
 */
export const clickAt = (
  window: Target,
  point: ClickOptions & { readonly x: number; readonly y: number },
): Act<ActResult> => onTarget("click", window, point)

/**
 * Replaces an element's value and reads it back. For a password, only the length is read back.
 *
 * @example
 * ```ts
 * import { Act } from "deskwait"
 *
 * const typed = Act.type({ in: { app: "mousepad" }, element: { role: "text_area", any: true } }, "Buy tea")
 * ```
 */
export const type = (choice: ElementChoice, text: string, options?: Options): Act<Acted> =>
  onElement("type", choice, { ...options, text })

/**
 * Starts an app with its accessibility on, or opens a file, and waits for the window. The result is a target.
 *
 * @example
 * ```ts
 * import { Act, Read } from "deskwait"
 * import { Effect } from "effect"
 *
 * const notes = Act.open({ app: "mousepad", file: "notes.txt" }).pipe(Effect.flatMap((editor) => Read.text(editor)))
 * ```
 */
export const open = ({ timeout, ...what }: Opening): Act<ActResult> =>
  onTarget("open", {}, { ...what, ...timeoutOf(timeout) })

/**
 * Brings a window forward, types `text` at the focus, and then presses `keys`. Given an element, it focuses that first.
 *
 * @example
 * ```ts
 * import { Act } from "deskwait"
 *
 * const saved = Act.key({ app: "mousepad" }, { text: "Buy tea", keys: "ctrl+s" })
 * ```
 */
export const key = (subject: ElementChoice | Target, options: KeyOptions): Act<ActResult> =>
  onEither("key", subject, options)

/**
 * Selects a row, a tab or an option, without activating it.
 *
 * @example
 * ```ts
 * import { Act } from "deskwait"
 *
 * const picked = Act.select({ in: { app: "thunar" }, element: { role: "cell", title: "notes.txt" } })
 * ```
 */
export const select = (choice: ElementChoice, options?: Options): Act<Acted> => onElement("select", choice, options)

/**
 * Scrolls a container. With no direction, it brings the element into view.
 *
 * @example
 * ```ts
 * import { Act } from "deskwait"
 *
 * const files = { in: { app: "nautilus" }, element: { role: "table", any: true } }
 * const further = Act.scroll(files, { direction: "down", pages: 2 })
 * ```
 */
export const scroll = (choice: ElementChoice, options?: ScrollOptions): Act<Acted> =>
  onElement("scroll", choice, options)

/**
 * Moves the pointer onto an element, and leaves it there.
 *
 * @example
 * ```ts
 * import { Act, Until, wait } from "deskwait"
 *
 * const help = Act.hover({ in: { app: "chromium" }, element: { role: "button", title: "Help" } })
 * const tip = wait(Until.elementAppears({ app: "chromium" }, { role: "tooltip", any: true }), { after: help })
 * ```
 */
export const hover = (choice: ElementChoice, options?: Options): Act<Acted> => onElement("hover", choice, options)

/**
 * Brings a window forward. Given an element, it also puts the focus there.
 *
 * @example
 * ```ts
 * import { Act } from "deskwait"
 *
 * const raised = Act.focus({ app: "mousepad", title_contains: "notes" })
 * ```
 */
export const focus = (subject: ElementChoice | Target, options?: Options): Act<ActResult> =>
  onEither("focus", subject, options)

/**
 * Asks a window to close, as its close button would. If the window stays open, for example to ask about unsaved work,
 * `confirmed` is false.
 *
 * @example
 * ```ts
 * import { Act } from "deskwait"
 *
 * const closed = Act.close({ app: "mousepad", title_contains: "notes" })
 * ```
 */
export const close = (window: Target, options?: Options): Act<ActResult> => onTarget("close", window, options)

/**
 * Asks an app to quit, and never kills it. A window or an element that deskwait found stands for its app.
 *
 * @example
 * ```ts
 * import { Act } from "deskwait"
 *
 * const ended = Act.quit({ app: "mousepad" })
 * ```
 */
export const quit = (app: Target, options?: Options): Act<ActResult> =>
  onTarget("quit", "target" in app ? appOf(app.target) : app, options)
