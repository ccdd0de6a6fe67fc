/** A page leaves the tree, wholly or in part, while a dialog or a menu is open over it. */
import type { ElementGap } from "deskwait/port"
import type { CallBatch } from "../../atspi/CallBatch.js"
import { type Reference, Text } from "../../atspi/Protocol.js"
import { isSame, type Node } from "../../node/Node.js"
import { embedded } from "../../node/Texts.js"
import * as Lookups from "./Lookups.js"

export const behindDialog: ElementGap = {
  reason: "obscured",
  detail: "a modal dialog hides the page behind it",
  hides: "children",
}
const behindPopup: ElementGap = {
  reason: "obscured",
  detail: "a menu or a dialog is open, and the page around it has been marked as hidden",
  hides: "children",
}

/** Libraries that hide a page leave its live regions, and pad the popup with empty elements that catch the focus. */
const leftBehind = /^(status bar|log|notification|alert|tool tip|dialog|menu)$/
/** More objects than this around a popup are a page. */
const mostAround = 32

const hasWords = async (calls: CallBatch, at: Reference) =>
  ((await calls.ask(at, Text.all)) ?? "").replaceAll(embedded, "").trim() !== ""

/** Whether a document holds anything of its own beside the popup, whose ancestors are `line`. */
const hasContentBeside = async (calls: CallBatch, popup: Reference, line: ReadonlyArray<Reference>) => {
  let room = mostAround
  const isContent = async (at: Reference): Promise<boolean> => {
    if (isSame(at, popup)) return false
    if (!line.some((each) => isSame(at, each))) {
      const [native, states, attributes, box] = await Promise.all([
        Lookups.native(calls, at),
        Lookups.states(calls, at),
        Lookups.attributes(calls, at),
        Lookups.box(calls, at),
      ])
      const isForScreenReaders = box !== undefined && Math.max(box.width, box.height) <= 2
      // The button that opened the popup is often spared too.
      if (leftBehind.test(native) || attributes.has("live") || states?.has("expanded") || isForScreenReaders)
        return false
      if (native !== "section" && native !== "panel") return native !== "static" || hasWords(calls, at)
      if (await hasWords(calls, at)) return true
    } else if ((await Lookups.count(calls, at)) > 0 && (await hasOwnWords(at))) return true
    room -= await Lookups.count(calls, at)
    return room < 0 || (await Promise.all((await Lookups.children(calls, at)).map(isContent))).includes(true)
  }
  // WebKit repeats a popup's text in its ancestors', with a line break after it.
  const hasOwnWords = async (at: Reference) =>
    (await calls.ask(at, Text.all))?.includes(embedded) && hasWords(calls, at)
  return isContent(line.at(-1) ?? popup)
}

const isPopup = async ({ at, native, role, states }: Node, calls: CallBatch) => {
  if (role === "dialog" || native === "menu") return true
  if (native !== "list box") return false
  // A list box may be all that a page ever had. As a popup it has taken the focus, and is a child of no form.
  const options = (await Lookups.count(calls, at)) <= 1_000 ? await Lookups.children(calls, at) : []
  const focus = await Promise.all(options.map(async (each) => (await Lookups.states(calls, each))?.has("focused")))
  return (
    (states.has("focused") || focus.includes(true)) && (await Lookups.attributes(calls, at)).get("tag") !== "select"
  )
}

/** Why a document, of which these are the shown nodes, may have more than is in the tree. */
export const gapOf = async (nodes: ReadonlyArray<Node>, calls: CallBatch) => {
  if (nodes.some(({ isModal, role }) => role === "dialog" && isModal)) return behindDialog
  // On a page that is hidden there is little else, so the first few candidates are enough.
  const candidates = nodes
    .filter(({ native, role }) => role === "dialog" || /^(menu|list box)$/.test(native))
    .slice(0, 4)
  const areAlone = candidates.map(async (node) => {
    const line = await Lookups.ancestorsInPage(calls, node.at)
    return line.length > 0 && !(await hasContentBeside(calls, node.at, line)) && isPopup(node, calls)
  })
  return (await Promise.all(areAlone)).includes(true) ? behindPopup : undefined
}
