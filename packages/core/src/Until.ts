/** The conditions on a desktop. Each is only a description, until `wait` runs it. */

import type { NonEmptyReadonlyArray } from "effect/Array"
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Predicate from "effect/Predicate"
import * as Handles from "./locate/Handles.js"
import * as Criteria from "./match/Criteria.js"
import type * as Matcher from "./match/Matcher.js"
import type { Bounds, Desktop, DesktopError } from "./port/index.js"
import type * as Arguments from "./request/Arguments.js"
import type { ElementSelector } from "./request/Arguments.js"
import type { App, Dialog, FoundElement, Window } from "./request/Results.js"
import * as WaitRequest from "./request/WaitRequest.js"
import { matcherFor, ownElement, scoped, type Target } from "./Target.js"
import type { Captured } from "./text/Pattern.js"
import * as Pattern from "./text/Pattern.js"
import * as Apps from "./until/Apps.js"
import { checked } from "./until/Checked.js"
import * as Counts from "./until/Counts.js"
import * as Dialogs from "./until/Dialogs.js"
import * as Elements from "./until/Elements.js"
import type { Gone } from "./until/Gone.js"
import * as Pixels from "./until/Pixels.js"
import * as Settled from "./until/Settled.js"
import * as Texts from "./until/Texts.js"
import * as Windows from "./until/Windows.js"
import * as Aim from "./wait/Aim.js"
import { type Condition, wrapLook } from "./wait/Probe.js"
import * as Verdict from "./wait/Verdict.js"

/** A condition on the desktop, which yields an `A`. */
export type Until<A> = Condition<A, DesktopError, Desktop>

export type { Captured, Gone }

/** How many elements must match. An upper bound holds only in a read with no gap. */
export interface CountOptions {
  /** 1 by default, unless `maxCount` is 0. */
  readonly minCount?: number | undefined
  readonly maxCount?: number | undefined
}

/** In place of a matcher, for a target that is a found element: the states that it must have. */
export type ElementStates = Pick<ElementSelector, "checked" | "enabled" | "expanded" | "focused" | "selected">

/** The options of the conditions that wait for something to go. */
export interface GoneOptions {
  /** Absence counts only once the thing has been seen, or after this long. By default 0, or 1,000 when armed. */
  readonly appearMs?: number | undefined
}

/** The options of the conditions on text. */
export interface TextOptions {
  /** Reads this one element, in place of the window or scope. */
  readonly element?: ElementSelector | undefined
}

/** The options of the conditions that find a text. */
export interface FindTextOptions extends TextOptions {
  /** Also reads the picture, with Tesseract. It can find a text, and never shows that one is absent. */
  readonly ocr?: boolean | undefined
}

/** A condition on elements: those that a matcher finds in the target, or with states alone, the target itself. */
const onElements = <A>(
  until: WaitRequest.Until,
  target: Target,
  element: ElementSelector | ElementStates,
  options: object,
  make: (given: Arguments.Target, element: ElementSelector) => Until<A>,
) => {
  const isStatesAlone = Object.keys(element).every((key) => Arr.contains(Criteria.states, key))
  const itself = isStatesAlone ? matcherFor(target) : undefined
  if (itself === undefined) {
    return checked(until, target, { element, ...options }, (given) => make(scoped(given, target, "others"), element))
  }
  const { pin: _, ...matcher } = { ...itself, ...element }
  return checked(until, target, { element: matcher, ...options }, (given) => make(given, { ...itself, ...element }))
}

/** A condition on the text of `element` in the target, or else on the target's own. */
const onText = <A>(
  until: WaitRequest.Until,
  target: Target,
  more: FindTextOptions & { readonly text?: string; readonly pattern?: string },
  make: (source: Texts.Source) => Until<A>,
) =>
  checked(until, target, more, (given) =>
    make(
      more.element
        ? { ...scoped(given, target, "others"), element: more.element }
        : { ...given, element: ownElement(target) },
    ),
  )

/**
 * Retains the matches' refs, so that the caller can use them as targets later. A sole match also remembers `standIn`,
 * the matcher that finds it again if the app rebuilds it.
 */
const keeping = (self: Until<ReadonlyArray<FoundElement>>, standIn: ElementSelector | undefined) =>
  wrapLook<ReadonlyArray<FoundElement>, DesktopError, Desktop, ReadonlyArray<FoundElement>>(
    self,
    self.description,
    (inner) => (look) =>
      Effect.tap(inner(look), (verdict) => {
        if (!Verdict.isHolds(verdict) || Aim.needs(look).endsOnMiss) return Effect.void
        const [only, ...others] = verdict.value
        if (only !== undefined && others.length === 0) Handles.amend(only, { standIn })
        return Handles.keep(verdict.value)
      }),
  )

const sourceOf = (pattern: string | RegExp) => (Predicate.isRegExp(pattern) ? Pattern.fromRegExp(pattern) : pattern)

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
  element: ElementSelector | ElementStates = {},
): Until<NonEmptyReadonlyArray<FoundElement>> =>
  onElements("element_appears", target, element, {}, (given, matcher: Matcher.Request) =>
    keeping(Elements.appears(given, matcher), matcher.pin ? matcher.pin.standIn : given.scope ? undefined : matcher),
  ) as Until<NonEmptyReadonlyArray<FoundElement>>

/**
 * The number of shown elements that match is within these bounds: `element_appears` with `min_count` and `max_count`.
 * Yields them all.
 *
 * @example
 * ```ts
 * import { Until } from "deskwait"
 *
 * const threeRows = Until.elementCount({ app: "shop" }, { role: "row", any: true }, { minCount: 3, maxCount: 3 })
 * ```
 */
export const elementCount = (
  target: Target,
  element: ElementSelector,
  options: CountOptions,
): Until<ReadonlyArray<FoundElement>> =>
  onElements("element_appears", target, element, options, (given, matcher) =>
    keeping(Counts.within(given, matcher, { min_count: options?.minCount, max_count: options?.maxCount }), undefined),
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
  element: ElementSelector | ElementStates = {},
  options: GoneOptions = {},
): Until<Gone> =>
  onElements("element_gone", target, element, options, (given, matcher) =>
    Elements.isGone(given, matcher, options.appearMs),
  )

/**
 * Holds whenever the text can be read whole, and yields it. Use it with a test such as `Condition.decode`.
 *
 * @example
 * ```ts
 * import { Until } from "deskwait"
 *
 * const percent = Until.text({ app: "zenity" }, { role: "progress_bar", any: true })
 * ```
 */
export const text = (target: Target, element?: ElementSelector): Until<string> =>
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
export const textContains = (target: Target, text: string, options: FindTextOptions = {}): Until<string> =>
  onText("text_contains", target, { text, ...options }, (source) =>
    Pixels.contains({ ...source, ocr: options.ocr }, text),
  )

/**
 * A regular expression is found in the text, where `^` and `$` are the ends of a line. Yields the first match. It runs
 * in linear time, so it has RE2's syntax, with no lookaround and no backreference.
 *
 * @example
 * ```ts
 * import { Condition, Until } from "deskwait"
 *
 * const orderNumber = Until.textMatches({ app: "shop" }, /Order #(\d+)/).pipe(Condition.map(({ groups }) => groups[1]))
 * ```
 */
export const textMatches = (target: Target, pattern: string | RegExp, options: FindTextOptions = {}): Until<Captured> =>
  onText("text_matches", target, { pattern: sourceOf(pattern), ...options }, (source) =>
    Pixels.matches({ ...source, ocr: options.ocr }, sourceOf(pattern)),
  )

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
 * The text no longer contains the given one or matches the given pattern, or the window or app is gone.
 *
 * @example
 * ```ts
 * import { Until } from "deskwait"
 *
 * const loaded = Until.textGone({ app: "firefox" }, "Loading")
 * ```
 */
export const textGone = (
  target: Target,
  text: string | RegExp | { readonly pattern: string },
  options: TextOptions & GoneOptions = {},
): Until<Gone> => {
  const sought = Predicate.isRegExp(text) ? { pattern: sourceOf(text) } : text
  const given = Predicate.isObject(sought) ? { pattern: sought.pattern ?? "" } : { text: sought }
  return onText("text_gone", target, { ...given, ...options }, (source) =>
    Texts.isGone(source, sought, options.appearMs),
  )
}

/**
 * Nothing in the window or scope has changed for `settleMs`: 300 by default, and at most 2,000. With `pixels`, its
 * picture must be still too, and it needs no tree.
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
  options: { readonly settleMs?: number | undefined; readonly pixels?: boolean | undefined } = {},
): Until<{ readonly element_count: number }> =>
  checked("settled", target, options, (given) =>
    Settled.settled(
      { ...scoped(given, target, "itself"), pixels: options.pixels },
      WaitRequest.quietPeriod(options.settleMs),
    ),
  )

/**
 * The picture of the window or scope differs from the first whole one. A blinking caret is no change. Yields the box on
 * the screen round what differs.
 *
 * @example
 * ```ts
 * import { Until } from "deskwait"
 *
 * const redrawn = Until.pixelsChange({ app: "xterm" })
 * ```
 */
export const pixelsChange = (target: Target): Until<{ readonly area: Bounds }> =>
  checked("pixels_change", target, {}, (given) => Pixels.change(scoped(given, target, "itself")))
