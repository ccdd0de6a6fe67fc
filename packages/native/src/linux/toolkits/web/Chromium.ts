import type { CallBatch } from "../../atspi/CallBatch.js"
import { Accessible, nullPath } from "../../atspi/Protocol.js"
import type { Node } from "../../node/Node.js"
import type { Toolkit } from "../../node/Toolkit.js"
import * as AriaRoles from "./AriaRoles.js"
import * as Collapsed from "./Collapsed.js"
import * as Lines from "./Lines.js"
import * as LongScripts from "./LongScripts.js"
import * as Page from "./Page.js"
import * as Scale from "./Scale.js"
import * as ShownText from "./ShownText.js"

const wakeWithinMs = 1_000

/** Until a client asks a frame for its attributes, the frame's one child is null. */
const wake = ({ at }: Node, calls: CallBatch) =>
  calls.until(async () => {
    const children = await calls.ask(at, Accessible.children)
    const isAwake = children?.some(({ path }) => path !== nullPath) === true
    if (!isAwake) await calls.ask(at, Accessible.attributes)
    return isAwake
  }, wakeWithinMs)

const shared = Page.rules({
  disguises: AriaRoles.inEveryEngine,
  inexpressible: ["column", "scroll_area", "scroll_bar", "canvas"],
  // A container with no size takes the box of its content, and counts as showing.
  collapsed: Collapsed.make({ isShowing: true, matchesBox: () => true }),
  // The address bar says that it is showing even while its toolbar is hidden, so a search for text fields would find it
  // wrongly.
  isWindowSearchable: (roles) => !roles.includes("text_field"),
  freezesFrames: true,
  dropsEmptyElements: true,
  arrangeText: Lines.arrangeAll,
})

export const chromium: Toolkit = {
  ...shared,
  hasEmptyLayers: true,
  scaleOf: Scale.of,
  describe: (node, visit) => {
    if (node.isPage && visit.isWhole && !node.isInPage) node.details.isBusy = LongScripts.isAnyStuck(visit.calls.peer)
    return node.isInPage && Page.holdsOwnText(node.native) ? ShownText.read(node, visit, true) : undefined
  },
  // The address bar's popups are nameless frames that always say they are showing.
  helper: ({ name, native }) => (native === "frame" && name === "" ? "ignored" : undefined),
  // A frame with no child at all is not woken. It belongs to an open drop-down, whose options are in the page.
  prepare: (node, calls) =>
    node.parent === undefined && node.count > 0 ? wake(node, calls).then(Page.unlessReady) : undefined,
  input: async () => (await import("./input/index.js")).chromium,
  freezesWhen: "unseen",
}
