/** WebKitGTK, whose pages belong to a process of their own, and are plugged into a GTK 3 or GTK 4 app. */
import type { Bounds, Role } from "deskwait/port"
import { Accessible, Component, Relation, Text } from "../../atspi/Protocol.js"
import * as Details from "../../node/Details.js"
import { keep } from "../../node/Keep.js"
import type { Node } from "../../node/Node.js"
import * as Roles from "../../node/Roles.js"
import { embedded } from "../../node/Texts.js"
import * as Titles from "../../node/Titles.js"
import { type Reader, seeks, type Toolkit, type Visit } from "../../node/Toolkit.js"
import { originOf } from "../../windows/Placement.js"
import { isWayland } from "../../windows/WindowId.js"
import * as AriaRoles from "./AriaRoles.js"
import * as Collapsed from "./Collapsed.js"
import * as Fields from "./Fields.js"
import * as Lookups from "./Lookups.js"
import * as Page from "./Page.js"
import * as RepeatedText from "./RepeatedText.js"
import * as WebKitBlanks from "./WebKitBlanks.js"
import * as WebProcesses from "./WebProcesses.js"

/** Other engines name these roles after their content. WebKit does not, so their text is read as their title. */
const namedByContent: ReadonlyArray<Role.Role> = ["cell", "column_header", "row_header", "tooltip", "static_text"]

/**
 * Takes a field's title from the text of the <label> round it. The label has no name, and the field's own name has the
 * field's value in it.
 */
const fieldTitle: Reader = async (node, visit) => {
  const { calls } = visit
  const labels = (await calls.ask(node.at, Accessible.relations))?.find(({ type }) => type === Relation.labelledBy)
  const [label] = labels?.targets ?? []
  const text = label && (await calls.ask(label, Text.all))
  if (!text?.includes(embedded)) return Titles.read(node, visit)
  node.details.titleSource = "label"
  return keep(node, "title", text.replaceAll(embedded, "").trim(), visit)
}

const title: Reader = async (node, visit) => {
  const { isInPage, role } = node
  if (isInPage && (Roles.fields.includes(role) || role === "combo_box")) return fieldTitle(node, visit)
  if (!(await Titles.read(node, visit))) return false
  if (node.details.title || !namedByContent.includes(role)) return true
  return keep(node, "title", (await contentOf(node, visit)).trimEnd() + (role === "static_text" ? " " : ""), visit)
}

/** An element's text, with the name of each link or control in place of its marker. */
const contentOf = async ({ at }: Node, { calls }: Visit) => {
  const text = (await calls.ask(at, Text.all)) ?? ""
  const children = text.includes(embedded) ? await Lookups.children(calls, at) : []
  const names = (await Promise.all(children.map((child) => calls.ask(child, Accessible.name)))).filter(Boolean)
  return text.replaceAll(embedded, () => names.shift() ?? "")
}

/** WebKit puts a blank line after each paragraph of a rich field, which is taken out here. */
const fieldText = async (node: Node, visit: Visit) => {
  const text = await Fields.text(node, visit)
  if (!text?.includes("\n") || (await Lookups.attributes(visit.calls, node.at)).get("tag") === "textarea") return text
  return text.replaceAll("\n\n", "\n").replace(/\n$/, "")
}

const sockets = new WeakMap<Node, Promise<Bounds | undefined>>()

const boundsOf = (socket: Node, visit: Visit) => {
  const found = sockets.get(socket) ?? Details.read("bounds", socket, visit).then(() => socket.details.bounds)
  sockets.set(socket, found)
  return found
}

/** Where the app has no screen positions, WebKit counts from the corner of its view, which only the app can place. */
const bounds: Reader = async (node, visit) => {
  const { calls, scale, window } = visit
  const socket = node.above(({ toolkit }) => toolkit !== webKit)
  const isRelativeToView = socket?.toolkit.hasNoScreenPositions === true
  // On Wayland, what GTK 3 takes for the screen is its own window.
  const screen = () => (isWayland(window) ? originOf(calls, node.top.at, window, scale) : { x: 0, y: 0 })
  const given = calls.ask(node.at, isRelativeToView ? Component.inWindow : Component.onScreen)
  const inView = () => (isRelativeToView ? given : calls.ask(node.at, Component.inWindow))
  const [box, view, scrolled] = await Promise.all([
    given,
    isRelativeToView ? boundsOf(socket, visit) : screen(),
    // The view and its plug are said to move with the page when that is scrolled, which is undone here.
    node.isInPage || node.isPage ? undefined : inView(),
  ])
  if (box === undefined || view === undefined) return true
  const { height, width } = box
  const [x, y] = [box.x - (scrolled?.x ?? 0), box.y - (scrolled?.y ?? 0)]
  node.details.bounds = { x: view.x + x * scale, y: view.y + y * scale, width: width * scale, height: height * scale }
  return true
}

const mayLoseText = ({ details, isInField, isPage, isSearched, role }: Node) =>
  details.text === undefined &&
  !isInField &&
  !isSearched &&
  (isPage || /^(group|landmark|form|article|dialog|alert|status)$/.test(role))

const arrangeText = (nodes: ReadonlyArray<Node>, visit: Visit) => {
  if (visit.query.rootOnly || !seeks(visit, "static_text")) return undefined
  const textless = nodes.filter((node) => mayLoseText(node) && node.native !== "scroll pane")
  for (const node of nodes) RepeatedText.rewrite(node)
  return Promise.all(textless.map((node) => WebKitBlanks.mark(node, visit.calls)))
}

const shared = Page.rules({
  disguises: { ...AriaRoles.inEveryEngine, "combo box": ["button"], panel: ["list"], unknown: ["button", "group"] },
  inexpressible: ["column", "scroll_area", "scroll_bar", "canvas"],
  // WebKit makes up a box of this height for a container that has no size.
  collapsed: Collapsed.make({ isShowing: false, matchesBox: (box) => box?.height === 10 }),
  isWindowSearchable: () => false,
  dropsEmptyElements: true,
  dropsScrollers: true,
  isLoading: ({ at }, { peer }) => WebProcesses.of(peer).isLoading(at.owner),
  arrangeText,
})

/** The plug and the view around each document have no states that say whether they are shown. */
const isAroundPage = ({ isInPage, isPage, native, states }: Node) =>
  !isPage && (!isInPage || (native === "scroll pane" && !states.has("visible") && states.has("focusable")))

export const webKit: Toolkit = {
  ...shared,
  presence: async (node, parent, visit) => {
    const { calls } = visit
    if (node.isPage) WebProcesses.of(calls.peer).meet(node.at.owner)
    // An object that has left the tree lives on with its states, and can still be reached by its ref.
    const isTraced = parent.listed === undefined && !parent.isSearched && parent.toolkit === webKit
    if (isTraced && !(await Lookups.isListed(calls, node.at, parent.at))) return "hidden"
    return isAroundPage(node) ? parent.presence : shared.presence(node, parent, visit)
  },
  readers: { ...shared.readers, title, bounds, value: Fields.reader(fieldText) },
  // WebKit publishes a number field as a plain text field.
  mayBe: ({ isInPage, role }) => (isInPage && role === "text_field" ? ["spin_button"] : undefined),
  listsAll: () => true,
  ownsText: ({ isInPage, native }) => isInPage && !/^(text|push button|combo box|image|table|list box)$/.test(native),
}
