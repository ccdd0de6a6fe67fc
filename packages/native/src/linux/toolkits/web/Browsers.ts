import type { CallBatch } from "../../atspi/CallBatch.js"
import * as NativeRole from "../../atspi/NativeRole.js"
import { Accessible, nullPath, type Reference } from "../../atspi/Protocol.js"
import type { Node, Presence } from "../../node/Node.js"
import { shownIf, type Toolkit } from "../../node/Toolkit.js"
import { prime } from "./FirefoxCache.js"
import * as Page from "./Page.js"

const wakeWithinMs = 1_000

/** What is scrolled out of view is visible but not showing. So may be the options of a closed drop-down. */
const presence = ({ native, states }: Node, parent: Node): Presence => {
  if (parent.presence === "closed") return "closed"
  if (native === "menu" && parent.native === "combo box") return parent.states.has("expanded") ? "shown" : "closed"
  return shownIf(states.has("visible"))
}

/** Until a client asks a frame for its attributes, the frame's one child is null. */
const wake = ({ at }: Node, calls: CallBatch) =>
  calls.until(async () => {
    const children = await calls.ask(at, Accessible.children)
    const isAwake = children?.some(({ path }) => path !== nullPath) === true
    if (!isAwake) await calls.ask(at, Accessible.attributes)
    return isAwake
  }, wakeWithinMs)

export const chromium: Toolkit = {
  ...Page.rules,
  presence,
  // The address bar's popups are nameless frames that always say they are showing.
  helper: ({ name, native }) => (native === "frame" && name === "" ? "ignored" : undefined),
  prepare: (node, calls) => (node.parent === undefined ? wake(node, calls).then(Page.unlessReady) : undefined),
  // The address bar says that it is showing while its toolbar is hidden.
  search: Page.search((roles) => !roles.includes("text_field")),
  // Its own dialogs drop a click that comes within half a second of their opening.
  dialogGuardMs: 600,
  freezesUnseen: true,
}

const deepestDialog = 16

/** Firefox 140 drops the page behind a modal <dialog> without marking the dialog, which is then all that there is. */
const isAloneOnPage = async (at: Reference, calls: CallBatch, depth = 0): Promise<boolean> => {
  const parent = await calls.ask(at, Accessible.parent)
  if (!parent?.owner || depth === deepestDialog) return false
  const [count, role] = await Promise.all([
    calls.ask(parent, Accessible.childCount),
    calls.ask(parent, Accessible.role),
  ])
  return count === 1 && (NativeRole.nameOf(role ?? 0) === "document web" || isAloneOnPage(parent, calls, depth + 1))
}

const named = /button|menu|check box|combo box|page tab|image|table$|list$/

export const firefox: Toolkit = {
  ...Page.rules,
  search: Page.search(() => false),
  // It pads each astral character, to make its offsets agree with ATK's.
  cleanText: (text) => text.replace(/(?<=[\u{10000}-\u{10ffff}])\ufeff/gu, ""),
  presence: (node, parent) => {
    // A background tab's page is visible too. In a minimized window nothing is showing, so the two can't be told apart.
    const holdsPage = !node.isInPage && node.native === "scroll pane"
    return holdsPage && parent.states.has("showing") && !node.states.has("showing") ? "hidden" : presence(node, parent)
  },
  prepare: (node, calls) => prime(node, calls)?.then(Page.unlessReady),
  // alert() and its kin are a plain panel in a frame beside the page's.
  role: ({ isInPage, native, parent }) =>
    native === "panel" && !isInPage && parent?.native === "internal frame" && parent.states.has("focusable")
      ? "dialog"
      : undefined,
  isModal: async ({ at, isInPage }, calls) => isInPage && isAloneOnPage(at, calls),
  // A <label> is named after all that is in it, the value of its field included.
  ownName: (name, { isInPage, native }) => (isInPage && native === "label" ? "" : name),
  // An option says that it has been pressed, and nothing happens.
  choosing: "by selection",
  ownsText: ({ isInPage, isPage, native }) => (isInPage || isPage || native === "label") && !named.test(native),
}
