/** Converts one of the helper's nodes into an element of the port. */
import {
  type Element,
  type ElementGap,
  type Gap,
  Role,
  readLimits,
  type State,
  type TreeQuery,
  type WindowFacts,
} from "deskwait/port"
import * as Attributes from "./Attributes.js"
import type { Branch } from "./Branch.js"
import { errorSuffix } from "./Gaps.js"
import { AXError, type Node } from "./Protocol.js"
import * as Roles from "./Roles.js"

const text = ({ values }: Node, name: string) => {
  const value = values[name]
  return typeof value === "object" ? undefined : value?.toString()
}

const number = ({ values }: Node, name: string) => {
  const value = values[name]
  return typeof value === "number" ? value : undefined
}

/** The attributes that a node's title can come from, in order of preference. */
const titleAttributes = ({ role }: Node) => {
  if (role === "AXWindow") return ["AXTitle"]
  return Role.fromNative(role) === "static_text" ? ["AXValue", ...Attributes.ofField.title] : Attributes.ofField.title
}

const titleAttribute = (node: Node) => titleAttributes(node).find((name) => text(node, name))

export const titleOf = (node: Node) => text(node, titleAttribute(node) ?? "")

const titleSources: Record<string, Element["titleSource"]> = {
  AXTitleUIElement: "label",
  AXPlaceholderValue: "placeholder",
}

const shownValue = (node: Node, role: Role.Role) => {
  if (role !== "progress_bar") return text(node, "AXValue") ?? (Attributes.editable.includes(role) ? "" : undefined)
  const [value, least = 0, most = 1] = ["AXValue", "AXMinValue", "AXMaxValue"].map((name) => number(node, name))
  if (value === undefined || most <= least) return undefined
  const share = Math.min(1, Math.max(0, (value - least) / (most - least)))
  // The percentage is rounded down, so that "100" means done. The small addition keeps 0.29, which is slightly less
  // than that as a binary fraction, from becoming 28.
  return String(Math.floor(share * 100 + 1e-4))
}

/** The names that XCUITest gives the title bar's buttons, for those that do not report one. */
const titleBarIdentifiers = new Map([
  ["AXCloseButton", "_XCUI:CloseWindow"],
  ["AXMinimizeButton", "_XCUI:MinimizeWindow"],
  ["AXZoomButton", "_XCUI:ZoomWindow"],
  ["AXFullScreenButton", "_XCUI:FullScreenWindow"],
])

export const isTitleBarButton = ({ subrole = "" }: Node) => titleBarIdentifiers.has(subrole)

const identifierOf = (node: Node) =>
  text(node, "AXIdentifier") || text(node, "AXDOMIdentifier") || titleBarIdentifiers.get(node.subrole ?? "")

export interface Context {
  readonly query: TreeQuery
  readonly window: WindowFacts
  /** The refs of the default buttons. */
  readonly defaults: ReadonlySet<unknown>
}

const statesOf = (node: Node, role: Role.Role, { defaults, window }: Context): ReadonlyArray<State> => {
  const { values } = node
  const isOn = values.AXValue === 1
  const states: Record<State, boolean> = {
    // An app in the background disables the menu items for its documents. They count as enabled here, because a press
    // brings the app forward and checks again.
    enabled: values.AXEnabled !== 0 || (node.isInClosedMenu && !window.isKey),
    focused: values.AXFocused === 1,
    checked: Attributes.checkable.includes(role) ? isOn : Boolean(values.AXMenuItemMarkChar),
    selected: values.AXSelected === 1 || (role === "tab" && isOn),
    expanded: values.AXExpanded === 1 || values.AXDisclosing === 1 || (node.role === "AXDisclosureTriangle" && isOn),
    busy: values.AXElementBusy === 1,
    modal: node.role === "AXSheet" || values.AXModal === 1,
    default: defaults.has(node.ref),
    file_dialog: role === "dialog" && Attributes.isFilePanel(values.AXIdentifier),
    inline: node.isInWeb && ((node.role === "AXStaticText" && role !== "list_item") || role === "link"),
    in_closed_menu: node.isInClosedMenu,
  }
  return (Object.keys(states) as Array<State>).filter((state) => states[state])
}

const leaves: ReadonlyArray<Role.Role> = ["static_text", "image", "button", "check_box", "radio_button", "separator"]
const iconic: ReadonlyArray<Role.Role> = ["button", "toggle_button", "check_box", "radio_button", "image", "link"]
const textual: ReadonlyArray<Role.Role> = ["static_text", ...Attributes.editable, "combo_box", "progress_bar"]

/**
 * Whether an attribute's error only means that the element lacks the attribute. Healthy elements answer `failure` in
 * that case, as TextEdit's text area does for AXDescription. The error counts as a failed read only if the attribute
 * has had a value before, or if an element of this role is expected to have one.
 */
const isRoutine = (node: Node, role: Role.Role, name: string) => {
  if (node.errors?.[name] !== AXError.failure || node.lost?.includes(name)) return false
  if (name === "AXChildren") return leaves.includes(role)
  if (name === "AXValue") return ![...textual, ...Attributes.checkable].includes(role)
  if (name === "AXDescription") return !iconic.includes(role) || Boolean(node.values.AXTitle) || isTitleBarButton(node)
  return !["AXTitle", "AXIdentifier", "AXEnabled", "AXPosition", "AXSize"].includes(name)
}

const cuts: Record<NonNullable<Node["cut"]>, (what: string) => Gap> = {
  children: (what) => ({ reason: "truncated_children", detail: `${what} has over ${readLimits.children} children` }),
  count: () => ({ reason: "truncated_count", detail: `the window has over ${readLimits.elements} elements` }),
  depth: () => ({ reason: "truncated_depth", detail: `the tree is over ${readLimits.depth} deep` }),
  deadline: () => ({ reason: "truncated_deadline", detail: "time ran out before the whole window was read" }),
  unresponsive: () => ({ reason: "unresponsive", detail: "the app stopped responding during the read" }),
  cycle: (what) => ({ reason: "incomplete_read", detail: `${what} contains itself` }),
  torn: (what) => ({ reason: "incomplete_read", detail: `${what} kept changing during the read` }),
  failed: (what) => ({ reason: "incomplete_read", detail: `a child of ${what} could not be read` }),
}

const gapsOf = (node: Node, role: Role.Role, titleFrom: string | undefined): ReadonlyArray<ElementGap> => {
  const what = `an ${node.role}`
  const titles = titleAttributes(node)
  /** The parts of the element that are unknown when the attribute with this name could not be read. */
  const hiddenBy = (name: string): ReadonlyArray<ElementGap["hides"]> => {
    const isState = name === "AXValue" && [...Attributes.checkable, "tab"].includes(role)
    const sources: Record<Exclude<ElementGap["hides"], "role">, ReadonlyArray<string>> = {
      ...Attributes.ofField,
      // A failed attribute hides the title only if it would have been preferred to the one that gave the title.
      title: titleFrom === undefined ? titles : titles.slice(0, titles.indexOf(titleFrom) + 1),
      value: Attributes.valued.includes(role) ? ["AXValue", "AXMinValue", "AXMaxValue"] : [],
      states: [...Attributes.ofStates, "AXModal", "AXDisclosing", "AXMenuItemMarkChar", ...(isState ? [name] : [])],
      children: ["AXChildren"],
    }
    return (Object.keys(sources) as Array<keyof typeof sources>).filter((hides) => sources[hides].includes(name))
  }
  const place = (name: string, gap: Gap) => hiddenBy(name).map((hides) => ({ ...gap, hides }))
  const failures = Object.entries(node.errors ?? {}).filter(([name]) => !isRoutine(node, role, name))
  return [
    ...(node.cut === undefined ? [] : place("AXChildren", cuts[node.cut](what))),
    ...failures.flatMap(([name, code]) =>
      place(name, { reason: "incomplete_read", detail: `${name} of ${what} could not be read${errorSuffix(code)}` }),
    ),
    ...(node.clipped ?? []).flatMap((name) =>
      place(name, { reason: "truncated_text", detail: `the window has over ${readLimits.textBytes} bytes of text` }),
    ),
  ]
}

const isRowOrCell = ({ isInWeb, role }: Node) => !isInWeb && (role === "AXRow" || role === "AXCell")

export const make = (branch: Branch, children: ReadonlyArray<Element>, context: Context): Element => {
  const { node, role } = branch
  const { fields, roles = [] } = context.query
  const titleFrom = titleAttribute(node)
  // Bounds are also read for the audit. A failure to read them is a gap only if the query asked for them.
  const isAsked = ({ hides }: ElementGap) => hides !== "bounds" || fields.includes("bounds")
  const gaps = [...gapsOf(node, role, titleFrom).filter(isAsked), ...branch.shortfalls, ...Roles.doubts(branch, roles)]
  const hasValue = fields.includes("value") && Attributes.valued.includes(role)
  return {
    ref: node.ref,
    role,
    alsoRoles: Roles.also(branch),
    nativeRole: node.role,
    title: titleFrom && text(node, titleFrom),
    titleSource: titleFrom === undefined ? undefined : titleSources[titleFrom],
    description: fields.includes("description") ? text(node, "AXDescription") || undefined : undefined,
    value: hasValue && node.errors?.AXValue === undefined ? shownValue(node, role) : undefined,
    identifier: fields.includes("identifier") ? identifierOf(node) : undefined,
    bounds: fields.includes("bounds") ? branch.box : undefined,
    states: statesOf(node, role, context),
    isSelectable: isRowOrCell(node) || undefined,
    children,
    gaps: gaps.length === 0 ? undefined : gaps,
  }
}
