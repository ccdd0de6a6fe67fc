/** Finds where a page begins inside an app that is no browser. */
import type { Basics, Node } from "../../node/Node.js"
import type { Toolkit } from "../../node/Toolkit.js"
import * as Unpublished from "../../node/Unpublished.js"
import * as AriaRoles from "./AriaRoles.js"
import * as Page from "./Page.js"
import * as RepeatedText from "./RepeatedText.js"
import { webKit } from "./WebKit.js"
import * as WebProcesses from "./WebProcesses.js"

const mayBeOutOfView = Unpublished.gap(
  "no_accessibility",
  "some elements of the page are not marked as visible, which in this engine may only mean scrolled out of view",
)

const shared = Page.rules({
  disguises: AriaRoles.inEveryEngine,
  inexpressible: ["column", "scroll_area", "scroll_bar", "canvas"],
  arrangeText: (nodes) => void nodes.forEach(RepeatedText.rewrite),
})

/** An engine that has no rules of its own here. It is never searched, and nothing in it is passed over on a guess. */
const untriedEngine: Toolkit = {
  ...shared,
  presence: (node, parent, visit) => {
    const { at, isPage, native, states } = node
    const { peer } = visit.calls
    if (isPage && at.owner !== peer.name) WebProcesses.of(peer).meet(at.owner)
    const isInDoubt = !isPage && !states.has("visible") && native !== "menu" && parent.presence === "shown"
    if (isInDoubt && !parent.shortfalls.includes(mayBeOutOfView)) parent.shortfalls.push(mayBeOutOfView)
    return shared.presence(node, parent, visit)
  },
  // Text may be an element's own, or its children's, or both.
  ownsText: ({ count, native }) =>
    (count > 0 || !/^(static|label|text)$/.test(native)) && !/button|combo box|image/.test(native),
  // This engine is not known to announce its changes, so it is polled.
  isSilent: true,
}

/** The engine whose page begins at this object. */
export const engineAt = ({ at, native }: Basics, { toolkit }: Node): Toolkit | undefined => {
  // Only the rules for pages have a search, so a parent that has one already belongs to an engine.
  if (toolkit.search !== undefined) return undefined
  if (at.path.startsWith("/org/a11y/webkit/")) return webKit
  return native === "document web" ? untriedEngine : undefined
}
