/** Rows, cells and tabs: what is selected through its container. */
import type { Role } from "deskwait/port"
import { Accessible, Selection } from "../atspi/Protocol.js"
import type { Node } from "../node/Node.js"
import * as Aim from "./Aim.js"
import { type Attempt, failure, refusal } from "./Attempt.js"
import * as Deliver from "./Deliver.js"
import * as DropDowns from "./DropDowns.js"
import * as Nearby from "./Nearby.js"
import type { InputRules } from "./Rules.js"

const rows: ReadonlyArray<Role.Role> = ["row", "list_item", "tree_item", "cell"]
const parts: ReadonlyArray<Role.Role> = ["static_text", "image", "group"]

export const isRow = ({ role }: Node) => rows.includes(role)

/**
 * The row or the control that a label, an image or a group is a part of, or else the node itself. A row often has no
 * name, and can be named only by a label in it.
 */
export const ownerOf = (node: Node) => {
  const owner = Nearby.lineOf(node).find(({ role }) => !parts.includes(role))
  // A tab does not count, because GTK 3 makes a notebook's whole page the child of its tab.
  const isOwned = owner && (isRow(owner) || (Aim.isControl(owner) && owner.role !== "tab"))
  return isOwned ? owner : node
}

export const isSelected = (node: Node, attempt: Attempt) => Nearby.is(node, attempt, "selected")

export const comesToBeSelected = (node: Node, attempt: Attempt) =>
  attempt.calls.until(() => isSelected(node, attempt), Deliver.effectWithinMs)

/** Makes it the only selected child of its parent. Undefined if the parent has no way to, or declines. */
export const selectInParent = async (node: Node, attempt: Attempt) => {
  const { calls } = attempt
  const { parent } = node
  if (parent === undefined || !(await Nearby.offers(parent, attempt, "Selection"))) return undefined
  const [index = -1, count = 0, wasSelected] = await Promise.all([
    calls.ask(node.at, Accessible.index),
    calls.ask(parent.at, Selection.count),
    isSelected(node, attempt),
  ])
  if (index < 0) return undefined
  if (wasSelected && count === 1) return {}
  if (count > 0 && parent.states.has("multiselectable")) await Deliver.offer(attempt, parent.at, Selection.clear)
  return Deliver.offer(attempt, parent.at, Selection.select(index))
}

/** Fails unless the row comes to be selected, since what follows would act on whichever row is. */
export const confirmSelected = async (row: Node, attempt: Attempt) => {
  if (await comesToBeSelected(row, attempt)) return { isVerified: true }
  throw failure(attempt.calls.gap?.detail ?? "the element did not become selected, so nothing more was sent")
}

export const select: InputRules["select"] = async (node, attempt) => {
  const row = ownerOf(node)
  if (row.role === "radio_button") return attempt.rules.press(row, attempt)
  if (DropDowns.around(row) !== undefined) return DropDowns.select(row, attempt)
  // To select an item of a menu would only light it up.
  const outcome = row.role === "menu_item" ? undefined : await selectInParent(row, attempt)
  if (outcome === undefined) throw refusal(attempt, "the element is not one that can be selected")
  return outcome.unconfirmed ? outcome : confirmSelected(row, attempt)
}
