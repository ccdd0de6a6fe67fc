/** Some apps build a menu only when it opens, so that its items can be found only by opening it. */
import * as Effect from "effect/Effect"
import * as Reader from "../desktop/Reader.js"
import * as Search from "../locate/Search.js"
import * as Elements from "../match/Elements.js"
import * as Fingerprint from "../match/Fingerprint.js"
import * as Matcher from "../match/Matcher.js"
import { type Element, Role } from "../port/index.js"
import { once } from "../read/Once.js"
import type { Target } from "../request/Arguments.js"
import { define } from "../until/Define.js"
import * as Limits from "../wait/Limits.js"
import * as Verdict from "../wait/Verdict.js"
import { observe } from "../wait/Wait.js"
import * as Modals from "./Modals.js"
import * as Turn from "./Turn.js"

const buildMs = 1_500

const itemRoles: ReadonlyArray<Role.Role> = ["menu_item", "list_item"]
const openers: ReadonlyArray<Role.Role> = ["menu", "menu_item", "combo_box"]

const itemsIn = (menu: Element | undefined) =>
  Elements.flatten(menu).filter((each) => each !== menu && itemRoles.includes(each.role))

const isUnbuilt = (menu: Element) =>
  openers.includes(menu.role) && Elements.is(menu, "enabled") && itemsIn(menu).length === 0

const barMenus = (root: Element | undefined) =>
  Elements.flatten(root).flatMap(({ children, role }) => (role === "menu_bar" ? children : []))

/** Whether the matcher names a menu's role. The user sees menus open, so they are not opened for a vaguer matcher. */
const seeksMenuItem = ({ request: { role } }: Matcher.Matcher) =>
  role !== undefined && Role.meantBy(role).some((each) => each === "menu_item" || each === "menu")

/** Opening one menu would close any other, which the caller has opened for a reason. */
const hasOpenMenu = (root: Element | undefined) => {
  const bar = barMenus(root)
  return Elements.flatten(root).some(
    (each) => each.role === "menu_item" && !Elements.is(each, "in_closed_menu") && !bar.includes(each),
  )
}

/**
 * The menus that could hold the matcher's element once they are opened: the empty ones of the front window's menu bar,
 * or the scope if that is an empty menu or drop-down. The list is empty if the matcher already finds something, even
 * something unusable.
 */
export const unbuilt = (target: Target, matcher: Matcher.Matcher) =>
  once(target, (resolver, look) =>
    Effect.gen(function* () {
      const { value, windows } = yield* resolver.containers(look, "one")
      const [container] = value
      if (container === undefined) return []
      const { window } = container
      const query = { fields: [...new Set(["title" as const, ...matcher.needs.fields])], closedMenus: true }
      const tree = yield* Search.read(resolver.reader, look, container, query)
      const { root } = Elements.trusted(tree)
      const isScope = container.root !== undefined
      if (root === undefined || hasOpenMenu(root) || Matcher.search(matcher, tree, isScope).value.length > 0) return []
      const menus = [...(isScope ? [root] : []), ...(seeksMenuItem(matcher) ? barMenus(root) : [])]
        .filter(isUnbuilt)
        .map((element) => ({ window, element }))
      const modal = menus[0] && (yield* Modals.inFrontOf(resolver.reader, look, windows.all, menus[0]))
      return modal === undefined ? menus : []
    }),
  )

const show = ({ element, window }: Search.Located, isShown: boolean) =>
  Turn.send({ _tag: "ShowMenu", window, element, isShown })

export const close = (menu: Search.Located) =>
  Effect.catchAll(show(menu, false), ({ reason }) => Effect.logDebug(`Ignored an error in closing a menu: ${reason}`))

/** Opens the menu, and gives the matches in it, or undefined if it showed no items. The caller holds the turn. */
export const open = (menu: Search.Located, matcher: Matcher.Matcher) =>
  Effect.gen(function* () {
    const { element, window } = menu
    const seen = { summary: "it was read", observation: {} }
    const opened = Effect.map(Reader.open, (reader) => ({ reader }))
    const built = define(`${Fingerprint.name(element)} has items`, opened, ({ reader }) => (look) => {
      const query = { fields: Elements.allFields, closedMenus: true }
      return Effect.map(Search.read(reader, look, { window, root: element.ref }, query), (tree) => {
        const { gaps, value } = Matcher.search(matcher, tree, true)
        if (itemsIn(tree.root).length === 0) return Verdict.missed(seen, gaps)
        return Verdict.holds(
          value.map((item) => ({ window, element: item })),
          seen,
          gaps,
        )
      })
    })
    yield* show(menu, true)
    const { verdict } = yield* observe(built).pipe(Limits.sharing(buildMs, { replacesDefault: true }))
    return Verdict.isHolds(verdict) ? verdict.value : undefined
  })

/** Opens and closes each menu in turn. All are tried, since two of them may hold an item of one name. */
export const search = (menus: ReadonlyArray<Search.Located>, matcher: Matcher.Matcher) =>
  Effect.forEach(menus, (menu) =>
    open(menu, matcher).pipe(
      Effect.ensuring(close(menu)),
      Effect.catchIf(
        ({ reason }) => reason === "action_failed",
        () => Effect.succeed(undefined),
      ),
      Effect.map((items) => ({ menu, items })),
    ),
  ).pipe(Turn.take)
