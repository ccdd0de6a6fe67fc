/** What a field, a drop-down, a slider or a progress bar holds. */
import type { Role } from "deskwait/port"
import { Accessible, Selection, Value } from "../atspi/Protocol.js"
import { keep } from "./Keep.js"
import type { Node } from "./Node.js"
import type { Reader, Visit } from "./Toolkit.js"

const percentage = async ({ at, states }: Node, { calls }: Visit) => {
  const [now = Number.NaN, least = 0, most = 0] = await Promise.all(
    [Value.current, Value.minimum, Value.maximum].map((method) => calls.ask(at, method)),
  )
  const share = (now - least) / (most - least)
  if (states.has("indeterminate") || !Number.isFinite(share) || share < 0) return null
  // It is rounded down, so that "100" means done. The small addition is for floating point, where 0.29 * 100 is just
  // under 29.
  return String(Math.min(100, Math.floor(share * 100 + 1e-4)))
}

const choice = async (node: Node, visit: Visit) => {
  const { calls } = visit
  const { toolkit } = node
  if (toolkit.namesChoice) return calls.ask(node.at, Accessible.name)
  const [menu] = (await calls.ask(node.at, Accessible.children)) ?? []
  const hasSelection = menu && (await calls.ask(menu, Accessible.interfaces))?.includes("Selection")
  const selected = hasSelection ? await calls.ask(menu, Selection.first) : undefined
  return (selected?.owner && (await calls.ask(selected, Accessible.name))) || null
}

export type ReadText = (node: Node, visit: Visit) => Promise<string | undefined>

/** Gives null if the node has no value, and undefined if it did not answer. */
const readValue = async (node: Node, visit: Visit, wholeText: ReadText): Promise<string | null | undefined> => {
  const { calls } = visit
  const { at, role } = node
  if (role === "text_field" || role === "text_area") return wholeText(node, visit)
  if (role === "combo_box" && !node.states.has("editable")) return choice(node, visit)
  // A call to an interface that an object lacks makes GTK 3 log a critical warning.
  const interfaces = await calls.ask(at, Accessible.interfaces)
  if (interfaces === undefined) return undefined
  const isNumber = role === "progress_bar" || role === "slider" || role === "scroll_bar"
  if (!isNumber && interfaces.includes("Text")) return wholeText(node, visit)
  if (!interfaces.includes("Value")) return null
  if (role === "progress_bar") return percentage(node, visit)
  const number = await calls.ask(at, Value.current)
  return number === undefined || Number.isNaN(number) ? null : String(Number(number.toPrecision(7)))
}

const valued: ReadonlyArray<Role.Role> = [
  "text_field",
  "text_area",
  "combo_box",
  "spin_button",
  "slider",
  "progress_bar",
  "scroll_bar",
]

// A spreadsheet's cell is named after its address, so its content is read as its value.
export const takesValue = (node: Node) =>
  valued.includes(node.role) || (node.role === "cell" && node.isBelow("document spreadsheet"))

/** Makes a reader of values, which uses `wholeText` to read the text of a field. */
export const reader =
  (wholeText: ReadText): Reader =>
  async (node, visit) => {
    const found = takesValue(node) ? await readValue(node, visit, wholeText) : null
    return found === null || keep(node, "value", found, visit)
  }

export const read = reader((node, { texts }) => texts.long(node))
