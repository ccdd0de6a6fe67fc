/** The conditions on a desktop. Each is only a description, until `wait` runs it. */

import type { NonEmptyReadonlyArray } from "effect/Array"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import * as Handles from "./locate/Handles.js"
import type * as Matcher from "./match/Matcher.js"
import type { Desktop, DesktopError } from "./port/index.js"
import type { ElementMatcher } from "./request/Arguments.js"
import * as Arguments from "./request/Arguments.js"
import type { App, Dialog, FoundElement, Window } from "./request/Results.js"
import * as WaitRequest from "./request/WaitRequest.js"
import { argumentsOf, check, matcherFor, ownElement, scoped, type Target } from "./Target.js"
import * as Apps from "./until/Apps.js"
import * as Dialogs from "./until/Dialogs.js"
import * as Elements from "./until/Elements.js"
import type { Gone } from "./until/Gone.js"
import * as Settled from "./until/Settled.js"
import * as Texts from "./until/Texts.js"
import * as Windows from "./until/Windows.js"
import * as Aim from "./wait/Aim.js"
import { type Condition, condition, start, wrapLook } from "./wait/Probe.js"
import * as Verdict from "./wait/Verdict.js"

/** A condition on the desktop, which yields an `A`. */
export type Until<A> = Condition<A, DesktopError, Desktop>

export type { Gone }

/** In place of a matcher, for a target that is a found element: the states that it must have. */
export type ElementStates = Pick<ElementMatcher, "checked" | "enabled" | "expanded" | "focused" | "selected">

/** The options of the conditions on something's going. */
export interface GoneOptions {
  /** Absence counts only once the thing has been seen, or after this long. By default 0, or 1,000 when armed. */
  readonly appearMs?: number | undefined
}

/** The options of the conditions on text. */
export interface TextOptions {
  /** Reads this one element, in place of the window or scope. */
  readonly element?: ElementMatcher | undefined
}

const Given = Schema.Struct({
  ...Arguments.target,
  element: Schema.optional(Arguments.ElementMatcher),
  text: Schema.optional(Arguments.SomeText),
  appearMs: Schema.optional(Arguments.Millis),
  settleMs: Schema.optional(Arguments.Millis),
}).pipe(Arguments.rule((given) => Arguments.targetProblem(given)))

const requestNames: Readonly<Record<string, string>> = { appearMs: "appear_ms", settleMs: "settle_ms" }

/** A request refuses an argument that its condition does not use. Here they were once let pass, so they still are. */
const warnOfIgnored = (until: WaitRequest.Until, given: object) => {
  const isUsed = (name: string) =>
    name === "settleMs" ? until === "settled" : (requestNames[name] ?? name) in WaitRequest.cases[until]
  const ignored = Object.entries(given).flatMap(([name, value]) => (value === undefined || isUsed(name) ? [] : name))
  return ignored.length === 0
    ? Effect.void
    : Effect.logWarning(`${until} does not use ${Arguments.list(ignored, "or")}, which is ignored. Leave it out.`)
}

/** Refuses bad arguments when a wait starts, as a request would be refused. */
const checked = <A>(
  until: WaitRequest.Until,
  target: Target,
  more: object,
  make: (given: Arguments.Target) => Until<A>,
): Until<A> => {
  const self = make(argumentsOf(target))
  // A window that deskwait gave back names more than an app condition needs, and that is no mistake.
  const warn = warnOfIgnored(until, { ...("target" in target ? {} : target), ...more })
  const checks = Effect.zipRight(check(Given, { ...argumentsOf(target), ...more }), warn)
  return condition(self.description, Effect.zipRight(checks, self[start]))
}

/** A condition on elements: those that a matcher finds in the target, or with no role, the target itself. */
const onElements = <A>(
  until: WaitRequest.Until,
  target: Target,
  element: ElementMatcher | ElementStates,
  options: object,
  make: (given: Arguments.Target, element: ElementMatcher) => Until<A>,
) => {
  const itself = "role" in element ? undefined : matcherFor(target)
  if (itself === undefined) {
    // A matcher with no role is refused by the check, but must first be described.
    return checked(until, target, { element, ...options }, (given) =>
      make(scoped(given, target, "others"), { role: "", ...element }),
    )
  }
  const { pin: _, ...matcher } = { ...itself, ...element }
  return checked(until, target, { element: matcher, ...options }, (given) => make(given, { ...itself, ...element }))
}

/** A condition on the text of `element` in the target, or else on the target's own. */
const onText = <A>(
  until: WaitRequest.Until,
  target: Target,
  more: TextOptions & { readonly text?: string },
  make: (source: Texts.Source) => Until<A>,
) =>
  checked(until, target, more, (given) =>
    make(
      more.element
        ? { ...scoped(given, target, "others"), element: more.element }
        : { ...given, element: ownElement(target) },
    ),
  )

/** Makes the matches good as targets. A matcher that found just one in a whole window will find it again if it is rebuilt. */
const keeping = (self: Until<NonEmptyReadonlyArray<FoundElement>>, standIn: ElementMatcher | undefined) =>
  wrapLook<NonEmptyReadonlyArray<FoundElement>, DesktopError, Desktop, NonEmptyReadonlyArray<FoundElement>>(
    self,
    self.description,
    (inner) => (look) =>
      Effect.tap(inner(look), (verdict) => {
        if (!Verdict.isHolds(verdict) || Aim.needs(look).endsOnMiss) return Effect.void
        if (verdict.value.length === 1) Handles.amend(verdict.value[0], { standIn })
        return Handles.keep(verdict.value)
      }),
  )

/**
 * The app runs. Yields each of its processes.
 *
 * @example
 * ```ts
 * import { Until } from "deskwait"
 *
 * const started = Until.appRunning({ app: "mousepad" })
 * ```
 */
export const appRunning = (target: Target): Until<NonEmptyReadonlyArray<App>> =>
  checked("app_running", target, {}, Apps.running)

/**
 * The app is in front.
 *
 * @example
 * ```ts
 * import { Until } from "deskwait"
 *
 * const inFront = Until.appFrontmost({ app: "mousepad" })
 * ```
 */
export const appFrontmost = (target: Target): Until<NonEmptyReadonlyArray<App>> =>
  checked("app_frontmost", target, {}, Apps.frontmost)

/**
 * The app's processes have ended; closing its windows is not enough.
 *
 * @example
 * ```ts
 * import { Until } from "deskwait"
 *
 * const ended = Until.appQuit({ pid: 4120 })
 * ```
 */
export const appQuit = (target: Target, options: GoneOptions = {}): Until<Gone> =>
  checked("app_quit", target, options, (given) => Apps.quit(given, options.appearMs))

/**
 * The app has such a window. When armed, only one that did not match before the action counts.
 *
 * @example
 * ```ts
 * import { Until } from "deskwait"
 *
 * const opened = Until.windowAppears({ app: "mousepad", title_contains: "notes" })
 * ```
 */
export const windowAppears = (target: Target): Until<NonEmptyReadonlyArray<Window>> =>
  checked("window_appears", target, {}, Windows.appears)

/**
 * The app has no such window, or has quit.
 *
 * @example
 * ```ts
 * import { Until } from "deskwait"
 *
 * const closed = Until.windowGone({ app: "mousepad", title: "Preferences" })
 * ```
 */
export const windowGone = (target: Target, options: GoneOptions = {}): Until<Gone> =>
  checked("window_gone", target, options, (given) => Windows.isGone(given, options.appearMs))

/**
 * The app or window shows a dialog. Yields each one's buttons, fields and text. When armed, only a dialog that was not
 * there before the action counts.
 *
 * @example
 * ```ts
 * import { Until } from "deskwait"
 *
 * const asked = Until.dialogAppears({ app: "mousepad" })
 * ```
 */
export const dialogAppears = (target: Target): Until<NonEmptyReadonlyArray<Dialog>> =>
  checked("dialog_appears", target, {}, ({ scope: _, ...given }) => Dialogs.appears(given))

/**
 * The app or window shows no dialog. Given a dialog's title, or a dialog that was found, only that one has to go.
 *
 * @example
 * ```ts
 * import { Until } from "deskwait"
 *
 * const answered = Until.dialogGone({ app: "mousepad", title: "Save As" })
 * ```
 */
export const dialogGone = (target: Target, options: GoneOptions = {}): Until<Gone> =>
  checked("dialog_gone", target, options, ({ scope: _, ...given }) => {
    const { role, title } = target as Partial<Dialog>
    return role === "sheet" && title
      ? Dialogs.sheetIsGone(given, title, options.appearMs)
      : Dialogs.isGone(given, options.appearMs)
  })

/**
 * A shown element matches. Yields every match; past the twentieth, one has only the fields that the matcher used,
 * unless a filter follows. For a target that is a found element, states alone are tested on that element itself.
 *
 * @example
 * ```ts
 * import { Until } from "deskwait"
 *
 * const canSave = Until.elementAppears({ app: "mousepad" }, { role: "button", title: "Save", enabled: true })
 * ```
 */
export const elementAppears = (
  target: Target,
  element: ElementMatcher | ElementStates = {},
): Until<NonEmptyReadonlyArray<FoundElement>> =>
  onElements("element_appears", target, element, {}, (given, matcher: Matcher.Request) =>
    keeping(Elements.appears(given, matcher), matcher.pin ? matcher.pin.standIn : given.scope ? undefined : matcher),
  )

/**
 * No element matches, or the window or app is gone. For a target that is a found element and no matcher, that element
 * itself is gone.
 *
 * @example
 * ```ts
 * import { Until } from "deskwait"
 *
 * const loaded = Until.elementGone({ app: "nautilus" }, { role: "spinner", any: true }, { appearMs: 500 })
 * ```
 */
export const elementGone = (
  target: Target,
  element: ElementMatcher | ElementStates = {},
  options: GoneOptions = {},
): Until<Gone> =>
  onElements("element_gone", target, element, options, (given, matcher) =>
    Elements.isGone(given, matcher, options.appearMs),
  )

/**
 * Holds whenever the text can be read whole. It is there to be refined, as by `Condition.decode`.
 *
 * @example
 * ```ts
 * import { Until } from "deskwait"
 *
 * const percent = Until.text({ app: "zenity" }, { role: "progress_bar", any: true })
 * ```
 */
export const text = (target: Target, element?: ElementMatcher): Until<string> =>
  onText("text_equals", target, { element }, Texts.text)

/**
 * The whole text is the given one.
 *
 * @example
 * ```ts
 * import { Until } from "deskwait"
 *
 * const done = Until.textEquals({ app: "zenity" }, "100", { element: { role: "progress_bar", any: true } })
 * ```
 */
export const textEquals = (target: Target, text: string, options: TextOptions = {}): Until<string> =>
  onText("text_equals", target, options, (source) => Texts.equals(source, text))

/**
 * The text contains the given one. Yields the whole text.
 *
 * @example
 * ```ts
 * import { Until } from "deskwait"
 *
 * const saved = Until.textContains({ app: "mousepad" }, "Saved")
 * ```
 */
export const textContains = (target: Target, text: string, options: TextOptions = {}): Until<string> =>
  onText("text_contains", target, { text, ...options }, (source) => Texts.contains(source, text))

/**
 * The text differs from `from`, or else from the first complete read.
 *
 * @example
 * ```ts
 * import { Until } from "deskwait"
 *
 * const edited = Until.textChanges({ app: "mousepad" }, { element: { role: "text_area", any: true } })
 * ```
 */
export const textChanges = (
  target: Target,
  { from, ...options }: TextOptions & { readonly from?: string | undefined } = {},
): Until<{ readonly before: string; readonly text: string }> =>
  onText("text_changes", target, options, (source) => Texts.changes(source, from))

/**
 * The text no longer contains the given one, or the window or app is gone.
 *
 * @example
 * ```ts
 * import { Until } from "deskwait"
 *
 * const loaded = Until.textGone({ app: "firefox" }, "Loading")
 * ```
 */
export const textGone = (target: Target, text: string, options: TextOptions & GoneOptions = {}): Until<Gone> =>
  onText("text_gone", target, { text, ...options }, (source) => Texts.isGone(source, text, options.appearMs))

/**
 * Nothing in the window or scope has changed for `settleMs`: 300 by default, and at most 2,000.
 *
 * @example
 * ```ts
 * import { Until } from "deskwait"
 *
 * const still = Until.settled({ app: "mousepad" }, { settleMs: 500 })
 * ```
 */
export const settled = (
  target: Target,
  options: { readonly settleMs?: number | undefined } = {},
): Until<{ readonly element_count: number }> =>
  checked("settled", target, options, (given) =>
    Settled.settled(scoped(given, target, "itself"), WaitRequest.quietPeriod(options.settleMs)),
  )
