/** Reads a window's tree from the helper, audits it, and converts it into elements. */
import type { DesktopError, Element, Gap, Tree, TreeQuery, WindowFacts } from "deskwait/port"
import * as Effect from "effect/Effect"
import * as Attributes from "./Attributes.js"
import { type Branch, nest } from "./Branch.js"
import * as Elements from "./Elements.js"
import * as Gaps from "./Gaps.js"
import type { Helper } from "./Helper.js"
import * as Protocol from "./Protocol.js"
import * as Roles from "./Roles.js"
import * as Shortfalls from "./Shortfalls.js"

/** Browsers stop updating a page that nobody can see. */
const stale: Gap = { reason: "obscured", detail: "the window is not on screen, so its web content may be out of date" }

export const assemble = async (window: WindowFacts, query: TreeQuery, reply: Protocol.Tree): Promise<Tree> => {
  const { hasLazyWeb, nodes, popups } = reply
  const top = nest(nodes, window.dialog === undefined ? "window" : "dialog")
  if (!query.rootOnly) {
    if (query.root === undefined) Shortfalls.ofWindow(top, query, hasLazyWeb && window.dialog === undefined)
    await Shortfalls.ofParts(top)
  }
  top.shortfalls.push(...Roles.gapsOfNameless(query.roles ?? []))

  const context = { query, window, defaults: new Set(nodes.map(({ values }) => values.AXDefaultButton)) }
  const convert = (branch: Branch, more: ReadonlyArray<Element> = []): Element =>
    Elements.make(branch, [...branch.shownChildren.map((child) => convert(child)), ...more], context)
  const isStale = !window.isOnScreen && nodes.some(({ isInWeb }) => isInWeb)
  return { root: convert(top, Shortfalls.uncoveredPopups(top, popups, query)), gaps: isStale ? [stale] : [], isStale }
}

const unreached = ({ id, isOnScreen }: WindowFacts): Gap =>
  isOnScreen
    ? { reason: "no_accessibility", detail: `Accessibility can't reach window ${id}` }
    : {
        reason: "obscured",
        detail: `window ${id} is on another Space or in a background tab, and can be read once it has been in view`,
      }

/** `listed` has the ids of all the windows of the app, so that the helper does not take one of them for a popup. */
export const read = (
  helper: Helper,
  window: WindowFacts,
  query: TreeQuery,
  listed?: ReadonlyArray<number>,
): Effect.Effect<Tree, DesktopError> =>
  helper.read(Protocol.tree({ pid: window.pid, query: Attributes.query(window, query, listed) }), query.withinMs).pipe(
    Effect.flatMap((tree) => Effect.promise(() => assemble(window, query, tree))),
    Effect.catchTag("Fault", (fault) => {
      const what = query.root === undefined ? `window ${window.id}` : "the element"
      const isUnreached = fault.reason === "unreachable" && query.root === undefined
      const gap = isUnreached ? unreached(window) : Gaps.ofFault(fault, `the app (pid ${window.pid})`, what)
      return Effect.succeed({ root: undefined, gaps: [gap] })
    }),
  )
