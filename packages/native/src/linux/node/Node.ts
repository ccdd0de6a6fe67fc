import type { Element, ElementGap, Role } from "deskwait/port"
import type { CallBatch } from "../atspi/CallBatch.js"
import * as NativeRole from "../atspi/NativeRole.js"
import { Accessible, isReal, type Reference } from "../atspi/Protocol.js"
import type { States } from "../atspi/States.js"
import * as Roles from "./Roles.js"
import type { Toolkit } from "./Toolkit.js"

/** Whether a node is on show. "closed" means that it lies in a menu or a drop-down that is closed. */
export type Presence = "shown" | "hidden" | "closed"

export type Details = {
  -readonly [K in "title" | "titleSource" | "description" | "value" | "identifier" | "bounds"]?: Element[K]
} & {
  /** Its own text, with U+FFFC where each child stands. */
  text?: string | undefined
  isInline?: boolean
  /** The element is busy, though its own states do not say so. */
  isBusy?: boolean
  gap?: ElementGap
}

export interface Basics {
  readonly at: Reference
  readonly native: string
  readonly states: States
  readonly count: number
  /** Its children, if they were listed in place of being counted. */
  readonly listing?: ReadonlyArray<Reference> | undefined
}

export const isSame = (a: Reference, b: Reference | undefined) => a.path === b?.path && a.owner === b.owner

/**
 * The native roles for which the number of children matters even when the children are not read. A label in a page that
 * has children is a group, for example.
 */
const counted = /^(label|static|caption|document web)$/

/**
 * Reads an object's role, states and number of children. Undefined if the object is dead. `isAlone` says that its
 * children will not be read, so they are counted only where the count itself matters.
 */
export const basics = async (calls: CallBatch, at: Reference, isAlone = false): Promise<Basics | undefined> => {
  if (!isReal(at)) return undefined
  const [role, states, early] = await Promise.all([
    calls.ask(at, Accessible.role),
    calls.ask(at, Accessible.states),
    isAlone ? 0 : calls.ask(at, Accessible.childCount),
  ])
  const native = NativeRole.nameOf(role ?? 0)
  const count = isAlone && counted.test(native) ? await calls.ask(at, Accessible.childCount) : early
  if (!role || states === undefined || count === undefined || (states.has("defunct") && count <= 0)) return undefined
  return { at, native, states, count }
}

/** An accessible object as one read found it, linked to its parent and its children. */
export class Node implements Basics {
  readonly at: Reference
  readonly native: string
  readonly states: States
  readonly depth: number
  readonly isInPage: boolean
  readonly isInField: boolean
  readonly isEnabled: boolean
  readonly ownsText: boolean
  role: Role.Role
  /** The other roles that it matches in a search. */
  alsoRoles: ReadonlyArray<Role.Role> | undefined
  count: number
  isModal: boolean
  presence: Presence = "shown"
  details: Details = {}
  /**
   * Its children as the app listed them, or undefined until they have been listed. If `isSearched` is set, these are
   * the descendants that the app's search found instead.
   */
  listed: ReadonlyArray<Reference> | undefined
  isSearched = false
  /** The nodes read from `listed`, in the same order. An entry is undefined if that child could not be read. */
  children: ReadonlyArray<Node | undefined> = []
  /** Its children could not all be read, or kept changing while they were read. */
  isTorn = false
  /** Why some of its children may be missing. */
  gap: ElementGap | undefined
  /** What an audit of the finished walk found to be missing here. */
  shortfalls: Array<ElementGap> = []

  constructor(
    { at, count, native, states }: Basics,
    readonly parent: Node | undefined,
    /** The rules of whatever draws it, which inside an embedded page are not its app's. */
    readonly toolkit: Toolkit,
  ) {
    this.at = at
    this.native = native
    this.states = states
    this.count = count
    this.isModal = states.has("modal")
    this.depth = parent === undefined ? 0 : parent.depth + 1
    this.isInPage = parent !== undefined && (parent.isInPage || parent.isPage || parent.isSearched)
    const isEdited = parent?.isSearched ? states.has("editable") : parent && Roles.fields.includes(parent.role)
    this.isInField = parent?.isInField === true || isEdited === true
    const isParentEnabled = parent?.isEnabled ?? true
    this.isEnabled = toolkit.isEnabledByParent?.(this)
      ? isParentEnabled
      : (states.has("sensitive") || states.has("enabled")) && (!toolkit.keepsChildrenEnabled || isParentEnabled)
    this.ownsText = toolkit.ownsText?.(this) ?? false
    this.role = Roles.of(this)
  }

  get isPage() {
    return this.native === "document web"
  }

  /** Whether its children are made on demand, in which case there may be millions. */
  get isManaged() {
    if (this.states.has("managesDescendants")) return true
    return this.toolkit.remakesRows === true && this.children.some((child) => child?.states.has("transient"))
  }

  /** Whether it lines its children up in a row or a column, as a plain box does. */
  get hasDirection() {
    return this.states.has("horizontal") || this.states.has("vertical")
  }

  /** The top-level object that it lies in. */
  get top(): Node {
    return this.parent?.top ?? this
  }

  /** Its shown children that could be read. */
  get shownChildren() {
    return this.children.filter((child): child is Node => child?.presence === "shown")
  }

  /** This node and all its shown descendants, in reading order. */
  shownTree(into: Array<Node> = []) {
    into.push(this)
    for (const child of this.children) if (child?.presence === "shown") child.shownTree(into)
    return into
  }

  /** Whether it has one of these roles, or has a gap which says that its real role may be another. */
  answersTo(roles: ReadonlyArray<Role.Role>) {
    return (
      roles.includes(this.role) ||
      this.alsoRoles?.some((role) => roles.includes(role)) === true ||
      this.shortfalls.some(({ hides }) => hides === "role")
    )
  }

  /** The nearest ancestor that passes the test. */
  above(test: (ancestor: Node) => boolean): Node | undefined {
    return this.parent === undefined || test(this.parent) ? this.parent : this.parent.above(test)
  }

  isBelow(native: string): boolean {
    return this.parent !== undefined && (this.parent.native === native || this.parent.isBelow(native))
  }

  isWithin(at: Reference): boolean {
    return isSame(at, this.at) || (this.parent?.isWithin(at) ?? false)
  }
}
