/** One node of the helper's, as an element. */
import { type Element, type ElementGap, type Field, type Gap, Role, readLimits, type State } from "deskwait/port"
import * as Attributes from "./Attributes.js"
import { errorName } from "./Gaps.js"
import { AXError, type Node } from "./Protocol.js"

export const roleOf = ({ role, subrole }: Node, parent: Node | undefined): Role.Role => {
  const narrow = subrole === undefined || subrole === "AXUnknown" ? undefined : Role.fromNative(subrole)
  if (role === "AXSecureTextField") return "password_field"
  if (role === "AXGroup" && parent?.role === "AXList") return narrow ?? "list_item"
  return narrow ?? Role.fromNative(role) ?? "unknown"
}

const text = ({ values }: Node, name: string) => {
  const value = values[name]
  return typeof value === "object" ? undefined : value?.toString()
}

const number = ({ values }: Node, name: string) => {
  const value = values[name]
  return typeof value === "number" ? value : undefined
}

/** In order of preference. */
const titleAttributes = ({ role }: Node) => {
  if (role === "AXWindow") return ["AXTitle"]
  return Role.fromNative(role) === "static_text" ? ["AXValue", ...Attributes.ofField.title] : Attributes.ofField.title
}

const titleSources: Record<string, Element["titleSource"]> = {
  AXTitleUIElement: "label",
  AXPlaceholderValue: "placeholder",
}

const shownValue = (node: Node, role: Role.Role) => {
  if (role !== "progress_bar") return text(node, "AXValue") ?? (Attributes.editable.includes(role) ? "" : undefined)
  const [value, least = 0, most = 1] = ["AXValue", "AXMinValue", "AXMaxValue"].map((name) => number(node, name))
  if (value === undefined || most <= least) return undefined
  const share = Math.min(1, Math.max(0, (value - least) / (most - least)))
  // Rounded down, so that "100" means done; but 0.29 is a shade under 29% in binary.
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

const boundsOf = ({ values: { AXPosition: at, AXSize: size } }: Node) =>
  typeof at === "object" && typeof size === "object"
    ? { x: at[0], y: at[1], width: size[0], height: size[1] }
    : undefined

const statesOf = (node: Node, role: Role.Role, isDefault: boolean): ReadonlyArray<State> => {
  const { values } = node
  const isOn = values.AXValue === 1
  const states: Record<State, boolean> = {
    enabled: values.AXEnabled !== 0,
    focused: values.AXFocused === 1,
    checked: Attributes.checkable.includes(role) ? isOn : Boolean(values.AXMenuItemMarkChar),
    selected: values.AXSelected === 1 || (role === "tab" && isOn),
    expanded: values.AXExpanded === 1 || values.AXDisclosing === 1 || (node.role === "AXDisclosureTriangle" && isOn),
    busy: values.AXElementBusy === 1,
    modal: node.role === "AXSheet" || values.AXModal === 1,
    default: isDefault,
    file_dialog: role === "dialog" && Attributes.isFilePanel(values.AXIdentifier),
    inline: node.isInWeb && (node.role === "AXStaticText" || role === "link"),
    in_closed_menu: node.isInClosedMenu,
  }
  return (Object.keys(states) as Array<State>).filter((state) => states[state])
}

const leaves: ReadonlyArray<Role.Role> = ["static_text", "image", "button", "check_box", "radio_button", "separator"]
const iconic: ReadonlyArray<Role.Role> = ["button", "toggle_button", "check_box", "radio_button", "image", "link"]
const textual: ReadonlyArray<Role.Role> = ["static_text", ...Attributes.editable, "combo_box", "progress_bar"]

/**
 * Healthy elements answer `failure` for attributes that they lack, as TextEdit's text area does for AXDescription. So
 * it is taken for "absent", unless the attribute has had a value, or is one that such an element would be expected to.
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
  const hiddenBy = (name: string): ReadonlyArray<ElementGap["hides"]> => {
    const isState = name === "AXValue" && [...Attributes.checkable, "tab"].includes(role)
    const sources: Record<Exclude<ElementGap["hides"], "role">, ReadonlyArray<string>> = {
      ...Attributes.ofField,
      // What comes after the attribute that gave the title could not have changed it.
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
      place(name, { reason: "incomplete_read", detail: `${name} of ${what} could not be read${errorName(code)}` }),
    ),
    ...(node.clipped ?? []).flatMap((name) =>
      place(name, { reason: "truncated_text", detail: `the window has over ${readLimits.textBytes} bytes of text` }),
    ),
  ]
}

export interface Context {
  readonly role: Role.Role
  readonly fields: ReadonlyArray<Field>
  readonly isDefault: boolean
  readonly children: ReadonlyArray<Element>
  /** Gaps that only the whole tree shows. */
  readonly gaps: ReadonlyArray<ElementGap>
}

export const make = (node: Node, { children, fields, isDefault, role, ...context }: Context): Element => {
  const titleFrom = titleAttributes(node).find((name) => text(node, name))
  const gaps = [...gapsOf(node, role, titleFrom), ...context.gaps]
  const hasValue = fields.includes("value") && Attributes.valued.includes(role)
  return {
    ref: node.ref,
    role,
    nativeRole: node.role,
    title: titleFrom && text(node, titleFrom),
    titleSource: titleFrom === undefined ? undefined : titleSources[titleFrom],
    description: fields.includes("description") ? text(node, "AXDescription") || undefined : undefined,
    value: hasValue && node.errors?.AXValue === undefined ? shownValue(node, role) : undefined,
    identifier: fields.includes("identifier") ? identifierOf(node) : undefined,
    bounds: boundsOf(node),
    states: statesOf(node, role, isDefault),
    children,
    gaps: gaps.length === 0 ? undefined : gaps,
  }
}
