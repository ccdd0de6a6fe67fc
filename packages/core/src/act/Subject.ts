/**
 * The subject is the element or window that an action is done to. It is found first, and is checked again once the
 * action has its turn.
 */
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import type * as Search from "../locate/Search.js"
import * as Elements from "../match/Elements.js"
import * as Fingerprint from "../match/Fingerprint.js"
import * as Matcher from "../match/Matcher.js"
import { type Actions, Desktop, DesktopError, type WindowFacts } from "../port/index.js"
import type { ElementSelector, Target } from "../request/Arguments.js"
import * as Limits from "../wait/Limits.js"
import * as Moment from "../wait/Moment.js"
import * as Locate from "./Locate.js"
import * as Menus from "./Menus.js"
import * as Recheck from "./Recheck.js"
import * as Refusal from "./Refusal.js"
import * as Turn from "./Turn.js"

export type Acting<A> = Effect.Effect<A, DesktopError, Desktop | Actions>

export interface Rechecks {
  /** Fails if the subject is no longer what was asked for. */
  readonly recheck: Effect.Effect<unknown, DesktopError>
}

export type Reached = Search.Located & Rechecks

export interface Subject<Found> {
  readonly found: Found
  /** Takes the turn, reads the subject again, and acts on it if it is still the same. */
  readonly reach: <A>(act: (at: Found & Rechecks) => Acting<A>) => Acting<A>
}

const checkAndAct = <Found, A>(
  again: Effect.Effect<Found, DesktopError, Desktop>,
  act: (at: Found & Rechecks) => Acting<A>,
) =>
  Effect.flatMap(Desktop, (desktop) =>
    Effect.flatMap(again, (now) => act({ ...now, recheck: Effect.provideService(again, Desktop, desktop) })),
  )

const ofChecked = ({ again, found }: Recheck.Checked): Subject<Search.Located> => ({
  found,
  reach: (act) => Turn.take(checkAndAct(again, act)),
})

export const known = (element: Recheck.Known, needs: Locate.Needs) =>
  Effect.map(Recheck.known(element, needs), ofChecked)

export const window = (target: Target, unnamed: "front" | "only", timeout: number | undefined) =>
  Effect.map(
    Locate.orRefuse(Locate.soleWindow(target, unnamed), timeout),
    (found): Subject<{ readonly window: WindowFacts }> => {
      const again = Effect.map(Recheck.window(found), (now) => ({ window: now }))
      return { found: { window: found }, reach: (act) => Turn.take(checkAndAct(again, act)) }
    },
  )

const isEnabled = ({ element }: Search.Located) => Elements.is(element, "enabled")

/**
 * An item that exists only while its menu is open. Acting on it opens the menu and finds the item again, and a failure
 * closes the menu.
 */
const inMenu = (
  menu: Search.Located,
  found: Search.Located,
  matcher: Matcher.Matcher,
  needs: Locate.Needs,
): Subject<Search.Located> => ({
  found,
  reach: (act) =>
    Effect.gen(function* () {
      const [item, ...rivals] = ((yield* Menus.open(menu, matcher)) ?? []).filter(isEnabled)
      if (item === undefined || rivals.length > 0)
        return yield* Refusal.refused(`The ${Fingerprint.name(menu.element)} had other items when it was opened again.`)
      return yield* checkAndAct((yield* Recheck.matched(item, matcher, needs)).again, act)
    }).pipe(
      Effect.onError(() => Menus.close(menu)),
      Turn.take,
    ),
})

/**
 * Opens the unbuilt menus to look for the item. Gives the item, or else a sentence that says which menus were tried.
 */
const searchMenus = (target: Target, matcher: Matcher.Matcher, needs: Locate.Needs) =>
  Effect.gen(function* () {
    const menus = yield* Menus.unbuilt(target, matcher)
    const searched = menus.length === 0 ? [] : yield* Menus.search(menus, matcher)
    const matches = searched.flatMap(({ items = [], menu }) => items.map((item) => ({ item, menu })))
    const names = (list: ReadonlyArray<{ readonly menu: Search.Located }>) =>
      list.map(({ menu }) => Fingerprint.name(menu.element)).join(", ")
    const usable = matches.filter(({ item }) => isEnabled(item))
    const [first] = usable
    if (usable.length > 1)
      return yield* Refusal.refused(`${usable.length} match, in ${names(usable)}. Give the menu as the scope.`)
    if (first !== undefined) return Either.right(inMenu(first.menu, first.item, matcher, needs))
    if (matches.length > 0)
      return yield* Refusal.refused(`The ${matcher.description} in ${names(matches)} is disabled.`)

    const shut = searched.filter(({ items }) => items === undefined)
    const opened = searched.filter(({ items }) => items !== undefined)
    return Either.left(
      [
        opened.length > 0 ? ` Nor was it in ${names(opened)}, each of which was opened to see.` : "",
        shut.length > 0 ? ` It may be in ${names(shut)}, whose items could not be brought up.` : "",
      ].join(""),
    )
  })

/** An item gets this long to appear by itself, as a context menu's will, before any menu is opened to look for it. */
const beforeMenusMs = 1_000

export const matching = (target: Target, element: ElementSelector, needs: Locate.Needs, timeout: number | undefined) =>
  Effect.gen(function* () {
    const matcher = Matcher.compile(element)
    const within = (ms: number | undefined, spentMs?: number) =>
      Locate.orRefuse(Locate.soleElement(target, matcher, needs), ms, spentMs).pipe(
        Effect.flatMap((found) => Recheck.matched(found, matcher, needs)),
        Effect.map(ofChecked),
      )
    if (!needs.mayBeInMenu || !Matcher.mayBeInMenu(matcher)) return yield* within(timeout)

    const began = yield* Moment.millis
    const deadline = yield* Limits.deadlineFor(began, timeout)
    const soon = yield* Effect.either(within(Math.min(beforeMenusMs, Math.round(deadline - began))))
    if (Either.isRight(soon) || soon.left.reason !== "action_failed") return yield* soon
    const inMenus = yield* searchMenus(target, matcher, needs)
    if (Either.isRight(inMenus)) return inMenus.right
    const now = yield* Moment.millis
    return yield* within(Math.max(0, Math.round(deadline - now)), now - began).pipe(
      Effect.mapError(({ message, reason }) => new DesktopError({ reason, message: message + inMenus.left })),
    )
  })
