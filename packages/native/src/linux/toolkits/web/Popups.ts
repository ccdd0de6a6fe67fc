/** A page leaves the tree, wholly or in part, while a dialog or a menu is open over it. */
import type { ElementGap } from "deskwait/port"
import type { CallBatch } from "../../atspi/CallBatch.js"
import { type Reference, Text } from "../../atspi/Protocol.js"
import { isSame, type Node } from "../../node/Node.js"
import { embedded } from "../../node/Texts.js"
import type { Visit } from "../../node/Toolkit.js"
import * as Unpublished from "../../node/Unpublished.js"
import * as Lookups from "./Lookups.js"
import * as Sections from "./Sections.js"

const obscured = (detail: string): ElementGap => ({ reason: "obscured", detail, hides: "children" })

export const behindDialog = async (dialog: Node, visit: Visit) =>
  obscured(`${await Unpublished.areaOf(dialog, visit)} is modal, and hides the page behind it`)

const behindPopup = async (popup: Node, visit: Visit) =>
  obscured(`${await Unpublished.areaOf(popup, visit)} is open, and the page around it has been marked as hidden`)

/**
 * These roles do not count as content beside a popup. Libraries that hide a page leave its live regions in the tree,
 * and pad the popup with empty elements that catch the focus.
 */
const leftBehind = /^(status bar|log|notification|alert|tool tip|dialog|menu)$/
/** If more objects than this lie around a popup, the page is taken to be still in the tree. */
const mostAround = 32

const mostOptions = 300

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
      // The button that opened the popup, which is marked as expanded, is often left in the tree too.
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
  // A list box may be a page's only content, so it counts as a popup only if it has taken the focus.
  const options = (await Lookups.count(calls, at)) <= mostOptions ? await Lookups.children(calls, at) : []
  const focus = await Promise.all(options.map(async (each) => (await Lookups.states(calls, each))?.has("focused")))
  return (
    (states.has("focused") || focus.includes(true)) && (await Lookups.attributes(calls, at)).get("tag") !== "select"
  )
}

export const modalGapOf = (nodes: ReadonlyArray<Node>, visit: Visit) => {
  const modal = nodes.findLast(({ isModal, role }) => role === "dialog" && isModal)
  return modal && behindDialog(modal, visit)
}

/**
 * Gives a gap if a popup may have hidden a part of a document. `top` is the document or an element in it, and `nodes`
 * are the shown nodes below `top`.
 */
export const gapOf = async (top: Node, nodes: ReadonlyArray<Node>, visit: Visit) => {
  const { calls } = visit
  const modalGap = modalGapOf(nodes, visit)
  if (modalGap !== undefined) return modalGap
  // Popups are added at the end of a page, so only the last few candidates are checked.
  const candidates = nodes.filter(({ native, role }) => role === "dialog" || /^(menu|list box)$/.test(native)).slice(-4)
  const areOpen = await Promise.all(candidates.map((node) => isPopup(node, calls)))
  const popups = candidates.filter((_, index) => areOpen[index])
  const isAlone = async ({ at }: Node) => {
    const line = await Lookups.ancestorsInPage(calls, at)
    return line.length > 0 && !(await hasContentBeside(calls, at, line))
  }
  const signs = [
    ...popups.map(isAlone),
    top.isPage &&
      Sections.isAnyHidden(
        calls,
        top.at,
        popups.map(({ at }) => at),
      ),
  ]
  const front = popups.at(-1)
  return (await Promise.all(signs)).includes(true) && front ? behindPopup(front, visit) : undefined
}
