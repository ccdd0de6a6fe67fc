/** The attributes that cost a call. Each reader says whether the object answered. */
import type { Field, Role } from "deskwait/port"
import * as NativeRole from "../atspi/NativeRole.js"
import { Accessible, Component, type Reference, Relation, Selection, Value } from "../atspi/Protocol.js"
import type { Node } from "../node/Node.js"
import * as Roles from "../node/Roles.js"
import type { Toolkit, Visit } from "../toolkits/index.js"
import { embedded, type Texts } from "./Texts.js"

export interface Context extends Visit {
  readonly toolkit: Toolkit
  readonly texts: Texts
  /** The text of the whole tree is wanted, so it matters where each piece is shown. */
  readonly isWhole: boolean
}

type Reader = (node: Node, context: Context) => Promise<boolean>

const keep = (node: Node, field: "title" | "value" | "description", whole: string | undefined, { texts }: Context) => {
  if (whole === undefined) return false
  const { isCut, text } = texts.spend(whole.includes(embedded) ? whole.replaceAll(embedded, "") : whole)
  node.details[field] = text
  if (isCut) node.details.gap = { reason: "truncated_text", detail: "the window holds over 2 MB of text", hides: field }
  return true
}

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

const labelOf = async (at: Reference, { calls }: Context) => {
  const labels = (await calls.ask(at, Accessible.relations))?.find(({ type }) => type === Relation.labelledBy)
  const names = await Promise.all((labels?.targets ?? []).slice(0, 8).map((each) => calls.ask(each, Accessible.name)))
  return labels && names.filter(Boolean).join(" ")
}

const labelInside = async (at: Reference, context: Context, depth = 3): Promise<string> => {
  const { calls } = context
  const children = (depth > 0 && (await calls.ask(at, Accessible.children))) || []
  const texts = children.slice(0, 8).map(async (child) => {
    const isLabel = NativeRole.nameOf((await calls.ask(child, Accessible.role)) ?? 0) === "label"
    return isLabel ? context.texts.short(child) : labelInside(child, context, depth - 1)
  })
  return (await Promise.all(texts)).find(Boolean) ?? ""
}

/** GTK 4 calls a button with a mnemonic "_OK OK". */
const nameFromInside = async (at: Reference, name: string, context: Context) => {
  const inside = await labelInside(at, context)
  return name === "" || (inside !== "" && name.replace("_", "").startsWith(inside)) ? inside : name
}

const title: Reader = async (node, context) => {
  const { calls, toolkit } = context
  const { at, role } = node
  // An app may give a label a name other than what it shows.
  const text = role === "static_text" && toolkit.labelsHaveText ? await context.texts.short(at) : undefined
  const given = text ?? (await calls.ask(at, Accessible.name))
  if (given === undefined) return false
  const name = text ?? toolkit.ownName?.(given, node) ?? given
  const looksInside = toolkit.labelsInside && Roles.controls.includes(role)
  if (looksInside && name.includes("_")) return keep(node, "title", await nameFromInside(at, name, context), context)
  const isChoice = role === "combo_box" && toolkit.namesChoice
  const mayBeLabelled = name === "" ? !node.isInPage && role !== "static_text" : isChoice || context.isWhole
  if (!mayBeLabelled || (name !== "" && !labelled.includes(role))) return keep(node, "title", name, context)

  const label = await labelOf(at, context)
  // Chromium's <label> has no name of its own, but has given its text to the field.
  if (
    label === "" ? name !== "" && !isChoice : label !== undefined && (name === "" || isChoice || label.includes(name))
  ) {
    node.details.titleSource = "label"
    return keep(node, "title", label && (name === "" || isChoice) ? label : name, context)
  }
  if (Roles.fields.includes(role)) {
    const attributes = await calls.ask(at, Accessible.attributes)
    const placeholder = attributes?.get("placeholder-text") ?? attributes?.get("placeholder")
    if (placeholder && (name === "" || name === placeholder)) node.details.titleSource = "placeholder"
    return keep(node, "title", name || placeholder || "", context)
  }
  return keep(node, "title", looksInside && name === "" ? await labelInside(at, context) : name, context)
}

const percentage = async ({ at, states }: Node, { calls }: Context) => {
  const [now = Number.NaN, least = 0, most = 0] = await Promise.all(
    [Value.current, Value.minimum, Value.maximum].map((method) => calls.ask(at, method)),
  )
  const share = (now - least) / (most - least)
  if (states.has("indeterminate") || !Number.isFinite(share) || share < 0) return null
  // Rounded down, so that "100" means done; but 0.29 * 100 is a hair under 29.
  return String(Math.min(100, Math.floor(share * 100 + 1e-4)))
}

const choice = async (node: Node, context: Context) => {
  const { calls, toolkit } = context
  if (toolkit.namesChoice) return calls.ask(node.at, Accessible.name)
  if (toolkit.labelsInside) return (await labelInside(node.at, context, 5)) || null
  const [menu] = (await calls.ask(node.at, Accessible.children)) ?? []
  const hasSelection = menu && (await calls.ask(menu, Accessible.interfaces))?.includes("Selection")
  const selected = hasSelection ? await calls.ask(menu, Selection.first) : undefined
  return (selected?.owner && (await calls.ask(selected, Accessible.name))) || null
}

/** Null if it takes no value. */
const readValue = async (node: Node, context: Context): Promise<string | null | undefined> => {
  const { calls, texts } = context
  const { at, role } = node
  if (role === "text_field" || role === "text_area") return texts.whole(at)
  if (role === "combo_box" && !node.states.has("editable")) return choice(node, context)
  // A call to an interface that an object lacks makes GTK 3 log a critical warning.
  const interfaces = await calls.ask(at, Accessible.interfaces)
  if (interfaces === undefined) return undefined
  const isNumber = role === "progress_bar" || role === "slider" || role === "scroll_bar"
  if (!isNumber && interfaces.includes("Text")) return texts.whole(at)
  if (!interfaces.includes("Value")) return null
  if (role === "progress_bar") return percentage(node, context)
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

const value: Reader = async (node, context) => {
  // A spreadsheet's cell is named after its address.
  const isInSheet = node.role === "cell" && node.isBelow("document spreadsheet")
  if (!valued.includes(node.role) && !isInSheet) return true
  const found = await readValue(node, context)
  // Chromium answers for an object that has just died, with nothing or zero and no error.
  if (context.toolkit.isBrowser && (!found || found === "0")) {
    const states = await context.calls.ask(node.at, Accessible.states)
    if (states === undefined || states.has("defunct")) return false
  }
  return found === null || keep(node, "value", found, context)
}

const description: Reader = async (node, context) => {
  const found = await context.calls.ask(node.at, Accessible.description)
  return !found || keep(node, "description", found, context)
}

const identifier: Reader = async ({ at, details }, { calls, toolkit }) => {
  const id = toolkit.isBrowser
    ? (await calls.ask(at, Accessible.attributes))?.get("id")
    : await calls.ask(at, Accessible.id)
  details.identifier = id || undefined
  return true
}

/** GTK 3 puts what is out of view here. */
const nowhere = -(2 ** 30)

const bounds: Reader = async ({ at, details }, { calls, scale, toolkit, window }) => {
  const isRelative = window.bounds === null || toolkit.hasNoScreenPositions
  const box = await calls.ask(at, isRelative ? Component.inWindow : Component.onScreen)
  if (box === undefined || box.x < nowhere || box.width < 0) return true
  const { x, y } = (isRelative && window.bounds) || { x: 0, y: 0 }
  details.bounds = { x: x + box.x * scale, y: y + box.y * scale, width: box.width * scale, height: box.height * scale }
  return true
}

const readers: Record<Field, Reader> = { title, description, value, identifier, bounds }

export const read = (field: Field, node: Node, context: Context) => readers[field](node, context)

/** The runs of text between a node's children, where the toolkit has no object for each. */
export const ownText: Reader = async (node, context) => {
  const whole = await context.texts.short(node.at)
  // Not every container has text, so only a second failure means that it has died.
  if (whole === undefined) return (await context.calls.ask(node.at, Accessible.role)) !== undefined
  const { isCut, text } = context.texts.spend(whole)
  node.details.text = text
  if (isCut)
    node.details.gap = { reason: "truncated_text", detail: "the window holds over 2 MB of text", hides: "children" }
  return true
}

const phrasing = /^(link|static|label|mark|su(b|per)script|content \w+)$/

export const mayBeInline = (node: Node) => node.isInPage && node.role !== "static_text" && phrasing.test(node.native)

export const inline: Reader = async ({ at, details }, { calls }) => {
  details.isInline = (await calls.ask(at, Accessible.attributes))?.get("display") === "inline"
  return true
}
