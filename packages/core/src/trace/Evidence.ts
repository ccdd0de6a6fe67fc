/** What an app showed when a step ended, for a trace or a screenshot. */
import * as Effect from "effect/Effect"
import * as ToResult from "../locate/ToResult.js"
import * as Views from "../locate/Views.js"
import * as Elements from "../match/Elements.js"
import * as Screenshot from "../pixels/Screenshot.js"
import type { Desktop, Gap, WindowFacts } from "../port/index.js"
import * as Listing from "../read/Listing.js"
import { caveats, once } from "../read/Once.js"
import { namesApp, namesWindow, type Target } from "../request/Arguments.js"
import type * as Results from "../request/Results.js"
import * as Limits from "../wait/Limits.js"
import * as Moment from "../wait/Moment.js"

export interface OfWindow {
  readonly window: Results.Window
  readonly elements: ReadonlyArray<Results.ListedElement>
  /** The elements as `get_app_state` gives them. */
  readonly state: string
  readonly gaps: ReadonlyArray<Gap>
  readonly picture: Screenshot.Screenshot
  /** All the text of the window, uncut. Undefined if the picture may show text that is not in here. */
  readonly allText: string | undefined
}

export interface Evidence {
  /** The step's window, and then the dialog in front of it, if there is one. */
  readonly windows: ReadonlyArray<OfWindow>
  /** Why there is no window. */
  readonly note?: string | undefined
}

export interface Wanted {
  readonly target: Target
  /** The window that the step looked in, if that is known. */
  readonly lookedIn: Results.WindowTarget | undefined
  /** Whether `allText` is needed. The window is then read on both sides of its picture, since it may be changing. */
  readonly accountsForPicture: boolean
  readonly withinMs: number
}

const viewOf = (window: WindowFacts, withinMs: number) =>
  once(
    ToResult.target(window),
    (resolver, look) => Effect.flatMap(resolver.containers(look, "one"), (found) => Views.read(resolver, look, found)),
    withinMs,
  )

/**
 * All the text in a view, or undefined if the window may show more. That includes any window with a password field,
 * whose value is never read, and which can often be switched to show it.
 */
const textsOf = ({ gaps, root, window }: Views.View) => {
  const elements = Elements.flatten(root)
  if (root === undefined || gaps.length > 0 || elements.some(({ role }) => role === "password_field")) return undefined
  return [window?.title, ...elements.flatMap(({ description, title, value }) => [title, value, description])].join("\n")
}

const ofWindow = (window: WindowFacts, { accountsForPicture, withinMs }: Wanted) =>
  Effect.gen(function* () {
    const read = viewOf(window, withinMs / 3)
    const before = accountsForPicture ? textsOf(yield* read) : undefined
    const picture = yield* Screenshot.ofWindow(window)
    const view = yield* read
    const after = before === undefined || picture.note !== undefined ? undefined : textsOf(view)
    const all = view.root === undefined ? [] : Listing.rows(view.root, "compact")
    const worth = all.filter(({ isWorthListing }) => isWorthListing)
    const { gaps: cut, value: rows } = Listing.capped(worth, "elements", false)
    return {
      window: ToResult.window(view.window ?? window),
      elements: rows.map(({ depth, element, id }) => ({ id, depth, ...ToResult.element(window, element) })),
      state: rows.map(Listing.line).join("\n"),
      gaps: caveats([...view.gaps, ...cut]).gaps,
      picture,
      allText: after && `${before}\n${after}`,
    } satisfies OfWindow
  })

const none = (why: string): Evidence => ({ windows: [], note: `No window is shown: ${why.replace(/\.$/, "")}.` })

/** It never fails, and ends in time whatever the app does. */
export const take = (wanted: Wanted): Effect.Effect<Evidence, never, Desktop> =>
  Effect.gen(function* () {
    const { lookedIn, target } = wanted
    if (lookedIn === undefined && !namesApp(target) && !namesWindow(target)) return none("the step names no app")
    const { all, chosen, why } = yield* Screenshot.windowOf(target, lookedIn)
    if (chosen === undefined) return none(why)
    // A dialog that nobody expected is the commonest reason why a step fails.
    const dialog = all.find((each) => each.dialog && each.isOnScreen && each.pid === chosen.pid)
    const windows = dialog === undefined || chosen.dialog ? [chosen] : [chosen, dialog]
    return { windows: yield* Effect.forEach(windows, (each) => ofWindow(each, wanted), { concurrency: "unbounded" }) }
  }).pipe(
    Effect.catchAll(({ message }) => Effect.succeed(none(message))),
    (taking) =>
      Effect.flatMap(Moment.millis, (now) =>
        Limits.cutOffAt(now + wanted.withinMs, Effect.succeed(none("it could not be read in time")))(taking),
      ),
  )
