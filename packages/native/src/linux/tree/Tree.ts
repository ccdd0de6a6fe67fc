import type { Element, ElementRef, Gap, Tree, TreeQuery, WindowFacts } from "deskwait/port"
import type { CallBatch } from "../atspi/CallBatch.js"
import * as NativeRole from "../atspi/NativeRole.js"
import { Accessible, Component, isReal, type Reference } from "../atspi/Protocol.js"
import * as Audit from "../audit/index.js"
import * as Popups from "../audit/Popups.js"
import { isSame, type Node } from "../node/Node.js"
import { Texts } from "../node/Texts.js"
import { toolkitOf, type Visit } from "../toolkits/index.js"
import * as OutOfSight from "../toolkits/web/OutOfSight.js"
import type { Popup } from "../x11/Popups.js"
import * as Ancestors from "./Ancestors.js"
import * as Elements from "./Elements.js"
import * as Poller from "./Poller.js"
import * as Recheck from "./Recheck.js"
import * as Refs from "./Refs.js"
import { type Extent, Walk } from "./Walk.js"

const mostNear = 32

const gone: Gap = { reason: "incomplete_read", detail: "the element or its window has gone" }

const containerRoles = ["group", "dialog", "alert", "unknown"]

/** Gives the root the role of a window or a dialog, since toolkits give a top-level object all sorts of roles. */
const asWindow = (root: Element, { dialog }: WindowFacts): Element => {
  if (dialog === undefined) return containerRoles.includes(root.role) ? { ...root, role: "window" } : root
  const isModal = dialog.isModal && !root.states.includes("modal")
  return { ...root, role: "dialog", states: isModal ? [...root.states, "modal"] : root.states }
}

interface Setting extends Pick<Visit, "calls" | "scale" | "window"> {
  /** The window's open popups. Undefined where the system does not tell which there are. */
  readonly popups: ReadonlyArray<Popup> | undefined
}

/** One read of a window whose frame is known. */
class Read {
  private readonly calls: CallBatch
  private readonly context: Visit
  private readonly walk: Walk
  private readonly popups: Setting["popups"]
  private wasRechecked = false

  constructor(
    { popups, ...visit }: Setting,
    private readonly frame: Reference,
    private readonly query: TreeQuery,
  ) {
    const { calls } = visit
    const isWhole = query.roles === undefined && !query.rootOnly && query.fields.includes("title")
    this.calls = calls
    this.context = { ...visit, query, texts: new Texts(calls), isWhole, hasPopups: Boolean(popups?.length) }
    this.popups = popups
    this.walk = new Walk(this.context)
  }

  /** Reads the frame with only these elements below it, for a quick search near what hints have named. */
  async near(refs: ReadonlyArray<ElementRef>): Promise<Tree> {
    const places = refs.flatMap((ref) => Refs.parse(this.calls.peer, ref)?.at ?? [])
    const readOutermost = async () => {
      const traced = await Promise.all(places.map((at) => this.trace(at)))
      // A change of layout names a container and those round it, and what is in them need be read only once.
      const outermost = traced.filter((node) => !traced.some((other) => other && node?.parent?.isWithin(other.at)))
      return Promise.all(outermost.map((node) => this.filled(node, "below")))
    }
    const [root, nodes] = await Promise.all([this.from(this.frame, "alone"), readOutermost()])
    if (root === undefined) return this.missing()
    root.children = nodes
      .filter((node) => node?.isWithin(this.frame))
      .flatMap((node) => (node?.parent ? [node] : node?.children))
    return { ...this.tree(root), mayHaveMissed: true, isNested: false }
  }

  async window(): Promise<Tree> {
    const extent = this.query.rootOnly ? "alone" : "below"
    const [root, popups] = await Promise.all([
      this.from(this.frame, extent),
      extent === "below" ? this.popupTrees() : [],
    ])
    if (root === undefined) return this.missing()
    if (this.walk.unread !== undefined) return this.titlesOnly(root, this.walk.unread)
    await this.finish(root)
    root.children = [...root.children, ...popups]
    const tree = this.tree(root)
    const standIns = this.popups?.length ? await Popups.uncovered(this.popups, root, this.context) : []
    if (tree.root === undefined || standIns.length === 0) return tree
    return { ...tree, root: { ...tree.root, children: [...tree.root.children, ...standIns] } }
  }

  async element(ref: ElementRef): Promise<Tree> {
    const place = Refs.parse(this.calls.peer, ref)
    const root = place && (await this.from(place.at, this.query.rootOnly && !place.isRun ? "alone" : "below"))
    if (root === undefined) return this.missing(place && (await OutOfSight.gapAt(place.at, this.calls)))
    await this.finish(root)
    const tree = this.tree(root)
    const sought = place?.isRun ? tree.root?.children.find((run) => run.ref === ref) : tree.root
    return sought === undefined ? this.missing() : { ...tree, root: sought }
  }

  private async from(at: Reference, extent: Extent) {
    return this.filled(await this.trace(at), extent)
  }

  private trace(at: Reference) {
    return Ancestors.trace(this.context, at, this.frame)
  }

  private async filled(node: Node | undefined, extent: Extent) {
    return node && this.walk.includes(node) && (await this.walk.fill(node, extent, { isRoot: true })) ? node : undefined
  }

  /**
   * A context menu, a tooltip or a dialog that bypasses the window manager is a top-level object of its own. Where the
   * system does not tell whose popups are open, they are taken for those of the window that has the focus.
   */
  private async popupTrees() {
    const { context, popups } = this
    const { calls, window } = context
    const { helper, search } = toolkitOf(calls.peer)
    const mayHaveSome = popups === undefined ? window.isKey && helper && !search : popups.length > 0
    const isPopup = async (at: Reference) => {
      const [role = 0, box] = await Promise.all([
        calls.ask(at, Accessible.role),
        popups && calls.ask(at, Component.onScreen),
      ])
      return (
        helper?.({ native: NativeRole.nameOf(role), name: "" }) === "popup" ||
        (box !== undefined && popups?.some((popup) => Popups.isOutlinedBy(popup, box, context)) === true)
      )
    }
    const tops = (mayHaveSome && (await calls.ask(calls.peer.root, Accessible.children))) || []
    const others = tops.filter((at) => !isSame(at, this.frame))
    const trees = await Promise.all(
      others.map(async (at) => ((await isPopup(at)) ? this.from(at, "below") : undefined)),
    )
    return trees.filter((tree) => tree !== undefined)
  }

  private async titlesOnly(root: Node, found: ReadonlyArray<Reference>): Promise<Tree> {
    const { calls } = this
    const titled = async (at: Reference) => ({
      ref: Refs.of(calls.peer, at),
      title: await calls.ask(at, Accessible.name),
    })
    const all = await Promise.all(found.filter(isReal).map(titled))
    return {
      ...this.tree(root),
      candidates: all.flatMap(({ ref, title }) => (title === undefined ? [] : [{ ref, title }])),
    }
  }

  private async finish(root: Node) {
    await this.walk.mend()
    this.wasRechecked = this.walk.wasSearched && !this.context.hasPopups && (await Recheck.finds(root, this.context))
    await Audit.run(root, this.context)
    if (root.toolkit.isSilent && !this.query.rootOnly)
      Poller.remember(this.calls.peer, root, { window: this.context.window, containers: this.walk.containers })
  }

  private tree(root: Node): Tree {
    const { calls, window } = this.context
    const element = Elements.from(root, {
      peer: calls.peer,
      includes: (node) => this.walk.includes(node),
      isCutShort: calls.gap !== undefined,
    })
    return {
      root: isSame(root.at, this.frame) ? asWindow(element, window) : element,
      gaps: calls.gap ? [calls.gap] : [],
      mayHaveMissed: this.walk.tookShortcut,
      isNested: !this.walk.wasSearched,
      wasRechecked: this.wasRechecked,
    }
  }

  private missing(why = gone): Tree {
    return { root: undefined, gaps: [this.calls.gap ?? why] }
  }
}

export const read = (visit: Setting, frame: Reference, query: TreeQuery) => {
  const { mayMiss, near, root } = query
  const reading = new Read(visit, frame, query)
  if (root !== undefined) return reading.element(root)
  return mayMiss && near !== undefined && near.length <= mostNear ? reading.near(near) : reading.window()
}
