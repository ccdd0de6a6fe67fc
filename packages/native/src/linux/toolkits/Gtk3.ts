/** GTK 3, and whatever else speaks through ATK's bridge, such as LibreOffice. */
import type { CallBatch } from "../atspi/CallBatch.js"
import { Component } from "../atspi/Protocol.js"
import type { Node, Presence } from "../node/Node.js"
import { shownIf, type Toolkit } from "../node/Toolkit.js"
import * as Office from "./Office.js"

/** Being scrolled out of view looks the same as being on an inactive tab, folded away or not yet revealed. */
const outOfView = (node: Node, parent: Node, calls: CallBatch): Presence | Promise<Presence> => {
  if (parent.native === "page tab") return shownIf(parent.states.has("selected"))
  if (parent.states.has("expandable") && parent.native === "toggle button")
    return shownIf(parent.states.has("expanded"))
  if (node.native === "page tab" || parent.isManaged) return "shown"
  if (node.native === "scroll bar" || !node.isBelow("scroll pane")) return "hidden"
  if (parent.native !== "panel" || parent.count !== 1) return "shown"
  // A closed revealer is a panel one pixel thick.
  return calls.ask(parent.at, Component.inWindow).then((box) => shownIf(!box || Math.min(box.width, box.height) > 1))
}

export const gtk3: Toolkit = {
  presence: (node, parent, { calls }) => {
    const { native, states } = node
    // Calc's formula bar calls itself defunct, and nothing else, for as long as it lives.
    if (states.has("defunct")) return parent.presence
    // The socket that a web view plugs into has no states at all, which does not say that it is hidden.
    if (states.isEmpty) return parent.native === "page tab" ? outOfView(node, parent, calls) : parent.presence
    if (states.has("showing") && states.has("visible")) return parent.presence
    // A drop-down's closed menu is not even visible; the items of any closed menu are.
    if (native === "menu" && parent.native === "combo box") return "closed"
    if (!states.has("visible")) return "hidden"
    return parent.native === "menu" || parent.presence === "closed" ? "closed" : outOfView(node, parent, calls)
  },
  // 229 of Mousepad's 276 elements are in closed menus.
  isClosedMenu: ({ native, parent, states }) =>
    native === "menu" && parent?.native === "menu bar" && !states.has("selected"),
  inView: Office.cellsInView,
  withheld: (node, { calls }) =>
    node.native === "document text" && node.isManaged ? Office.paragraphsOutOfView(node, calls) : undefined,
  // Context menus and tooltips are top-level objects with this role.
  helper: ({ native }) => (native === "window" || native === "tool tip" ? "popup" : undefined),
  // Writer's paragraphs have text, but no name.
  ownsText: ({ native }) => native === "paragraph" || native === "heading",
  keepsPaths: true,
  labelsHaveText: true,
  namesChoice: true,
}
