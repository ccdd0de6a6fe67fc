import type { Element, Gap, Tree, TreeQuery, WindowFacts } from "deskwait/port"
import type { Errand } from "../atspi/Errand.js"
import type { Reference } from "../atspi/Protocol.js"
import { toolkitOf } from "../toolkits/index.js"
import * as Elements from "./Elements.js"
import * as Lineage from "./Lineage.js"
import type { Node } from "./Node.js"
import * as Probe from "./Probe.js"
import * as Refs from "./Refs.js"
import { Texts } from "./Texts.js"
import { Walk } from "./Walk.js"

const mostNear = 32

const gone: Gap = { reason: "incomplete_read", detail: "the element or its window has gone" }
const frozen: Gap = { reason: "obscured", detail: "the window is minimized, and its app stops updating its tree then" }
const noPage: Gap = {
  reason: "no_accessibility",
  detail: "the window shows no web content yet; if that lasts, start the browser with --force-renderer-accessibility",
}

/** Toolkits give a top-level object all sorts of roles. */
const asWindow = (root: Element, { dialog }: WindowFacts): Element => {
  if (dialog === undefined)
    return ["group", "dialog", "alert", "unknown"].includes(root.role) ? { ...root, role: "window" } : root
  const isModal = dialog.isModal && !root.states.includes("modal")
  return { ...root, role: "dialog", states: isModal ? [...root.states, "modal"] : root.states }
}

/** Reads a window whose frame is known. */
export const read = async (errand: Errand, frame: Reference, window: WindowFacts, query: TreeQuery): Promise<Tree> => {
  const { peer } = errand
  const toolkit = toolkitOf(peer)
  const isWhole = query.roles === undefined && !query.rootOnly && query.fields.includes("title")
  const walk = new Walk({ errand, toolkit, texts: new Texts(errand, toolkit), origin: window.bounds, isWhole }, query)
  const includes = (node: Node) => walk.includes(node)
  const convert = (node: Node) => Elements.from(node, { peer, includes, isCutShort: errand.gap !== undefined })
  const missing = (): Tree => ({ root: undefined, gaps: [errand.gap ?? gone] })

  const readFrom = async (at: Reference, extent: "alone" | "below") => {
    const node = await Lineage.trace(errand, toolkit, at, frame)
    return node && includes(node) && node.isWithin(at) && (await walk.fill(node, extent, true)) ? node : undefined
  }

  const start = query.root === undefined ? { at: frame, isRun: false } : Refs.parse(peer, query.root)
  if (start === undefined) return missing()
  const near =
    query.mayMiss && query.root === undefined && (query.near?.length ?? 0) <= mostNear ? query.near : undefined
  const [root, ...nearby] = await Promise.all([
    readFrom(start.at, (query.rootOnly && !start.isRun) || near ? "alone" : "below"),
    ...(near ?? []).flatMap((ref) => Refs.parse(peer, ref) ?? []).map(({ at }) => readFrom(at, "below")),
  ])
  if (root === undefined) return missing()
  if (near) {
    const inside = nearby.filter((node) => node?.isWithin(frame))
    root.children = inside.flatMap((node) => (node?.parent === undefined ? (node?.children ?? []) : [node]))
  } else {
    await walk.mend()
    if (toolkit.isSilent && !query.rootOnly) Probe.remember(peer, root, walk.containers)
  }

  const { element, found } = convert(root)
  const isFrame = root.parent === undefined
  const isStale = toolkit.freezesOffScreen && window.isMinimized
  const lacksPage =
    toolkit.isBrowser && isFrame && !found.page && !found.modalDialog && !window.dialog && !near && !query.rootOnly
  const gaps = [errand.gap, isStale && frozen, lacksPage && !errand.gap && !element.gaps && noPage].flatMap(
    (gap) => gap || [],
  )
  const obscured = toolkit.isBrowser && found.modalDialog && { gaps: [...(element.gaps ?? []), Elements.behindDialog] }
  const top = { ...(isFrame ? asWindow(element, window) : element), ...obscured }
  const sought = start.isRun ? top.children.find(({ ref }) => ref === query.root) : top
  const mayHaveMissed = near !== undefined || (query.mayMiss && walk.wasSearched)
  return sought === undefined ? missing() : { root: sought, gaps, isStale, mayHaveMissed }
}
