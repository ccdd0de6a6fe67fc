/** What GTK 4's widgets are and hold, where their AT-SPI roles and names do not say. */
import type { Role } from "deskwait/port"
import * as NativeRole from "../../atspi/NativeRole.js"
import { Accessible, Text } from "../../atspi/Protocol.js"
import * as Boxes from "../../node/Boxes.js"
import * as Details from "../../node/Details.js"
import { keep } from "../../node/Keep.js"
import type { Node } from "../../node/Node.js"
import type { Holder } from "../../node/Texts.js"
import { type Reader, type Roles, seeks, shownIf, type Toolkit, type Visit } from "../../node/Toolkit.js"
import * as Values from "../../node/Values.js"

const bullets = /^[●•∙]+$/

/**
 * An entry that hides its text has no state or role to say so, and up to 4.18 gives the text in clear. But one call
 * answers with the character that is drawn, and another with the one that was typed.
 */
const isMasked = async (node: Node, { calls, texts }: Visit) => {
  const { at } = node
  const [drawn, typed, again] = await Promise.all([
    calls.ask(at, Text.firstCharacter),
    calls.ask(at, Text.firstCodePoint),
    calls.ask(at, Text.firstCharacter),
  ])
  if (!drawn || !typed || drawn !== again || /[\p{L}\p{N}]/u.test(drawn)) return false
  if (drawn.codePointAt(0) !== typed) return true
  // The field in an AdwPasswordEntryRow gives bullets as its text too, so there the two calls agree.
  return bullets.test(drawn) && bullets.test((await texts.short(node)) ?? "")
}

/** GetRoleName gives GTK's own role, which is finer than AT-SPI's. */
const ifCalled = (name: string, role: Role.Role, { at }: Node, { calls }: Visit) =>
  calls.ask(at, Accessible.roleName).then((given) => (given === name ? role : undefined))

export const role: NonNullable<Toolkit["role"]> = (node, visit) => {
  const { native, parent } = node
  if (native === "alert" && parent) return ifCalled("alert dialog", "dialog", node, visit)
  if (native === "check box" && seeks(visit, "switch")) return ifCalled("switch", "switch", node, visit)
  if (node.role === "text_field" && seeks(visit, "text_field", "password_field")) {
    return isMasked(node, visit).then((masked) => (masked ? "password_field" : undefined))
  }
  return undefined
}

/** An entry that hides its text shows no mask while it is empty. */
export const mayBe = ({ at, role }: Node, visit: Visit) =>
  role === "text_field" && seeks(visit, "password_field")
    ? visit.calls.ask(at, Text.length).then((length): Roles | undefined => (length ? undefined : ["password_field"]))
    : undefined

const deepestLabel = 8

/**
 * The texts of the labels that a drop-down shows while it is closed. Its open list, which lies in a scroll pane, is
 * skipped.
 */
const labelsIn = async ({ at, toolkit }: Holder, visit: Visit, depth = 0): Promise<Array<string>> => {
  const native = depth === 0 ? "" : await NativeRole.ask(visit.calls, at)
  if (native === "label") return [(await visit.texts.short({ at, toolkit })) ?? ""]
  if (native === "scroll pane" || native === "menu" || depth === deepestLabel) return []
  const children = (await visit.calls.ask(at, Accessible.children)) ?? []
  return (
    await Promise.all(children.slice(0, 8).map((child) => labelsIn({ at: child, toolkit }, visit, depth + 1)))
  ).flat()
}

/** An AdwComboRow shows its title first, and its choice last. */
const choice: Reader = async (node, visit) => {
  const stated = (await visit.calls.ask(node.at, Accessible.attributes))?.get("valuetext")
  const shown = stated || (await labelsIn(node, visit)).findLast(Boolean)
  return shown === undefined || keep(node, "value", shown, visit)
}

export const value: Reader = async (node, visit) => {
  if (node.role === "combo_box" && !node.states.has("editable")) return choice(node, visit)
  const isAlive = await Values.read(node, visit)
  // An empty field shows no mask, and a password may have been put in it since its role was settled.
  if (node.role === "text_field" && node.details.value && (await isMasked(node, visit))) {
    node.role = "password_field"
    node.details.value = undefined
  }
  return isAlive
}

/** An unlabelled widget is named after its class, and every notebook tab "Tab". */
export const ownName = (name: string, { role }: Node) =>
  /^(Gtk|Adw)[A-Z]\w+$/.test(name) || (role === "tab" && name === "Tab") ? "" : name

/**
 * With no compositor, a window has a solid border. GTK 4.18 subtracts the border's width from each position where it
 * should add it, which is corrected here.
 */
export const bounds: Reader = async (node, visit) => {
  const [given, frame] = await Promise.all([Details.placeOf(node, visit), Boxes.of(node.top, visit.calls)])
  const border = frame && frame.x < 0 && frame.x === frame.y ? -frame.x : 0
  const shift = (node.parent === undefined ? 1 : 2) * border * visit.scale
  node.details.bounds = given && { ...given, x: given.x + shift, y: given.y + shift }
  return true
}

export const presence: Toolkit["presence"] = (node, parent, { calls }) => {
  const { at, count, native, states } = node
  if (!states.has("visible")) return "hidden"
  // WebKit keeps a text view of no size beside each page, which collects the keys typed there, passwords too.
  if (native === "text" && states.has("multiLine") && parent.role === "group") {
    return Boxes.of(node, calls).then((box) => shownIf(box?.width !== 0 || box.height !== 0))
  }
  // What is hidden leaves the tree, but a stack's hidden page stays behind as an empty shell with a random box.
  const mayBePage = native === "panel" && count === 0 && !node.hasDirection
  return mayBePage ? calls.ask(at, Accessible.roleName).then((name) => shownIf(name !== "tab panel")) : "shown"
}
