/** What all browser engines have in common. */
import { type ElementGap, type Role, readLimits } from "deskwait/port"
import * as NativeRole from "../../atspi/NativeRole.js"
import { Accessible, Collection } from "../../atspi/Protocol.js"
import type { Node } from "../../node/Node.js"
import * as Roles from "../../node/Roles.js"
import type { Reader, Search, Toolkit } from "../../node/Toolkit.js"
import * as Values from "../../node/Values.js"
import * as Aria from "./Aria.js"
import * as RichText from "./RichText.js"

const unbuilt: ElementGap = {
  reason: "no_accessibility",
  detail: "the web content has no tree yet; if that lasts, start the browser with --force-renderer-accessibility",
  hides: "children",
}
const behindDialog: ElementGap = {
  reason: "obscured",
  detail: "a modal dialog hides the page behind it",
  hides: "children",
}

export const unlessReady = (isReady: boolean) => (isReady ? undefined : unbuilt)

/** What is searched for besides, since it bears on what a page can prove. */
const landmarks: ReadonlyArray<Role.Role> = ["dialog", "document"]
/** A search flattens a page, and these depend on their ancestors: an option, on whether its drop-down is open. */
const unsearchable: ReadonlyArray<Role.Role> = ["menu", "menu_item"]

/**
 * Only a web page is safe to search: the same call holds up GTK 3 for seconds on a long table, and Calc for good.
 * The rest of a window can be searched too if each object's own states say whether it is shown.
 */
export const search = (isWindowSearchable: (roles: ReadonlyArray<Role.Role>) => boolean): Search => ({
  applies: (node, { query: { roles } }, isRoot) =>
    roles !== undefined &&
    (node.isPage || (isRoot && (node.isInPage || isWindowSearchable(roles)))) &&
    !roles.some((role) => unsearchable.includes(role) || (role === "static_text" && node.toolkit.ownsText)),
  list: ({ at }, { calls, query: { roles = [] } }) =>
    calls.ask(
      at,
      Collection.withRoles(
        [...Roles.nativeNumbers([...roles, ...landmarks]), ...NativeRole.numbersOf(Aria.mayHoldMore)],
        readLimits.elements + 1,
      ),
    ),
})

const richValue = Values.reader(RichText.read)

const value: Reader = async (node, visit) => {
  if (!Values.takesValue(node)) return true
  if (!(await richValue(node, visit))) return false
  if (node.details.value && node.details.value !== "0") return true
  // Chromium answers for an object that has just died, with nothing or zero and no error.
  return (await visit.calls.ask(node.at, Accessible.states))?.has("defunct") === false
}

const identifier: Reader = async ({ at, details }, { calls }) => {
  details.identifier = (await calls.ask(at, Accessible.attributes))?.get("id") || undefined
  return true
}

const phrasing = /^(link|static|label|mark|su(b|per)script|content \w+)$/

const inline: Reader = async ({ at, details }, { calls }) => {
  details.isInline = (await calls.ask(at, Accessible.attributes))?.get("display") === "inline"
  return true
}

const isLoading = ({ count, isPage, states }: Node) => isPage && count === 0 && states.has("busy")

/** Browsers drop a page from the tree while a dialog is over it, and before they have built it. */
const audit: Toolkit["audit"] = (top, { calls, query, window }) => {
  const nodes = top.shownTree()
  for (const node of nodes) if (isLoading(node)) node.shortfalls.push(unbuilt)
  const dialogs = nodes.filter((node) => node !== top && node.role === "dialog")
  const isWholeWindow = top.parent === undefined && !query.rootOnly && query.root === undefined
  const expectsPage = isWholeWindow && window.dialog === undefined && !calls.gap && !top.gap && !top.isTorn
  const lacksPage = expectsPage && !nodes.some(({ isPage }) => isPage)
  if (dialogs.some(({ isModal }) => isModal || lacksPage)) top.shortfalls.push(behindDialog)
  else if (lacksPage) top.shortfalls.push(unbuilt)
  return undefined
}

export const rules = {
  readers: { value, identifier },
  describe: (node, visit) =>
    visit.isWhole && node.isInPage && node.role !== "static_text" && phrasing.test(node.native)
      ? inline(node, visit)
      : undefined,
  withheld: (node, { calls }) =>
    node.isInPage && Aria.mayHoldMore(node.native) ? Aria.undrawnRows(node, calls) : undefined,
  audit,
  takesOnlyKeys: true,
} satisfies Partial<Toolkit>
