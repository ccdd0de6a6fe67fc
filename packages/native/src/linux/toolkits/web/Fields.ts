/** The values of a page's fields and drop-downs. */
import { Accessible, type Reference, Text } from "../../atspi/Protocol.js"
import { keep } from "../../node/Keep.js"
import type { Node } from "../../node/Node.js"
import type { Reader, Visit } from "../../node/Toolkit.js"
import * as Values from "../../node/Values.js"
import * as Lookups from "./Lookups.js"
import { descendants } from "./Protocol.js"
import * as RichText from "./RichText.js"

const innerField = descendants(/^entry$/, 1)

/** WebKit gives a date's field no text, and its one child all of it. */
const textInside = async ({ at, toolkit }: Node, visit: Visit) => {
  const child = await Lookups.childAt(visit.calls, at, 0)
  return child && RichText.read({ at: child, toolkit }, visit, true)
}

export const text: Values.ReadText = async (node, visit) => {
  const own = await RichText.read(node, visit, !node.states.has("editable") || node.native !== "entry")
  return own ?? textInside(node, visit)
}

const hasText = async (at: Reference, { calls }: Visit) => (await calls.ask(at, Text.length)) !== undefined

/** A drop-down that is no <select> shows its choice as its content, or in a field inside it. */
const shownChoice = async (node: Node, visit: Visit) => {
  const { at, toolkit } = node
  const [field] = (await visit.calls.ask(at, innerField)) ?? []
  if (field === undefined && !(await hasText(at, visit))) return ""
  const shown = await RichText.read({ at: field ?? at, toolkit }, visit, true)
  // The list of options, while it is open, may lie inside too.
  return field ? shown : shown?.trim().split("\n")[0]
}

const isHandMade = async ({ at, isInPage, role }: Node, { calls }: Visit) =>
  role === "combo_box" &&
  isInPage &&
  !/^(select|input|textarea|)$/.test((await Lookups.attributes(calls, at)).get("tag") ?? "")

/** Chromium gives a spin button that can't be edited no text, and says what it shows only in an attribute. */
const shownNumber = async (node: Node, visit: Visit) => {
  const shown = (await visit.calls.ask(node.at, Accessible.attributes))?.get("valuetext")
  return !shown || keep(node, "value", shown, visit)
}

export const reader = (readText: Values.ReadText): Reader => {
  const plain = Values.reader(readText)
  return async (node, visit) => {
    if (!Values.takesValue(node)) return true
    const isRead = (await isHandMade(node, visit))
      ? keep(node, "value", await shownChoice(node, visit), visit)
      : await plain(node, visit)
    const isTextless = node.role === "spin_button" && !node.states.has("editable") && !node.details.value
    if (isRead && isTextless && !(await shownNumber(node, visit))) return false
    if (!isRead || (node.details.value && node.details.value !== "0")) return isRead
    // Chromium answers for an object that has just died, with nothing or zero and no error.
    return (await visit.calls.ask(node.at, Accessible.states))?.has("defunct") === false
  }
}
