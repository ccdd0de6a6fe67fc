import type { Element, ElementGap, Role } from "deskwait/port"
import type { CallBatch } from "../atspi/CallBatch.js"
import * as NativeRole from "../atspi/NativeRole.js"
import { Accessible, nullPath, type Reference } from "../atspi/Protocol.js"
import type { States } from "../atspi/States.js"
import * as Roles from "./Roles.js"
import type { Toolkit } from "./Toolkit.js"

/** "closed" is inside a closed menu or drop-down. */
export type Presence = "shown" | "hidden" | "closed"

export type Details = {
  -readonly [K in "title" | "titleSource" | "description" | "value" | "identifier" | "bounds"]?: Element[K]
} & {
  /** Its own text, with U+FFFC where each child stands. */
  text?: string | undefined
  isInline?: boolean
  /** It is at work, though its own states do not say so. */
  isBusy?: boolean
  gap?: ElementGap
}

export interface Basics {
  readonly at: Reference
  readonly native: string
  readonly states: States
  readonly count: number
}

export const isSame = (a: Reference, b: Reference | undefined) => a.path === b?.path && a.owner === b.owner

/** The natives whose number of children bears on what they are, even when the children are not read. */
const counted = /^(label|static|caption|document web)$/

/** What is asked of every object. Undefined if it is dead. */
export const basics = async (calls: CallBatch, at: Reference, isAlone = false): Promise<Basics | undefined> => {
  if (at.path === nullPath || at.owner === "") return undefined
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

/** An object as one read finds it, in its place. */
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
  /** The other roles that find it. */
  alsoRoles: ReadonlyArray<Role.Role> | undefined
  count: number
  isModal: boolean
  presence: Presence = "shown"
  details: Details = {}
  /** Its children as the app listed them, once it has; or with `isSearched`, the descendants that are sought. */
  listed: ReadonlyArray<Reference> | undefined
  isSearched = false
  /** In step with `listed`; undefined for one that could not be read. */
  children: ReadonlyArray<Node | undefined> = []
  isTorn = false
  /** Why the list is short. */
  gap: ElementGap | undefined
  /** What an audit of the finished walk found to be missing here. */
  readonly shortfalls: Array<ElementGap> = []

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
    this.isEnabled =
      (states.has("sensitive") || states.has("enabled")) &&
      (!toolkit.keepsChildrenEnabled || (parent?.isEnabled ?? true))
    this.ownsText = toolkit.ownsText?.(this) ?? false
    this.role = Roles.of(this)
  }

  get isPage() {
    return this.native === "document web"
  }

  /** Its children are made on demand, and may be millions. */
  get isManaged() {
    if (this.states.has("managesDescendants")) return true
    return this.toolkit.remakesRows === true && this.children.some((child) => child?.states.has("transient"))
  }

  /** It lines its children up in a row or a column, as a plain box does. */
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

  /** It and all that is shown below it, in reading order. */
  shownTree(into: Array<Node> = []) {
    into.push(this)
    for (const child of this.children) if (child?.presence === "shown") child.shownTree(into)
    return into
  }

  /** Whether a search for one of these roles could be after it. */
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
