/** The conditions on a desktop. Each is only a description, until `wait` runs it. */
import type { NonEmptyReadonlyArray } from "effect/Array"
import * as Effect from "effect/Effect"
import * as Schema from "effect/Schema"
import type { Desktop, DesktopError } from "./port/index.js"
import * as Arguments from "./request/Arguments.js"
import type { App, Dialog, FoundElement, Window } from "./request/Results.js"
import { quietPeriod } from "./request/WaitRequest.js"
import { argumentsOf, check, type Target } from "./Target.js"
import * as Apps from "./until/Apps.js"
import * as Dialogs from "./until/Dialogs.js"
import * as Elements from "./until/Elements.js"
import type { Gone } from "./until/Gone.js"
import * as Settled from "./until/Settled.js"
import * as Texts from "./until/Texts.js"
import * as Windows from "./until/Windows.js"
import { type Condition, condition, start } from "./wait/Probe.js"

type ElementMatcher = Arguments.ElementMatcher
type Until<A> = Condition<A, DesktopError, Desktop>

interface GoneOptions {
  /** Absence counts only once the thing has been seen, or after this long. By default 0, or 1,000 when armed. */
  readonly appearMs?: number | undefined
}

interface TextOptions {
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

/** Refuses bad arguments when a wait starts, as a request would be refused. */
const checked = <A>(target: Target, more: object, make: (given: Arguments.Target) => Until<A>): Until<A> => {
  const self = make(argumentsOf(target))
  return condition(self.description, Effect.zipRight(check(Given, { ...argumentsOf(target), ...more }), self[start]))
}

export const appRunning = (target: Target): Until<NonEmptyReadonlyArray<App>> => checked(target, {}, Apps.running)

export const appFrontmost = (target: Target): Until<NonEmptyReadonlyArray<App>> => checked(target, {}, Apps.frontmost)

/** Its processes have ended; closing its windows is not enough. */
export const appQuit = (target: Target, options: GoneOptions = {}): Until<Gone> =>
  checked(target, options, (given) => Apps.quit(given, options.appearMs))

/** When armed, only a window that did not match before the action counts. */
export const windowAppears = (target: Target): Until<NonEmptyReadonlyArray<Window>> =>
  checked(target, {}, Windows.appears)

export const windowGone = (target: Target, options: GoneOptions = {}): Until<Gone> =>
  checked(target, options, (given) => Windows.isGone(given, options.appearMs))

/** When armed, only a dialog that was not there before the action counts. */
export const dialogAppears = (target: Target): Until<NonEmptyReadonlyArray<Dialog>> =>
  checked(target, {}, ({ scope: _, ...given }) => Dialogs.appears(given))

export const dialogGone = (target: Target, options: GoneOptions = {}): Until<Gone> =>
  checked(target, options, ({ scope: _, ...given }) => Dialogs.isGone(given, options.appearMs))

/** Yields every match. Past the twentieth, a match has only the fields that the matcher used. */
export const elementAppears = (target: Target, element: ElementMatcher): Until<NonEmptyReadonlyArray<FoundElement>> =>
  checked(target, { element }, (given) => Elements.appears(given, element))

export const elementGone = (target: Target, element: ElementMatcher, options: GoneOptions = {}): Until<Gone> =>
  checked(target, { element, ...options }, (given) => Elements.isGone(given, element, options.appearMs))

/** Holds whenever the text can be read whole. It is there to be refined, as by `Condition.decode`. */
export const text = (target: Target, element?: ElementMatcher): Until<string> =>
  checked(target, { element }, (given) => Texts.text({ ...given, element }))

export const textEquals = (target: Target, text: string, options: TextOptions = {}): Until<string> =>
  checked(target, options, (given) => Texts.equals({ ...given, ...options }, text))

export const textContains = (target: Target, text: string, options: TextOptions = {}): Until<string> =>
  checked(target, { text, ...options }, (given) => Texts.contains({ ...given, ...options }, text))

/** Differs from `from`, or else from the first complete read. */
export const textChanges = (
  target: Target,
  { from, ...options }: TextOptions & { readonly from?: string | undefined } = {},
): Until<{ readonly before: string; readonly text: string }> =>
  checked(target, options, (given) => Texts.changes({ ...given, ...options }, from))

export const textGone = (target: Target, text: string, options: TextOptions & GoneOptions = {}): Until<Gone> =>
  checked(target, { text, ...options }, (given) =>
    Texts.isGone({ ...given, element: options.element }, text, options.appearMs),
  )

/** Nothing in the window or scope has changed for `settleMs`: 300 by default, and at most 2,000. */
export const settled = (
  target: Target,
  options: { readonly settleMs?: number | undefined } = {},
): Until<{ readonly element_count: number }> =>
  checked(target, options, (given) => Settled.settled(given, quietPeriod(options.settleMs)))
