import type * as Effect from "effect/Effect"
import type { Element, ElementGap, GapReason, Role, State, TreeQuery } from "../port/index.js"

/** An action as a scripted app received it, in the words of its request. */
export interface Received {
  readonly do: "click" | "type" | "key" | "select" | "scroll" | "hover" | "focus" | "close" | "quit" | "open"
  /** The element or the window: its id, or else its title. */
  readonly on?: string
  readonly text?: string
  /** The chords in a normalized spelling, such as `ctrl+s enter`. */
  readonly keys?: string
  readonly button?: "left" | "right" | "middle"
  readonly clicks?: number
  readonly x?: number
  readonly y?: number
  readonly direction?: "up" | "down" | "left" | "right"
  readonly pages?: number
  readonly file?: string
  readonly command?: ReadonlyArray<string>
}

/** One element of a scripted app. */
export interface ElementSpec {
  /** Names it in later commands, and is its `identifier`. */
  readonly id?: string | undefined
  readonly role: Role.Role
  readonly title?: string | undefined
  readonly value?: string | undefined
  /** True by default. */
  readonly enabled?: boolean | undefined
  readonly focused?: boolean | undefined
  readonly checked?: boolean | undefined
  readonly selected?: boolean | undefined
  readonly expanded?: boolean | undefined
  readonly busy?: boolean | undefined
  readonly hidden?: boolean | undefined
  /** For a dialog that is drawn inside its window: what is behind it takes no input. */
  readonly modal?: boolean | undefined
  /** What is inside can't be read, for this reason. */
  readonly gap?: GapReason | undefined
  /** It draws more than its children show, as a canvas or a list of many rows does. Its children can be read. */
  readonly unpublished?: "no_accessibility" | "virtualized" | undefined
  /**
   * For a menu or a drop-down: its children show only while it is `expanded`. Until then an action can still name them
   * if they are "listed", and has to open it first if they are "built_on_opening".
   */
  readonly popup?: "listed" | "built_on_opening" | undefined
  /** Is started by any action on this element or on anything inside it. It runs in its own fiber, so it may sleep. */
  readonly onAction?: ((received: Received) => Effect.Effect<unknown>) | undefined
  /** Text that it paints and does not publish. `ocr` reads it, and its picture changes with it. */
  readonly drawn?: string | undefined
  /** For a window: others lie over it, so its picture can't be seen. */
  readonly covered?: boolean | undefined
  /** Is started when the element is pressed. It runs in its own fiber, so it may sleep. */
  readonly onPress?: Effect.Effect<unknown> | undefined
  readonly children?: ReadonlyArray<ElementSpec> | undefined
}

/** One window or dialog of a scripted app. */
export interface WindowSpec extends Pick<ElementSpec, "children" | "covered" | "drawn" | "gap" | "id" | "onAction"> {
  readonly title: string
  /** Makes it a modal dialog over the window with this id. */
  readonly dialogOf?: string | undefined
  /** The window ignores a request to close, as one with unsaved work would. */
  readonly staysOpen?: boolean | undefined
}

export interface Node {
  readonly serial: number
  spec: Omit<ElementSpec, "children"> & Pick<WindowSpec, "dialogOf" | "staysOpen">
  children: ReadonlyArray<Node>
}

let serial = 0

export const grow = ({ children = [], ...spec }: ElementSpec & Pick<WindowSpec, "dialogOf" | "staysOpen">): Node => ({
  serial: ++serial,
  spec,
  children: children.map(grow),
})

export const descendants = (node: Node): ReadonlyArray<Node> =>
  node.children.flatMap((child) => [child, ...descendants(child)])

/** The nodes from `root` down to this one. */
export const lineTo = (root: Node, node: Node): ReadonlyArray<Node> => {
  const below = root === node ? [] : root.children.map((child) => lineTo(child, node)).find((line) => line.length > 0)
  return below === undefined ? [] : [root, ...below]
}

export const shown = (node: Node, withClosedMenus = false): ReadonlyArray<Node> => {
  const { expanded, gap, hidden, popup } = node.spec
  const isOpen = popup === undefined || expanded || (withClosedMenus && popup === "listed")
  return hidden
    ? []
    : [node, ...(gap || !isOpen ? [] : node.children.flatMap((child) => shown(child, withClosedMenus)))]
}

export const takesText = (role: Role.Role) => takesValue.includes(role) || role === "password_field"

export const holdsChoices = ({ spec }: Node) => ["list", "table", "tree", "tab_list", "combo_box"].includes(spec.role)

export const refOf = (node: Node) => `scripted ${node.serial}`

const flags = ["focused", "checked", "selected", "expanded", "busy"] as const
const takesValue: ReadonlyArray<Role.Role> = ["text_field", "text_area"]
const rowRoles: ReadonlyArray<Role.Role> = ["row", "cell", "list_item", "tree_item"]
export const windowBounds = { x: 0, y: 0, width: 640, height: 480 }
export const rowHeight = 16

const statesOf = ({ spec }: Node): ReadonlyArray<State> => [
  ...(spec.enabled === false ? [] : (["enabled"] as const)),
  ...(spec.dialogOf === undefined && !spec.modal ? [] : (["modal"] as const)),
  ...flags.filter((flag) => spec[flag]),
]

/** Reads as a real backend may: only the fields that were asked for. Elements are laid out one to a row. */
export const read = (window: Node, query: TreeQuery): Element | undefined => {
  const rows = new Map(shown(window, query.closedMenus).map((node, row) => [node, row]))
  const inSight = query.closedMenus ? new Set(shown(window)) : rows
  const visit = (node: Node): Element => {
    const { gap, id, role, title = "", unpublished, value = takesValue.includes(role) ? "" : undefined } = node.spec
    const bounds = {
      ...windowBounds,
      ...(node !== window && { y: (rows.get(node) ?? 0) * rowHeight, height: rowHeight }),
    }
    const fields = {
      title,
      description: "",
      value: role === "password_field" ? undefined : value,
      identifier: id,
      bounds,
    }
    const gaps: Array<ElementGap> = gap
      ? [{ reason: gap, detail: `the script hides part of the tree (${gap})`, hides: "children" }]
      : []
    if (unpublished) {
      const detail = `the script draws more than it publishes (${unpublished})`
      gaps.push({ reason: unpublished, detail, hides: "children", isLasting: true })
    }
    return {
      ref: refOf(node),
      role,
      nativeRole: role,
      ...Object.fromEntries(query.fields.map((field) => [field, fields[field]])),
      states: inSight.has(node) ? statesOf(node) : [...statesOf(node), "in_closed_menu"],
      ...(rowRoles.includes(role) && inSight.has(node) && { isSelectable: true }),
      children: query.rootOnly ? [] : node.children.filter((child) => rows.has(child)).map(visit),
      gaps,
    }
  }
  const root = [...rows.keys()].find((node) => refOf(node) === (query.root ?? refOf(window)))
  return root && visit(root)
}
