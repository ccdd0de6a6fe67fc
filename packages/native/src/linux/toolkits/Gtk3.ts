/** GTK 3, and whatever else speaks through ATK's bridge, such as LibreOffice. */
import type { CallBatch } from "../atspi/CallBatch.js"
import { Accessible, Action, Component, isReal, Selection } from "../atspi/Protocol.js"
import * as Boxes from "../node/Boxes.js"
import { keep } from "../node/Keep.js"
import type { Node, Presence } from "../node/Node.js"
import * as Titles from "../node/Titles.js"
import { type Reader, type Roles, seeks, shownIf, type Toolkit } from "../node/Toolkit.js"
import * as Values from "../node/Values.js"
import * as Captions from "./Captions.js"
import * as Office from "./Office.js"

/**
 * Decides the presence of a node that is visible but not showing. GTK 3 gives those states to what is scrolled out of
 * view, which counts as shown, and also to what is on an inactive tab, folded away or not yet revealed.
 */
const outOfView = (node: Node, parent: Node, calls: CallBatch): Presence | Promise<Presence> => {
  if (parent.native === "page tab") return shownIf(parent.states.has("selected"))
  if (parent.states.has("expandable") && parent.native === "toggle button")
    return shownIf(parent.states.has("expanded"))
  if (node.native === "page tab" || parent.isManaged) return "shown"
  if (node.native === "scroll bar" || !(node.isBelow("scroll pane") || node.isBelow("viewport"))) return "hidden"
  if (parent.native !== "panel" || parent.count !== 1) return "shown"
  // A closed revealer is a panel one pixel thick.
  return calls.ask(parent.at, Component.inWindow).then((box) => shownIf(!box || Math.min(box.width, box.height) > 1))
}

/** An item of an icon view has its label as its text, and no name. */
const isIconItem = ({ native, parent }: Node) => native === "icon" && parent?.native === "layered pane"

const role: Toolkit["role"] = (node, visit) => {
  if (isIconItem(node)) return "list_item"
  if (node.native !== "toggle button" || !seeks(visit, "switch")) return undefined
  // A GtkSwitch differs from a toggle button only in the name of its action.
  return visit.calls.ask(node.at, Action.name(0)).then((name) => (name === "toggle" ? "switch" : undefined))
}

const title: Reader = async (node, visit) =>
  (isIconItem(node) && keep(node, "title", await visit.texts.short(node), visit)) || Titles.read(node, visit)

/** A drop-down is named after the first column of its model, which may be an id. Its chosen item has what is drawn. */
const value: Reader = async (node, visit) => {
  const chosen = node.native === "combo box" ? await visit.calls.ask(node.at, Selection.first) : undefined
  const drawn = isReal(chosen) && (await visit.calls.ask(chosen, Accessible.name))
  return drawn ? keep(node, "value", drawn, visit) : Values.read(node, visit)
}

const inexpressible: Record<string, Roles> = {
  // A tree view has cells and no rows, whether it looks like a list, a tree or a table.
  "table cell": ["row", "list_item", "tree_item"],
  table: ["list"],
  "layered pane": ["list"],
  label: ["link"],
}

export const gtk3: Toolkit = {
  presence: (node, parent, { calls }) => {
    const { native, states } = node
    // Calc's formula bar has the state "defunct", and no other, for as long as it lives.
    if (states.has("defunct")) return parent.presence
    // The socket that a web view plugs into has no states at all, which does not say that it is hidden.
    if (states.isEmpty) return parent.native === "page tab" ? outOfView(node, parent, calls) : parent.presence
    // An info bar that is not revealed is one pixel high.
    if (native === "info bar" && states.has("showing"))
      return Boxes.of(node, calls).then((box) => shownIf(box?.height !== 1))
    if (states.has("showing") && states.has("visible")) return parent.presence
    // A drop-down's closed menu lacks even the state "visible", though the items of any closed menu have it.
    if (native === "menu" && parent.native === "combo box") return "closed"
    if (!states.has("visible")) return "hidden"
    return parent.native === "menu" || parent.presence === "closed" ? "closed" : outOfView(node, parent, calls)
  },
  // Skipping closed menus saves most of a read: 229 of Mousepad's 276 elements are in them.
  isClosedMenu: ({ native, parent, states }) =>
    native === "menu" && parent?.native === "menu bar" && !states.has("selected"),
  inView: Office.cellsInView,
  withheld: (node, visit) =>
    node.native === "document text" && node.isManaged
      ? Office.paragraphsOutOfView(node, visit)
      : (Captions.ofProgressBar(node, visit) ?? Captions.ofStatusBar(node, visit)),
  // Context menus and tooltips are top-level objects with this role.
  helper: ({ native }) => (native === "window" || native === "tool tip" ? "popup" : undefined),
  // Writer's paragraphs have text, but no name.
  ownsText: ({ native }) => native === "paragraph" || native === "heading",
  // A GtkListBox manages its descendants too, but holds any widgets.
  holdsOnlyRows: ({ isManaged, native }) => isManaged && (native === "table" || native === "tree table"),
  // No widget of GTK 3 makes its children on demand. A layered pane is an icon view.
  listsAll: ({ isManaged, native }) => isManaged || native === "layered pane",
  // GTK's icons always say that they are enabled, and Caja's never do.
  isEnabledByParent: isIconItem,
  // A GtkGrid, the only panel that has a direction, puts each child before those that it got earlier.
  listsBackwards: ({ hasDirection, native }) => native === "panel" && hasDirection,
  audit: Captions.ofCells,
  role,
  mayBe: ({ native }) => inexpressible[native],
  readers: { title, value },
  // An app may change a widget's role at any time, so the role is what has to be checked.
  leafCheck: Accessible.role,
  labelsHaveText: true,
  namesChoice: true,
  input: async () => (await import("./Gtk3Input.js")).rules,
}
