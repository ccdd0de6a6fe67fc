/** Turns what a walk found into the port's elements. */
import type { Element, ElementGap, State } from "deskwait/port"
import type { Peer } from "../atspi/Peer.js"
import type { Node } from "../node/Node.js"
import { embedded } from "../node/Texts.js"
import * as Refs from "./Refs.js"

const torn: ElementGap = {
  reason: "incomplete_read",
  detail: "part of the window kept changing, or did not answer, while it was read",
  hides: "children",
}

const statesOf = (node: Node) => {
  const { native, role, states } = node
  const found: Array<State> = []
  if (node.isEnabled) found.push("enabled")
  if (states.has("focused")) found.push("focused")
  if (states.has("checked") || (role === "toggle_button" && states.has("pressed"))) found.push("checked")
  if (states.has("selected") || node.toolkit.isSelected?.(node)) found.push("selected")
  if (states.has("expanded")) found.push("expanded")
  if (states.has("busy") || node.details.isBusy) found.push("busy")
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
  /** Whether the read was cut short. The tree's own gap then explains what is missing, so torn elements get no gap. */
  readonly isCutShort: boolean
}

export const from = (root: Node, { includes, isCutShort, peer }: Conversion) => {
  const seen = new Set<string>()

  const convert = (node: Node, ref: string): Element => {
    const { details } = node
    const runs = details.text?.split(embedded) ?? []
    const children: Array<Element> = []
    const addRun = (index: number) => {
      if (runs[index]) children.push(run(ref, index, runs[index], node))
    }
    for (const [index, child] of node.children.entries()) {
      addRun(index)
      // The text inside a page's field is reported as the field's value, and not again as its children.
      if (!child || !includes(child) || (child.isInField && child.isInPage && child.role === "static_text")) continue
      // An element that moved during the walk may have been met twice.
      const childRef = Refs.of(peer, child.at)
      if (child.gap !== undefined || seen.size < seen.add(childRef).size) children.push(convert(child, childRef))
    }
    for (let index = node.children.length; index < runs.length; index++) addRun(index)
    if (node.toolkit.listsBackwards?.(node)) children.reverse()

    const hasGaps = node.gap || details.gap || node.isTorn || node.shortfalls.length > 0
    return {
      ref,
      role: node.role,
      alsoRoles: node.alsoRoles,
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
        ? [node.gap, details.gap, node.isTorn && !isCutShort && torn, node.shortfalls].flatMap((gap) => gap || [])
        : undefined,
    }
  }

  return convert(root, Refs.of(peer, root.at))
}
