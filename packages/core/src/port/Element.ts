import type { Gap } from "./Gap.js"
import type { Role } from "./Role.js"

/**
 * Names one node, with the same string in every read. A ref stops working when its node is destroyed or the backend
 * restarts, and is never reused. Unless it is retained, a backend may forget a ref 15 s after the node was last read.
 */
export type ElementRef = string

/** A rectangle, in pixels from the top left. */
export interface Bounds {
  readonly x: number
  readonly y: number
  readonly width: number
  readonly height: number
}

/** The attributes that cost a call, and so are read only when asked for. */
export type Field = "title" | "description" | "value" | "identifier" | "bounds"

/** What is true of an element now. A state that is not listed does not hold. */
export type State =
  | "enabled"
  | "focused"
  | "checked"
  | "selected"
  | "expanded"
  | "busy"
  | "modal"
  /** The button that Return presses. */
  | "default"
  /** A dialog that picks a file. */
  | "file_dialog"
  /** A run of web text, or a link in one, which continues the line of an inline sibling before it. */
  | "inline"
  /** An item of a closed menu or drop-down: not shown, but it can be pressed. */
  | "in_closed_menu"

/** A gap with a place, so that core can tell whether it could hide what is sought. */
export interface ElementGap extends Gap {
  /**
   * Which part of the element could not be seen. "children" is anything below it, including a child that could not be
   * read at all. "role" is for a toolkit that can't express a role: the element may really have one of those in `only`.
   */
  readonly hides: "children" | "role" | "states" | Field
  /** Set when the hidden elements can only have these roles, as with the cells of a spreadsheet. */
  readonly only?: ReadonlyArray<Role> | undefined
  /**
   * The app shows something here that it does not publish, as with a canvas or the rows that a list has not drawn.
   * What it does publish was read whole, so this is no failed read, and reading again would not help.
   */
  readonly isLasting?: boolean | undefined
  /** No two elements below this one, published or not, have the same title, as with the addresses of a sheet's cells. */
  readonly hasUniqueTitles?: boolean | undefined
}

/** A shown element. Scrolled out of view is shown; hidden, on an inactive tab or in a closed menu is not. */
export interface Element {
  readonly ref: ElementRef
  readonly role: Role
  /** Other roles that match the element. For example, a switch that its toolkit calls a toggle button has both. */
  readonly alsoRoles?: ReadonlyArray<Role> | undefined
  readonly nativeRole: string
  /** Its name, else the text of what labels it, else its placeholder; for static text, the text. Not trimmed. */
  readonly title?: string | undefined
  /** Set when the title is not the element's own name. */
  readonly titleSource?: "label" | "placeholder" | undefined
  readonly description?: string | undefined
  /** Undefined when it takes no value, and always for a password. An empty field is ""; a progress bar is "0"–"100". */
  readonly value?: string | undefined
  readonly identifier?: string | undefined
  /** On the screen; on Wayland, where that is hidden, within the window. */
  readonly bounds?: Bounds | undefined
  readonly states: ReadonlyArray<State>
  /**
   * Set on a row, or a cell of one, if activating it may act on whichever row is selected. Core then selects it before
   * a click. It is not set where the click itself selects, as with a tab, a drop-down's item or an option in a web
   * page.
   */
  readonly isSelectable?: boolean | undefined
  /** In reading order. */
  readonly children: ReadonlyArray<Element>
  readonly gaps?: ReadonlyArray<ElementGap> | undefined
}
