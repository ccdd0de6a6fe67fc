/** The rules that all browser engines share. */
import { type Role, readLimits } from "deskwait/port"
import type { CallBatch } from "../../atspi/CallBatch.js"
import * as NativeRole from "../../atspi/NativeRole.js"
import { Collection } from "../../atspi/Protocol.js"
import type { Node, Presence } from "../../node/Node.js"
import * as Roles from "../../node/Roles.js"
import { type Reader, type Search, shownIf, type Toolkit, type Visit } from "../../node/Toolkit.js"
import * as Aria from "./Aria.js"
import * as AriaRoles from "./AriaRoles.js"
import * as Audit from "./Audit.js"
import type { Engine } from "./Engine.js"
import * as Fields from "./Fields.js"
import * as Lookups from "./Lookups.js"
import * as Subframes from "./Subframes.js"

export const unlessReady = (isReady: boolean) => (isReady ? undefined : Audit.unbuilt)

/**
 * The roles that are never searched for. A search gives no ancestors, and whether an item of the browser's own menus is
 * shown depends on them.
 */
const unsearchable: ReadonlyArray<Role.Role> = ["menu", "menu_item"]

/** The native roles that every search also asks for, because they tell which dialog or document a result lies in. */
const locates = (native: string) => /^(dialog|alert|document \w+)$/.test(native)
/** The native roles that can have gaps, which a search also asks for when it has to prove an absence. */
const mayHide = (native: string) =>
  /^(menu|internal frame|canvas|embedded|article)$/.test(native) || Aria.mayHoldMore(native)

/** The controls that Chromium gives text of their own, and no child for it. */
export const holdsOwnText = (native: string) => /^(push|toggle) button$/.test(native)

/**
 * Only a web page is safe to search: the same call holds up GTK 3 for seconds on a long table, and Calc for good.
 * The rest of a window can be searched too if each object's own states say whether it is shown.
 */
const search = ({ disguises, isWindowSearchable }: Engine): Search => ({
  applies: (node, { query: { roles } }, isRoot) =>
    roles !== undefined &&
    isWindowSearchable !== undefined &&
    (node.isPage || (isRoot && (node.isInPage || isWindowSearchable(roles)))) &&
    !roles.some((role) => unsearchable.includes(role) || (role === "static_text" && node.toolkit.ownsText)),
  list: ({ at }, { calls, query: { mayMiss, roles = [] } }) => {
    const disguised = AriaRoles.nativesFor(disguises, roles)
    const isAlsoWanted = (native: string) =>
      disguised.includes(native) ||
      locates(native) ||
      (!mayMiss && mayHide(native)) ||
      (roles.includes("static_text") && holdsOwnText(native))
    const natives = [...Roles.nativeNumbers(roles), ...NativeRole.numbersOf(isAlsoWanted)]
    return calls.ask(at, Collection.withRoles(natives, readLimits.elements + 1))
  },
})

/** For a menu or an item that a search found: whether it belongs to a drop-down, and that is closed. */
const isInClosedDropDown = async ({ at }: Node, calls: CallBatch) => {
  let depth = 0
  for await (const above of Lookups.ancestors(calls, at)) {
    if ((await Lookups.native(calls, above)) === "combo box")
      return !(await Lookups.states(calls, above))?.has("expanded")
    // An option lies in a menu, perhaps by way of a group.
    if (++depth === 3) break
  }
  return false
}

const isHiddenPage = async ({ at }: Node, parent: Node, calls: CallBatch, { freezesFrames }: Engine) => {
  // A page that was left is kept for the Back button, and can still be reached from one of its elements.
  const isTraced = parent.listed === undefined
  if (isTraced && !(await Lookups.isListed(calls, at, parent.at))) return true
  return freezesFrames === true && Subframes.isFrozen(calls, at)
}

/** What is scrolled out of view is visible but not showing. So may be the options of a closed drop-down. */
const presence =
  (engine: Engine) =>
  (node: Node, parent: Node, { calls }: Visit): Presence | Promise<Presence> => {
    const { native, states } = node
    const own = shownIf(states.has("visible"))
    const unless = (isHidden: Promise<boolean> | undefined) => isHidden?.then((hides) => shownIf(!hides)) ?? own
    if (parent.presence === "closed") return "closed"
    if (parent.isSearched && (native === "menu" || native === "menu item")) {
      return isInClosedDropDown(node, calls).then((isClosed) => (isClosed ? "closed" : own))
    }
    if (native === "menu" && parent.native === "combo box") return parent.states.has("expanded") ? "shown" : "closed"
    if (own === "hidden") return own
    // A search's results are checked later, by the audit, once it knows which document each is in.
    if (parent.isSearched) return own
    if (node.isPage) return unless(isHiddenPage(node, parent, calls, engine))
    return unless(node.isInPage ? engine.collapsed?.test(node, parent, calls) : undefined)
  }

const identifier: Reader = async ({ at, details }, { calls }) => {
  details.identifier = (await Lookups.attributes(calls, at)).get("id") || undefined
  return true
}

export const rules = (engine: Engine) =>
  ({
    presence: presence(engine),
    role: AriaRoles.refine(engine.disguises),
    readers: { value: Fields.reader(Fields.text), identifier },
    search: search(engine),
    withheld: (node, { calls }) => {
      if (!node.isInPage) return undefined
      if (node.native === "internal frame") return Subframes.gapOf(node, calls, engine.freezesFrames === true)
      return Aria.mayHoldMore(node.native) ? Aria.undrawnRows(node, calls) : undefined
    },
    audit: Audit.run(engine),
    input: async () => (await import("./input/index.js")).page,
  }) satisfies Toolkit
