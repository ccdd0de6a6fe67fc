import { type ElementGap, type Role, readLimits, type TreeQuery } from "deskwait/port"
import { Accessible, isReal, type Reference } from "../atspi/Protocol.js"
import { mapLimited } from "../io/MapLimited.js"
import * as Details from "../node/Details.js"
import { type Basics, basics, type Node } from "../node/Node.js"
import * as Roles from "../node/Roles.js"
import type { Listing, Visit } from "../node/Toolkit.js"
import * as Unpublished from "../node/Unpublished.js"
import { toolkitOf } from "../toolkits/index.js"
import * as Ancestors from "./Ancestors.js"
import * as Children from "./Children.js"
import * as KnownContainers from "./KnownContainers.js"
import { LeafCache } from "./LeafCache.js"
import { place } from "./Placing.js"

const mendingRounds = 5
/**
 * With up to this many containers, every round of mending checks them all. With more, later rounds check only those
 * that have just been read.
 */
const fewContainers = 200
/** A longer list or table is read only when its rows are sought. */
const fewRows = 16
/** When a search finds more than this, asking for titles first saves more calls than the second read costs. */
const fewFinds = 200

/**
 * Elements with these roles are checked again even if they are empty, since they may gain a first child during the
 * walk.
 */
const containers: ReadonlyArray<Role.Role> = [
  "window",
  "dialog",
  "group",
  "list",
  "table",
  "tree",
  "document",
  "scroll_area",
]

const limit = (reason: ElementGap["reason"], detail: string): ElementGap => ({ reason, detail, hides: "children" })
const tooDeep = limit("truncated_depth", `the tree is more than ${readLimits.depth} deep, or holds itself`)
const tooLarge = limit("truncated_count", `the window has more than ${readLimits.elements} elements`)

export type Extent = "alone" | "below"

interface Start extends Pick<Basics, "listing"> {
  /** Whether the node is the one that the read was asked for. */
  readonly isRoot?: boolean
}

/**
 * Whether this is a simple control and not a container. It may have children, since GTK 4 gives a button one for its
 * label.
 */
const isControl = ({ count, isInPage, role }: Node) =>
  Roles.controls.includes(role) && role !== "tab" && role !== "menu_item" && count <= 2 && !isInPage

/** Qt's tab bar lists a null child for good once a tab has closed. In a page, a null is a child that is just leaving. */
const hasOnlyNullsUnread = ({ children, isInPage, isPage, isTorn, listed = [] }: Node) =>
  isTorn &&
  !isInPage &&
  !isPage &&
  children.filter((child) => child === undefined).length === listed.filter((at) => !isReal(at)).length &&
  children.includes(undefined)

const keyOf = ({ owner, path }: Reference) => owner + path

/** One read of the objects below a root. Objects are asked side by side, as soon as their parent names them. */
export class Walk {
  /** What a search of the whole window found, if that was left unread so that titles can be asked for first. */
  unread: ReadonlyArray<Reference> | undefined
  /** Every node whose children were listed. */
  private opened: Array<Node> = []
  private room: number = readLimits.elements - 1
  private readonly leaves: LeafCache | undefined
  private readonly query: TreeQuery
  private readonly wantsRuns: boolean
  private readonly wantsRows: boolean

  constructor(private readonly context: Visit) {
    const { calls, query } = context
    const { roles } = query
    const wants = (role: Role.Role) => roles?.includes(role) ?? true
    this.query = query
    const { leafCheck } = toolkitOf(calls.peer)
    this.leaves = leafCheck && new LeafCache(context, leafCheck)
    this.wantsRuns = wants("static_text")
    this.wantsRows = Roles.ofRows.some(wants)
  }

  includes({ presence }: Node) {
    return presence === "shown" || (presence === "closed" && this.query.closedMenus === true)
  }

  /** Reads a node whose presence is known, and what is below it. False if it died, or time ran out, meanwhile. */
  async fill(node: Node, extent: Extent, { isRoot = false, listing }: Start) {
    const { calls } = this.context
    const { toolkit } = node
    const preparing = toolkit.prepare?.(node, calls)
    node.gap = preparing && (await preparing)
    if (node.gap !== undefined) return calls.gap === undefined
    const isAlive = this.describe(node, isRoot)
    if (extent === "below") await this.open(node, isRoot, listing)
    if (node.role === "dialog" && toolkit.isModal) node.isModal ||= await toolkit.isModal(node, calls)
    const withheld = extent === "below" || !isRoot ? toolkit.withheld?.(node, this.context) : undefined
    if (withheld !== undefined) node.gap ??= await withheld
    return isAlive
  }

  /**
   * A walk is not instantaneous: an element that is rebuilt or moved meanwhile can be missed, and browsers give no
   * error for that. So each list of children is read again, and whatever has changed is read anew, until none has.
   */
  async mend() {
    let suspects = this.opened
    for (let round = 1; this.context.calls.gap === undefined; round++) {
      const known = this.opened.length
      const checked = suspects.filter((node) => node.isTorn || this.isWorthChecking(node))
      const changes = await mapLimited(checked, (node) => this.recheck(node))
      const changed = checked.filter((_, index) => changes[index])
      if (changed.length === 0) return
      if (round === mendingRounds) {
        for (const node of changed) node.isTorn = true
        return
      }
      suspects = this.opened.length <= fewContainers ? this.opened : [...changed, ...this.opened.slice(known)]
      suspects = suspects.filter(isAttached)
    }
  }

  get wasSearched() {
    return this.opened.some((node) => node.isSearched)
  }

  get tookShortcut() {
    return this.leaves?.hasTrusted === true || (this.query.mayMiss === true && this.wasSearched)
  }

  /** The nodes whose children were listed and that are still in the tree. */
  get containers() {
    return this.opened.filter((node) => !isControl(node) && isAttached(node))
  }

  /** A read that has taken a shortcut proves no absence, so it need not look for what it may have missed. */
  private isWorthChecking(node: Node) {
    return node.isSearched ? !this.query.mayMiss : !isControl(node) && !this.leaves?.hasTrusted
  }

  private async visit(at: Reference, parent: Node) {
    const { calls } = this.context
    const found = await (KnownContainers.read(calls, at) ?? basics(calls, at, parent.isSearched))
    if (found === undefined) return undefined
    const node = await place(found, parent, this.context)
    this.leaves?.note(node)
    if (!this.includes(node)) return node
    if (calls.gap !== undefined) return undefined
    return (await this.fill(node, parent.isSearched ? "alone" : "below", { listing: found.listing })) ? node : undefined
  }

  private async describe(node: Node, isRoot: boolean) {
    const { context, query } = this
    const isSought = isRoot || query.roles === undefined || node.answersTo(query.roles)
    const reads = isSought ? query.fields.map((field) => Details.read(field, node, context)) : []
    if (this.hasRuns(node)) reads.push(Details.ownText(node, context))
    const more = node.toolkit.describe?.(node, context)
    if (more !== undefined) reads.push(more)
    return reads.length === 0 || (!(await Promise.all(reads)).includes(false) && context.calls.gap === undefined)
  }

  private hasRuns(node: Node) {
    return node.ownsText && this.wantsRuns && !node.isInField && !Roles.fields.includes(node.role)
  }

  private async open(node: Node, isRoot: boolean, listing: Listing) {
    const { toolkit } = node
    if (node.role === "password_field" || (node.count <= 0 && !containers.includes(node.role))) return
    if (node.count > fewRows && !this.wantsRows && toolkit.holdsOnlyRows?.(node)) return
    if (!this.query.closedMenus && toolkit.isClosedMenu?.(node)) return
    if (node.depth >= readLimits.depth || node.parent?.isWithin(node.at)) {
      if (node.count > 0) node.gap = tooDeep
      return
    }
    this.opened.push(node)
    Ancestors.note(this.context.calls.peer, node)
    KnownContainers.note(this.context.calls.peer, node)
    // While a popup is open the root is walked and not searched, since a search would leave out the menu that accounts
    // for the popup.
    const mayStartHere = isRoot && !this.context.hasPopups
    node.isSearched = toolkit.search?.applies(node, this.context, mayStartHere) === true
    const listed = await (node.isSearched ? this.search(node) : Children.list(node, this.context, listing))
    if (this.mayLeaveUnread(node) && listed !== undefined && listed.length > fewFinds) this.unread = listed
    else await this.adopt(node, listed)
  }

  /** A page's text is put together from its pieces, so no one object's name says whether a text is the one sought. */
  private mayLeaveUnread({ isSearched, parent }: Node) {
    const { mayMiss, near, root, titlesFirst } = this.query
    const isOfWindow = parent === undefined && root === undefined && near === undefined
    return isSearched && isOfWindow && mayMiss && titlesFirst && !this.wantsRuns
  }

  private search(node: Node) {
    return node.toolkit.search?.list(node, this.context)
  }

  /** Reads the children that are new to a node. */
  private async adopt(node: Node, listed: Listing) {
    node.isTorn = listed === undefined
    if (listed === undefined) return
    const before = node.listed && new Map(node.children.flatMap((child) => (child ? [[keyOf(child.at), child]] : [])))
    this.room += node.children.length
    const worth = this.leaves === undefined || this.hasRuns(node) ? listed : await this.leaves.worthReading(listed)
    if (worth.length > this.room) node.gap = tooLarge
    const taken = worth.length > this.room ? worth.slice(0, this.room) : worth
    this.room -= taken.length
    node.listed = listed
    node.children = await mapLimited(taken, (at) => before?.get(keyOf(at)) ?? this.visit(at, node))
    node.isTorn = node.children.includes(undefined)
  }

  /** Whether the node's children have changed since they were read. If so, they are read again. */
  private async recheck(node: Node) {
    const { calls } = this.context
    const hidden = node.children.flatMap((child) => (child?.presence === "hidden" ? [child] : []))
    const [listed, ...areHidden] = await Promise.all([
      node.isSearched ? this.search(node) : Children.relist(node, this.context),
      ...hidden.map((child) => this.isStillHidden(child, node)),
    ])
    if (calls.gap !== undefined) return false
    const stirred: Array<Node | undefined> = hidden.filter((_, index) => !areHidden[index])
    const isAsBefore = stirred.length === 0 && Children.areSame(listed, node.listed)
    if (isAsBefore && hasOnlyNullsUnread(node)) {
      node.isTorn = false
      node.shortfalls.push(await Unpublished.nullChild(node, this.context))
    }
    if (isAsBefore && !node.isTorn) return false
    node.children = node.children.map((child) => (stirred.includes(child) ? undefined : child))
    await Promise.all([this.adopt(node, listed), this.hasRuns(node) && Details.ownText(node, this.context)])
    return true
  }

  /** One element may have been shown just as a similar one was hidden, and the walk would then have missed both. */
  private async isStillHidden(node: Node, parent: Node) {
    const { calls } = this.context
    const isSame = node.states.equals(await calls.ask(node.at, Accessible.states))
    return isSame && (await node.toolkit.presence(node, parent, this.context)) === "hidden"
  }
}

/**
 * Whether a node is still among its parent's children, all the way up. The root's ancestors are not walked, so they
 * have no list of children to check.
 */
const isAttached = (node: Node): boolean =>
  node.parent?.listed === undefined || (node.parent.children.includes(node) && isAttached(node.parent))
