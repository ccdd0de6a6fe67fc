/** Turns what a walk found into the port's elements. */
import type { Element, ElementGap, State } from "deskwait/port"
import type { Peer } from "../atspi/Peer.js"
import type { Node } from "../node/Node.js"
import * as Refs from "./Refs.js"
import { embedded } from "./Texts.js"

const torn: ElementGap = {
  reason: "incomplete_read",
  detail: "part of the window kept changing, or did not answer, while it was read",
  hides: "children",
}
export const unbuilt: ElementGap = {
  reason: "no_accessibility",
  detail: "the web content has no tree yet; if that lasts, start the browser with --force-renderer-accessibility",
  hides: "children",
}

const statesOf = (node: Node) => {
  const { native, role, states } = node
  const found: Array<State> = []
  if (node.isEnabled) found.push("enabled")
  if (states.has("focused")) found.push("focused")
  if (states.has("checked") || (role === "toggle_button" && states.has("pressed"))) found.push("checked")
  if (states.has("selected")) found.push("selected")
  if (states.has("expanded")) found.push("expanded")
  if (states.has("busy")) found.push("busy")
  if (node.isModal) found.push("modal")
  if (states.has("isDefault")) found.push("default")
  if (native === "file chooser") found.push("file_dialog")
  if (node.details.isInline || (node.isInPage && role === "static_text")) found.push("inline")
  if (node.presence === "closed") found.push("in_closed_menu")
  return found
}

const run = (holder: string, index: number, title: string, { isEnabled }: Node): Element => ({
  ref: Refs.ofRun(holder, index),
  role: "static_text",
  nativeRole: "static",
  title,
  states: isEnabled ? ["enabled", "inline"] : ["inline"],
  children: [],
})

interface Conversion {
  readonly peer: Peer
  readonly includes: (node: Node) => boolean
  /** The read was cut short, which the tree's own gap explains better than one on each element. */
  readonly isCutShort: boolean
}

/** What was met below the root. */
export interface Found {
  page: boolean
  dialog: boolean
  modalDialog: boolean
}

export const from = (root: Node, { includes, isCutShort, peer }: Conversion) => {
  const seen = new Set<string>()
  const found: Found = { page: false, dialog: false, modalDialog: false }

  const convert = (node: Node, ref: string): Element => {
    const { details } = node
    const runs = details.text?.split(embedded) ?? []
    const children: Array<Element> = []
    const addRun = (index: number) => {
      if (runs[index]) children.push(run(ref, index, runs[index], node))
    }
    for (const [index, child] of node.children.entries()) {
      addRun(index)
      // A rich field's text is its value.
      if (!child || !includes(child) || (child.isInField && child.isInPage && child.role === "static_text")) continue
      // An element that moved during the walk may have been met twice.
      const childRef = Refs.of(peer, child.at)
      if (child.gap !== undefined || seen.size < seen.add(childRef).size) children.push(convert(child, childRef))
    }
    for (let index = node.children.length; index < runs.length; index++) addRun(index)

    found.page ||= node.isPage
    found.dialog ||= node !== root && node.role === "dialog"
    found.modalDialog ||= node !== root && node.role === "dialog" && node.isModal
    const isLoading = node.isPage && node.count === 0 && node.states.has("busy")
    const hasGaps = node.gap || details.gap || node.isTorn || isLoading
    return {
      ref,
      role: node.role,
      nativeRole: node.native,
      title: details.title,
      titleSource: details.titleSource,
      description: details.description,
      value: details.value,
      identifier: details.identifier,
      bounds: details.bounds,
      states: statesOf(node),
      children,
      gaps: hasGaps
        ? [node.gap, details.gap, node.isTorn && !isCutShort && torn, isLoading && unbuilt].flatMap((gap) => gap || [])
        : undefined,
    }
  }

  return { element: convert(root, Refs.of(peer, root.at)), found }
}
