/** Asks whether the pages that a read found account for what is on screen, and adds a gap wherever they do not. */
import type { Bounds, ElementGap } from "deskwait/port"
import type { CallBatch } from "../../atspi/CallBatch.js"
import type { Peer } from "../../atspi/Peer.js"
import { Text } from "../../atspi/Protocol.js"
import * as Boxes from "../../node/Boxes.js"
import { isSame, type Node } from "../../node/Node.js"
import type { Visit } from "../../node/Toolkit.js"
import * as Unpublished from "../../node/Unpublished.js"
import * as Aria from "./Aria.js"
import type { Engine } from "./Engine.js"
import { type Finding, Survey } from "./Layout.js"
import * as Lookups from "./Lookups.js"
import * as Nesting from "./Nesting.js"
import * as Placeholders from "./Placeholders.js"
import * as Popups from "./Popups.js"
import * as Subframes from "./Subframes.js"

export const unbuilt: ElementGap = {
  reason: "no_accessibility",
  detail: "the web content has no tree yet; if that lasts, start the browser with --force-renderer-accessibility",
  hides: "children",
}
const loading: ElementGap = { reason: "incomplete_read", detail: "the page is still loading", hides: "children" }
const blank = Unpublished.gap("no_accessibility", "the page publishes nothing, though it may draw on a canvas")

/**
 * The shown nodes of one document, without those of its frames. `top` is the document, or the read's root inside it.
 */
const ownNodes = (top: Node, into: Array<Node> = []) => {
  for (const child of top.shownChildren) {
    into.push(child)
    if (!child.isPage) ownNodes(child, into)
  }
  return into
}

const ancestorsOf = ({ parent }: Node): Array<Node> => (parent ? [parent, ...ancestorsOf(parent)] : [])

/**
 * The documents that have been seen to hold something. If one of them is now empty, its content was removed, and is not
 * just unpublished.
 */
const filled = new WeakMap<Peer, Set<string>>()
const mostRemembered = 1_024

const isBlank = async ({ at, count, details }: Node, calls: CallBatch) => {
  const known = filled.get(calls.peer) ?? new Set<string>()
  if (known.size === mostRemembered) known.clear()
  if (count > 0 || details.text?.trim()) filled.set(calls.peer, known.add(at.path))
  if (known.has(at.path)) return false
  const [address, box, length] = await Promise.all([
    Subframes.addressOf(calls, at),
    Lookups.box(calls, at),
    calls.ask(at, Text.length),
  ])
  return !length && Boolean(address) && address !== "about:blank" && Math.min(box?.width ?? 0, box?.height ?? 0) >= 80
}

/**
 * While Chromium is turning accessibility on, a tab holds a stand-in for its document, with no content, address or
 * size.
 */
const isStandIn = async ({ at, count }: Node, calls: CallBatch) =>
  count === 0 && !(await Lookups.box(calls, at)) && !(await Subframes.addressOf(calls, at))

/**
 * The shortest of the boxes that a node is seen through, cut to the window's height. The cut is needed because WebKit
 * gives a document the height of all its content.
 */
const viewOf = async (node: Node, visit: Visit) => {
  const { calls, window } = visit
  const around = [node, ...ancestorsOf(node)].filter(({ isInPage, isPage }) => isInPage || isPage)
  const line = node.isPage ? [node] : around.slice(0, around.findIndex(({ isPage }) => isPage) + 1)
  const boxes = await Promise.all(line.map(({ at }) => Lookups.box(calls, at)))
  const lowest = boxes.reduce<Bounds | undefined>(
    (low, box) => (box && (!low || box.height < low.height) ? box : low),
    undefined,
  )
  const tallest = (window.bounds?.height ?? Number.POSITIVE_INFINITY) / (await Boxes.scaleOf(node, visit))
  return lowest && { box: { ...lowest, height: Math.min(lowest.height, tallest) }, isPage: lowest === boxes.at(-1) }
}

/**
 * Adds a gap for whatever is drawn in a document and not published. A search leaves out most elements, so the gaps that
 * belong to those are put on `top`.
 */
const survey = async (top: Node, nodes: ReadonlyArray<Node>, visit: Visit, engine: Engine) => {
  const { calls } = visit
  const layout = new Survey(calls, engine)
  const view = await viewOf(top, visit)
  if (view !== undefined) await layout.from(top.at, view.box, view.isPage)
  // The survey of the layout skips small elements and long runs of rows, which may yet hold a large canvas. So each
  // canvas is surveyed by itself.
  const paintings = new Survey(calls, engine)
  const canvases = nodes.filter(({ native }) => native === "canvas" || native === "embedded")
  await Promise.all(canvases.map(({ at }) => view && paintings.from(at, view.box, true)))
  const articles = nodes.filter(({ native }) => native === "article").slice(0, 8)
  const feeds = await Promise.all(articles.map(({ at }) => Aria.undrawnArticles(at, calls)))

  // The page behind a modal dialog has left the tree, so what holds the dialog only seems to be an empty list.
  const modal = nodes.findLast(({ isModal, role }) => role === "dialog" && isModal)
  const aroundModal = modal ? await Lookups.ancestorsInPage(calls, modal.at) : []

  const place = async ({ at, gap }: Finding) => {
    if (gap.reason === "virtualized" && aroundModal.some((each) => isSame(each, at))) return
    const node = [top, ...nodes].find((each) => isSame(each.at, at))
    const isLeftOut = node === undefined && top.isSearched && !(await engine.collapsed?.hides(calls, at))
    const holder = isLeftOut ? top : node
    const isKnown = holder?.gap?.reason === gap.reason || holder?.shortfalls.some(({ detail }) => detail === gap.detail)
    if (!isKnown) holder?.shortfalls.push(gap)
  }
  await Promise.all(
    [...layout.findings, ...paintings.findings, ...feeds.filter((feed) => feed !== undefined)].map(place),
  )
}

const auditDocument = async (top: Node, visit: Visit, engine: Engine) => {
  const { calls, query } = visit
  const page = top.isPage ? top : top.above(({ isPage }) => isPage)
  if (page && top.isSearched) await engine.collapsed?.sift(ownNodes(top), page.at, calls)
  const nodes = ownNodes(top)
  if (page && (page.states.has("busy") || engine.isLoading?.(page, calls))) top.shortfalls.push(loading)
  if (query.rootOnly) return

  const provesAbsence = !query.mayMiss || !top.isSearched
  const [popup, isUnfilled] = await Promise.all([
    provesAbsence ? Popups.gapOf(top, nodes, visit) : Popups.modalGapOf(nodes, visit),
    top.isPage && top.gap === undefined && isBlank(top, calls),
    provesAbsence && survey(top, nodes, visit, engine),
  ])
  if (popup !== undefined) top.shortfalls.push(popup)
  if (isUnfilled && !top.shortfalls.includes(loading)) top.shortfalls.push(blank)

  const only = engine.inexpressible.filter((role) => query.roles?.includes(role))
  if (only.length === 0) return
  const gap = Unpublished.gap(
    "no_accessibility",
    `a page does not publish every ${only.join(" or ")} that it has`,
    only,
  )
  top.children = [...top.children, Placeholders.make(top, top.at, gap)]
}

/** Browsers drop a page from the tree while a dialog of their own is over it, and before they have built it. */
const auditWindow = async (top: Node, nodes: ReadonlyArray<Node>, visit: Visit) => {
  const { calls, query, window } = visit
  const dialogs = ownNodes(top).filter(({ role }) => role === "dialog")
  const isWhole =
    !query.rootOnly && query.root === undefined && (top.parent !== undefined || window.dialog === undefined)
  const standIns = await Promise.all(nodes.filter(({ isPage }) => isPage).map((page) => isStandIn(page, calls)))
  const lacksPage = isWhole && !calls.gap && !top.gap && !top.isTorn && standIns.every(Boolean)
  const front = dialogs.findLast(({ isModal }) => isModal || lacksPage)
  if (front !== undefined) top.shortfalls.push(await Popups.behindDialog(front, visit))
  else if (lacksPage) top.shortfalls.push(unbuilt)
}

/**
 * Hides the frames whose trees are out of date, since a browser's search finds elements in those too. The element that
 * holds each such frame carries the gap.
 */
const dropFrozen = (top: Node, calls: CallBatch) =>
  Promise.all(
    top
      .shownTree()
      .filter((node) => node !== top && node.isPage)
      .map(async (node) => {
        if (await Subframes.isFrozen(calls, node.at)) node.presence = "hidden"
      }),
  )

export const run = (engine: Engine) => async (top: Node, visit: Visit) => {
  const { calls } = visit
  const searched = top.shownTree().filter(({ isSearched }) => isSearched)
  await Promise.all(searched.map((node) => Nesting.restore(node, calls)))
  if (engine.freezesFrames && searched.length > 0) await dropFrozen(top, calls)
  const nodes = top.shownTree()
  const isInsidePage = top.isInPage || top.isPage
  if (!isInsidePage) await auditWindow(top, nodes, visit)
  await engine.arrangeText(
    nodes.filter(({ isInPage, isPage }) => isInPage || isPage),
    visit,
  )
  const documents = nodes.filter((node) => node.isPage || (node === top && isInsidePage))
  await Promise.all(documents.map((each) => auditDocument(each, visit, engine)))
}
