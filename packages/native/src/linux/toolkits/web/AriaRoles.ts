/** Engines give some ARIA roles the native role of something else. An element's attributes then say what it is. */
import { Role } from "deskwait/port"
import type { Node } from "../../node/Node.js"
import type { Roles, Visit } from "../../node/Toolkit.js"
import * as Lookups from "./Lookups.js"

/** By native role, the portable roles that an element which has it may really have. */
export type Disguises = Readonly<Record<string, Roles>>

export const inEveryEngine: Disguises = {
  "toggle button": ["switch"],
  "check box": ["switch"],
  alert: ["dialog"],
  landmark: ["form"],
  "document frame": ["image"],
  image: ["canvas"],
  embedded: ["unknown"],
  "menu item": ["list_item"],
  "scroll pane": ["group"],
  "progress bar": ["spinner"],
  label: ["static_text"],
  caption: ["static_text"],
}

/**
 * An element that turns out to have one of these roles keeps the role that it was reported with, and matches this one
 * as well.
 */
const secondRoles: Roles = ["list_item", "spinner", "static_text", "canvas", "unknown"]

const byTag: Readonly<Record<string, Role.Role>> = {
  option: "list_item",
  svg: "image",
  canvas: "canvas",
  summary: "button",
  details: "group",
  dd: "group",
  button: "button",
  ul: "list",
  ol: "list",
}

const meantBy = async ({ at, native, states }: Node, { calls }: Visit) => {
  if (native === "progress bar") return states.has("indeterminate") ? (["spinner"] as const) : []
  if (native === "label" || native === "caption") return ["static_text"] as const
  const attributes = await Lookups.attributes(calls, at)
  const declared = attributes.get("xml-roles")?.split(" ")[0]
  // A drop-down is often made of a <button>, so its tag is ignored.
  const tag = declared === "combobox" ? undefined : attributes.get("tag")
  return [
    declared && Role.fromNative(declared),
    tag && Object.hasOwn(byTag, tag) && (declared === undefined || tag === "canvas") ? byTag[tag] : undefined,
    attributes.has("text-input-type") ? ("text_field" as const) : undefined,
  ]
}

/** The native roles that a search must also ask for, to find every element with one of these roles. */
export const nativesFor = (disguises: Disguises, sought: Roles) =>
  Object.keys(disguises).filter((native) => disguises[native]?.some((role) => sought.includes(role)))

/**
 * Elements with these native roles are so many that their attributes are read only if they could have a role that is
 * sought.
 */
const plentiful = /^(section|panel|paragraph|image|check box|label)$/

export const refine = (disguises: Disguises) => (node: Node, visit: Visit) => {
  const possible = node.isInPage ? disguises[node.native] : undefined
  const { roles } = visit.query
  if (possible === undefined) return undefined
  if (roles && plentiful.test(node.native) && !possible.some((role) => roles.includes(role))) return undefined
  return meantBy(node, visit).then((meant) => {
    const role = possible.find((each) => meant.some((one) => one === each))
    if (role === undefined || role === node.role) return undefined
    if (!secondRoles.includes(role) && node.native !== "scroll pane") return role
    node.alsoRoles = [role]
    return undefined
  })
}
