/** An element's label: its name, else the text of what labels it, else its placeholder. */
import type { Role } from "deskwait/port"
import * as NativeRole from "../atspi/NativeRole.js"
import { Accessible, Relation } from "../atspi/Protocol.js"
import { keep } from "./Keep.js"
import type { Node } from "./Node.js"
import * as Roles from "./Roles.js"
import type { Holder } from "./Texts.js"
import type { Reader, Visit } from "./Toolkit.js"

const labelled: ReadonlyArray<Role.Role> = [
  ...Roles.fields,
  "combo_box",
  "spin_button",
  "slider",
  "progress_bar",
  "switch",
  "check_box",
  "radio_button",
]

/**
 * The text of the objects that label a node. `isElsewhere` says that they are elements of the tree themselves. If they
 * are not, the node's title is the only place where their text is read.
 */
const labelOf = async ({ at, toolkit }: Node, { calls, texts }: Visit) => {
  const labels = (await calls.ask(at, Accessible.relations))?.find(({ type }) => type === Relation.labelledBy)
  if (labels === undefined) return undefined
  const targets = labels.targets.slice(0, 8)
  const names = (await Promise.all(targets.map((each) => calls.ask(each, Accessible.name)))).filter(Boolean)
  if (names.length > 0 || !toolkit.labelsInside) return { text: names.join(" "), isElsewhere: true }
  // The label of a menu item in GTK 4.18 has text, but no name.
  const shown = await Promise.all(targets.map((each) => texts.short({ at: each, toolkit })))
  return { text: shown.filter(Boolean).join(" "), isElsewhere: false }
}

/** The text of the first label among an object's descendants, or "" if there is none. */
const labelInside = async ({ at, toolkit }: Holder, visit: Visit, depth = 3): Promise<string> => {
  const { calls } = visit
  const children = (depth > 0 && (await calls.ask(at, Accessible.children))) || []
  const texts = children.slice(0, 8).map(async (child) => {
    const isLabel = (await NativeRole.ask(calls, child)) === "label"
    return isLabel ? visit.texts.short({ at: child, toolkit }) : labelInside({ at: child, toolkit }, visit, depth - 1)
  })
  return (await Promise.all(texts)).find(Boolean) ?? ""
}

/**
 * Whether a name may be several joined together. GTK 4 joins the names of everything in a button, so a button with a
 * mnemonic is called "_OK OK", and one with an icon "Home Home".
 */
const mayBeJoined = (name: string) =>
  name.includes("_") || name.slice(0, name.length >> 1) === name.slice((name.length >> 1) + 1)

const nameFromInside = async (node: Node, name: string, visit: Visit) => {
  const inside = await labelInside(node, visit)
  return name === "" || (inside !== "" && name.replace("_", "").startsWith(inside)) ? inside : name
}

export const read: Reader = async (node, visit) => {
  const { calls } = visit
  const { at, role, toolkit } = node
  // An app may give a label a name other than what it shows.
  const text = role === "static_text" && toolkit.labelsHaveText ? await visit.texts.short(node) : undefined
  const given = text ?? (await calls.ask(at, Accessible.name))
  if (given === undefined) return false
  const name = text ?? toolkit.ownName?.(given, node) ?? given
  const looksInside = toolkit.labelsInside && Roles.controls.includes(role)
  if (looksInside && name !== "" && mayBeJoined(name))
    return keep(node, "title", await nameFromInside(node, name, visit), visit)
  const isChoice = role === "combo_box" && toolkit.namesChoice
  // Asking what labels a node takes more calls. That is done for a nameless widget, for a drop-down that is named after
  // its choice, and, when all text is wanted, to learn whether a control's name only repeats its label.
  const mayBeLabelled = name === "" ? !node.isInPage && role !== "static_text" : isChoice || visit.isWhole
  if (!mayBeLabelled || (name !== "" && !labelled.includes(role))) return keep(node, "title", name, visit)

  const { isElsewhere, text: label } = (await labelOf(node, visit)) ?? {}
  // The title comes from the label if the node has no name of its own, or if the label's text contains the name. An
  // empty label counts too: Chromium's <label> has no name itself, but has given its text to the field as a name.
  if (
    label === "" ? name !== "" && !isChoice : label !== undefined && (name === "" || isChoice || label.includes(name))
  ) {
    if (isElsewhere) node.details.titleSource = "label"
    return keep(node, "title", label && (name === "" || isChoice) ? label : name, visit)
  }
  if (Roles.fields.includes(role)) {
    const attributes = await calls.ask(at, Accessible.attributes)
    const placeholder = attributes?.get("placeholder-text") ?? attributes?.get("placeholder")
    if (placeholder && (name === "" || name === placeholder)) node.details.titleSource = "placeholder"
    return keep(node, "title", name || placeholder || "", visit)
  }
  return keep(node, "title", looksInside && name === "" ? await labelInside(node, visit) : name, visit)
}
