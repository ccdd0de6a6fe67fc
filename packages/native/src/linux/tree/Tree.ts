import type { Element, ElementGap, ElementRef, Gap, Tree, TreeQuery, WindowFacts } from "deskwait/port"
import type { CallBatch } from "../atspi/CallBatch.js"
import * as NativeRole from "../atspi/NativeRole.js"
import { Accessible, type Reference } from "../atspi/Protocol.js"
import { isSame, type Node } from "../node/Node.js"
import { toolkitOf, type Visit } from "../toolkits/index.js"
import * as Ancestors from "./Ancestors.js"
import type { Context } from "./Details.js"
import * as Elements from "./Elements.js"
import * as Poller from "./Poller.js"
import * as Refs from "./Refs.js"
import { Texts } from "./Texts.js"
import { type Extent, Walk } from "./Walk.js"

const mostNear = 32

const gone: Gap = { reason: "incomplete_read", detail: "the element or its window has gone" }
const behindDialog: ElementGap = {
  reason: "obscured",
  detail: "a modal dialog hides the page behind it",
  hides: "children",
}

const containerRoles = ["group", "dialog", "alert", "unknown"]

/** Toolkits give a top-level object all sorts of roles. */
const asWindow = (root: Element, { dialog }: WindowFacts): Element => {
  if (dialog === undefined) return containerRoles.includes(root.role) ? { ...root, role: "window" } : root
  const isModal = dialog.isModal && !root.states.includes("modal")
  return { ...root, role: "dialog", states: isModal ? [...root.states, "modal"] : root.states }
}

/** Browsers drop a page from the tree while a dialog is over it, and before they have built it. */
const pageGap = (found: Elements.Found, expectsPage: boolean) => {
  if (found.modalDialog || (found.dialog && expectsPage && !found.page)) return behindDialog
  return expectsPage && !found.page ? Elements.unbuilt : undefined
}

/** One read of a window whose frame is known. */
class Read {
  private readonly calls: CallBatch
  private readonly context: Context
  private readonly walk: Walk

  constructor(
    visit: Visit,
    private readonly frame: Reference,
    private readonly query: TreeQuery,
  ) {
    const { calls } = visit
    const toolkit = toolkitOf(calls.peer)
    const isWhole = query.roles === undefined && !query.rootOnly && query.fields.includes("title")
    this.calls = calls
    this.context = { ...visit, toolkit, texts: new Texts(calls, toolkit), isWhole }
    this.walk = new Walk(this.context, query)
  }

  /** The frame, with just these elements below it. */
  async near(refs: ReadonlyArray<ElementRef>): Promise<Tree> {
    const places = refs.flatMap((ref) => Refs.parse(this.calls.peer, ref)?.at ?? [])
    const [root, ...nodes] = await Promise.all([
      this.from(this.frame, "alone"),
      ...places.map((at) => this.from(at, "below")),
    ])
    if (root === undefined) return this.missing()
    root.children = nodes
      .filter((node) => node?.isWithin(this.frame))
      .flatMap((node) => (node?.parent ? [node] : node?.children))
    return { ...this.tree(root, false), mayHaveMissed: true }
  }

  async window(): Promise<Tree> {
    const { toolkit, window } = this.context
    const extent = this.query.rootOnly ? "alone" : "below"
    const [root, popups] = await Promise.all([this.from(this.frame, extent), extent === "below" ? this.popups() : []])
    if (root === undefined) return this.missing()
    await this.finish(root)
    root.children = [...root.children, ...popups]
    return this.tree(root, toolkit.isBrowser === true && extent === "below" && window.dialog === undefined)
  }

  async element(ref: ElementRef): Promise<Tree> {
    const place = Refs.parse(this.calls.peer, ref)
    const root = place && (await this.from(place.at, this.query.rootOnly && !place.isRun ? "alone" : "below"))
    if (root === undefined) return this.missing()
    await this.finish(root)
    const tree = this.tree(root, false)
    const sought = place?.isRun ? tree.root?.children.find((run) => run.ref === ref) : tree.root
    return sought === undefined ? this.missing() : { ...tree, root: sought }
  }

  private async from(at: Reference, extent: Extent) {
    const node = await Ancestors.trace(this.context, at, this.frame)
    return node && this.walk.includes(node) && (await this.walk.fill(node, extent, true)) ? node : undefined
  }

  /** A context menu is a top-level object of its own, and belongs to the window that has the focus. */
  private async popups() {
    const { calls, toolkit, window } = this.context
    const tops =
      window.isKey && toolkit.helper && !toolkit.isBrowser ? await calls.ask(calls.peer.root, Accessible.children) : []
    const popups = (tops ?? [])
      .filter((at) => !isSame(at, this.frame))
      .map(async (at) => {
        const native = NativeRole.nameOf((await calls.ask(at, Accessible.role)) ?? 0)
        return toolkit.helper?.({ native, name: "" }) === "popup" ? this.from(at, "below") : undefined
      })
    return Promise.all(popups)
  }

  private async finish(root: Node) {
    await this.walk.mend()
    if (this.context.toolkit.isSilent && !this.query.rootOnly)
      Poller.remember(this.calls.peer, root, this.walk.containers)
  }

  private tree(root: Node, expectsPage: boolean): Tree {
    const { calls, toolkit, window } = this.context
    const includes = (node: Node) => this.walk.includes(node)
    const { element, found } = Elements.from(root, {
      peer: calls.peer,
      includes,
      isCutShort: calls.gap !== undefined,
    })
    const top = isSame(root.at, this.frame) ? asWindow(element, window) : element
    const gap = toolkit.isBrowser && pageGap(found, expectsPage && !calls.gap && !element.gaps)
    return {
      root: gap ? { ...top, gaps: [...(top.gaps ?? []), gap] } : top,
      gaps: calls.gap ? [calls.gap] : [],
      mayHaveMissed: this.query.mayMiss && this.walk.wasSearched,
    }
  }

  private missing(): Tree {
    return { root: undefined, gaps: [this.calls.gap ?? gone] }
  }
}

export const read = (visit: Visit, frame: Reference, query: TreeQuery) => {
  const { mayMiss, near, root } = query
  const reading = new Read(visit, frame, query)
  if (root !== undefined) return reading.element(root)
  return mayMiss && near !== undefined && near.length <= mostNear ? reading.near(near) : reading.window()
}
