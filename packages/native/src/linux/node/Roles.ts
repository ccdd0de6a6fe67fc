import { Role } from "deskwait/port"
import * as NativeRole from "../atspi/NativeRole.js"
import type { Node } from "./Node.js"

/**
 * The native roles whose name alone does not settle the portable role. `roles` lists everything that `choose` can
 * return.
 */
const choices: Record<string, { roles: ReadonlyArray<Role.Role>; choose: (node: Node) => Role.Role }> = {}

const choice = <const R extends Role.Role>(
  names: Array<string>,
  roles: Array<R>,
  choose: (node: Node) => NoInfer<R>,
) => {
  for (const name of names) choices[name] = { roles, choose }
}

choice(["text", "entry"], ["text_field", "text_area", "static_text"], ({ isInPage, native, states }) => {
  if (native === "text" && isInPage && !states.has("focusable")) return "static_text"
  return states.has("multiLine") ? "text_area" : "text_field"
})
// In a page these native roles are also given to <label>, <code> and the like, whose text lies in their children.
choice(["label", "static", "caption"], ["static_text", "group"], ({ count, isInPage, ownsText }) =>
  ownsText || (isInPage && count > 0) ? "group" : "static_text",
)
// Only a modal alert is a dialog. Browsers also give this role to banners of their own.
choice(["alert"], ["alert", "dialog"], ({ states }) => (states.has("modal") ? "dialog" : "alert"))
// Inside a window, a chooser is a mere widget. One that is a whole window gets its role from the window instead.
choice(["file chooser", "color chooser", "font chooser"], ["group"], () => "group")
choice(["animation"], ["spinner", "image"], ({ isInPage }) => (isInPage ? "image" : "spinner"))

let plain: Map<string, Role.Role> | undefined

/** The portable role for a native one. If several portable roles list that native name, the first wins. */
const byName = (name: string) => {
  plain ??= new Map(Role.all.toReversed().flatMap((role) => Role.nativeNames(role).atspi.map((each) => [each, role])))
  return plain.get(name) ?? "unknown"
}

export const of = (node: Node) => choices[node.native]?.choose(node) ?? byName(node.native)

/** The numbers of the native roles that can turn out to be one of these. */
export const nativeNumbers = (roles: ReadonlyArray<Role.Role>) =>
  NativeRole.numbersOf((name) => (choices[name]?.roles ?? [byName(name)]).some((role) => roles.includes(role)))

export const controls: ReadonlyArray<Role.Role> = [
  "button",
  "toggle_button",
  "check_box",
  "radio_button",
  "tab",
  "menu_item",
]

export const fields: ReadonlyArray<Role.Role> = ["text_field", "text_area", "password_field"]

/** The roles of everything that a table or a list of plain rows can hold. */
export const ofRows: ReadonlyArray<Role.Role> = [
  "cell",
  "row",
  "list_item",
  "tree_item",
  "column_header",
  "row_header",
  "image",
]
