import type { Errand } from "../atspi/Errand.js"
import type { Peer } from "../atspi/Peer.js"
import { Accessible, Action, Component, nullPath, Text } from "../atspi/Protocol.js"
import type { Node, Presence } from "../tree/Node.js"
import * as Aria from "./Aria.js"
import { shownIf, type Toolkit } from "./Toolkit.js"

const wakeWithinMs = 1_000

/** What is scrolled out of view is visible but not showing. So may be the options of a closed drop-down. */
const presence = ({ native, states }: Node, parent: Node): Presence => {
  if (parent.presence === "closed") return "closed"
  if (native === "menu" && parent.native === "combo box") return parent.states.has("expanded") ? "shown" : "closed"
  return shownIf(states.has("visible"))
}

const withheld: Toolkit["withheld"] = (node, errand) =>
  node.isInPage && Aria.mayHoldMore(node.native) ? Aria.undrawnRows(node, errand) : undefined

/** Until a client asks a frame for its attributes, the frame's one child is null. */
const wake = ({ at }: Node, errand: Errand) =>
  errand.until(async () => {
    const children = await errand.ask(at, Accessible.children)
    const isAwake = children?.some(({ path }) => path !== nullPath) === true
    if (!isAwake) await errand.ask(at, Accessible.attributes)
    return isAwake
  }, wakeWithinMs)

export const chromium: Toolkit = {
  presence,
  withheld,
  // The address bar's popups are nameless frames that always say they are showing.
  helper: ({ name, native }) => (native === "frame" && name === "" ? "ignored" : undefined),
  prepare: (node, errand) => (node.parent === undefined ? wake(node, errand) : undefined),
  isBrowser: true,
  // The address bar says that it is showing while its toolbar is hidden.
  isSearchable: (roles) => !roles.includes("text_field"),
  freezesUnseen: true,
}

const primed = new WeakSet<Peer>()

/**
 * Firefox fetches each kind of attribute from its pages only after a client has asked for it, and until then answers
 * with nothing. They arrive in the order asked, so the last shows that all have.
 */
const prime = async ({ at }: Node, errand: Errand) => {
  const kinds = [Text.length, Accessible.name, Accessible.relations, Component.onScreen, Action.count]
  await Promise.all(kinds.map((method) => errand.ask<unknown>(at, method)))
  const isReady = await errand.until(
    async () => !!(await errand.ask(at, Accessible.attributes))?.has("tag"),
    wakeWithinMs,
  )
  if (isReady) primed.add(errand.peer)
  return isReady
}

const named = /button|menu|check box|combo box|page tab|image|table$|list$/

export const firefox: Toolkit = {
  presence: (node, parent) => {
    // A background tab's page is visible too. In a minimized window nothing is showing, so the two can't be told apart.
    const holdsPage = !node.isInPage && node.native === "scroll pane"
    return holdsPage && parent.states.has("showing") && !node.states.has("showing") ? "hidden" : presence(node, parent)
  },
  prepare: (node, errand) => (node.isPage && !primed.has(errand.peer) ? prime(node, errand) : undefined),
  // alert() and its kin are a plain panel in a frame beside the page's.
  isDialog: ({ isInPage, native, parent }) =>
    native === "panel" && !isInPage && parent?.native === "internal frame" && parent.states.has("focusable"),
  // A <label> is named after all that is in it, the value of its field included.
  ownName: (name, { isInPage, native }) => (isInPage && native === "label" ? "" : name),
  // An option says that it has been pressed, and nothing happens.
  choosing: "by selection",
  withheld,
  ownsText: ({ isInPage, isPage, native }) => (isInPage || isPage || native === "label") && !named.test(native),
  isBrowser: true,
}
