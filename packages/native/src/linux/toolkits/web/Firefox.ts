import type { CallBatch } from "../../atspi/CallBatch.js"
import type { Reference } from "../../atspi/Protocol.js"
import type { Node } from "../../node/Node.js"
import type { Toolkit } from "../../node/Toolkit.js"
import * as AriaRoles from "./AriaRoles.js"
import * as Collapsed from "./Collapsed.js"
import { prime } from "./FirefoxCache.js"
import * as Lines from "./Lines.js"
import * as Lookups from "./Lookups.js"
import * as Page from "./Page.js"
import * as ShownText from "./ShownText.js"

/**
 * Whether an element is all that its page holds. That is the only sign of a modal <dialog> in Firefox 140, which drops
 * the rest of the page and does not mark the dialog as modal.
 */
const isAloneOnPage = async (at: Reference, calls: CallBatch) => {
  const line = await Lookups.ancestorsInPage(calls, at)
  const counts = await Promise.all(line.map((each) => Lookups.count(calls, each)))
  return line.length > 0 && counts.every((count) => count === 1)
}

/**
 * The page of a background tab has the state "visible" too, but lacks "showing". In a minimized window nothing is
 * showing, so there the page in front is known by being the only focusable one.
 */
const isBackgroundTab = ({ isInPage, native, states }: Node, parent: Node) => {
  if (isInPage || states.has("showing")) return false
  if (native === "scroll pane") return parent.states.has("showing")
  return native === "internal frame" && parent.native === "scroll pane" && !states.has("focusable")
}

/** alert() and its kin are a plain panel in a frame beside the page's. */
const isPrompt = ({ isInPage, native, parent }: Node) =>
  native === "panel" && !isInPage && parent?.native === "internal frame" && parent.states.has("focusable")

/** The native roles whose text is usually their name, so that it need not be read again as text of their own. */
const named = /button|menu|check box|combo box|page tab|image|table$|list$/
const controls = /button|menu item|check box|page tab$/

const shared = Page.rules({
  disguises: {
    ...AriaRoles.inEveryEngine,
    section: ["status"],
    animation: ["status"],
    menu: ["menu_item"],
    panel: ["text_field"],
    paragraph: ["group"],
    unknown: ["group"],
  },
  inexpressible: ["column", "scroll_area", "scroll_bar"],
  collapsed: Collapsed.make({ isShowing: false, matchesBox: (box) => box === undefined }),
  isWindowSearchable: () => false,
  arrangeText: Lines.arrangeAll,
})

export const firefox: Toolkit = {
  ...shared,
  hasEmptyLayers: true,
  // While it is not drawn, Firefox updates its tree only after 1 s, 2 s, 4 s and so on.
  freezesWhen: "undrawn",
  // Firefox puts U+FEFF after each character above U+FFFF, to make its offsets agree with ATK's.
  cleanText: (text) => text.replace(/(?<=[\u{10000}-\u{10ffff}])\ufeff/gu, ""),
  presence: (node, parent, visit) => (isBackgroundTab(node, parent) ? "hidden" : shared.presence(node, parent, visit)),
  prepare: (node, calls) => prime(node, calls)?.then(Page.unlessReady),
  role: (node, visit) => (isPrompt(node) ? "dialog" : shared.role(node, visit)),
  describe: (node, visit) =>
    node.isInPage && controls.test(node.native) ? ShownText.read(node, visit, false) : undefined,
  isModal: async ({ at, isInPage }, calls) => isInPage && isAloneOnPage(at, calls),
  // A <label> is named after all that is in it, the value of its field included.
  hitTestsIgnoreScale: true,
  ownName: (name, { isInPage, native }) => (isInPage && native === "label" ? "" : name),
  input: async () => (await import("./input/index.js")).firefox,
  // A new page takes no input for 100 ms and three frames more, so that it can't catch a click meant for the last one.
  dropsEarlyInputMs: 250,
  ownsText: ({ isInPage, isPage, native }) => (isInPage || isPage || native === "label") && !named.test(native),
}
