/** Clicks and selections in a page. */
import type { Outcome } from "deskwait/port"
import { Accessible } from "../../../atspi/Protocol.js"
import * as Aim from "../../../input/Aim.js"
import { type Attempt, refusal } from "../../../input/Attempt.js"
import * as Deliver from "../../../input/Deliver.js"
import * as DropDowns from "../../../input/DropDowns.js"
import * as Nearby from "../../../input/Nearby.js"
import * as Pointer from "../../../input/Pointer.js"
import * as Press from "../../../input/Press.js"
import * as Rows from "../../../input/Rows.js"
import type { InputRules } from "../../../input/Rules.js"
import type { Node } from "../../../node/Node.js"

export const tagOf = async ({ at }: Node, { calls }: Attempt) =>
  (await calls.ask(at, Accessible.attributes))?.get("tag")

const bringInReach = async (node: Node, attempt: Attempt) => {
  if (node.isInPage && node.presence === "shown" && (await Pointer.isAvailable(attempt)))
    await attempt.rules.reveal(node, attempt)
}

export const click: InputRules["click"] = async (node, attempt, buttons) => {
  await bringInReach(node, attempt)
  return Pointer.click(node, attempt, buttons)
}

export const hover: InputRules["hover"] = async (node, attempt) => {
  await bringInReach(node, attempt)
  return Pointer.hover(node, attempt)
}

/** A cell or an item that holds one control and nothing else stands for that control. */
const soleControlOf = async (node: Node, attempt: Attempt) => {
  const [control, ...others] = await Nearby.find(node, attempt, (each) => Aim.isControl(each) || Rows.isRow(each))
  if (control === undefined || others.length > 0 || !Aim.isControl(control)) return undefined
  const [own, inner] = await Promise.all([node, control].map((each) => Nearby.labelOf(each, attempt)))
  return own === inner ? control : undefined
}

/**
 * A browser offers an action on every element, and reports success whether or not the page listens for it. That can be
 * trusted for a control, so whatever else is clicked gets the real pointer.
 */
export const press: InputRules["press"] = async (node, attempt) => {
  const isTrusted = !node.isInPage || Aim.isControl(node) || (await tagOf(node, attempt)) === "option"
  if (isTrusted) return Press.press(node, attempt)
  const owner = Rows.ownerOf(node)
  const control = Aim.isControl(owner) ? owner : Rows.isRow(node) && (await soleControlOf(node, attempt))
  if (control) return attempt.rules.press(control, attempt)
  const lack = await attempt.devices.lacks("pointer")
  if (lack === undefined) return click(node, attempt, Pointer.once)
  if ((await Deliver.action(node, attempt, [...Press.presses, "clickancestor"])) === undefined)
    throw refusal(attempt, `that takes the real pointer, and ${lack}`)
  return { unconfirmed: `the page may not listen for a click that is not the real pointer's, and ${lack}` }
}

const mayBeSelected = ({ parent, role, states }: Node) =>
  states.has("selectable") || /^(tab|tree_item)$/.test(role) || parent?.native === "list box"

/**
 * Reports when other rows are still selected beside this one. In a list where a click adds to the selection, there is
 * no way to make one row the only one.
 */
const othersSelected = async (row: Node, attempt: Attempt): Promise<Outcome> => {
  const list = row.above(({ states }) => states.has("multiselectable"))
  const selected = list ? await Nearby.find(list, attempt, ({ states }) => states.has("selected")) : []
  if (selected.length < 2 || (await Rows.isSelected(row, attempt)) === false) return {}
  return { isVerified: true, unconfirmed: "it is selected, but the page keeps others selected too" }
}

/** Only the page's own script can select in a list that it has made, and it does so on a click. */
export const select: InputRules["select"] = async (node, attempt) => {
  const owner = Rows.ownerOf(node)
  if (!node.isInPage || owner.role === "radio_button") return Rows.select(node, attempt)
  if ((await tagOf(owner, attempt)) === "option") {
    return DropDowns.around(owner) ? DropDowns.select(owner, attempt) : attempt.rules.press(owner, attempt)
  }
  const row = [owner, ...(owner.role === "cell" && owner.parent ? [owner.parent] : [])].find(mayBeSelected)
  if (row === undefined) throw refusal(attempt, "the element is not one that can be selected")
  // A second click might take the selection off again.
  const outcome = (await Rows.isSelected(row, attempt)) ? {} : await attempt.rules.press(owner, attempt)
  if (!(await Rows.comesToBeSelected(row, attempt))) return outcome
  return { isVerified: true, ...(await othersSelected(row, attempt)) }
}
