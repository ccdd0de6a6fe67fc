import { type ElementGap, Role } from "deskwait/port"
import { Accessible } from "../atspi/Protocol.js"
import * as Boxes from "./Boxes.js"
import type { Node } from "./Node.js"
import type { Visit } from "./Toolkit.js"

/** A toolkit publishes its dialogs, so none is lost in a canvas or among the rows that a list has not drawn. */
export const contentRoles: ReadonlyArray<Role.Role> = Role.all.filter((role) => role !== "window" && role !== "dialog")

/** A gap for something that an app shows in an element and does not publish, which no later read will cure. */
export const gap = (reason: "no_accessibility" | "virtualized", detail: string, only = contentRoles): ElementGap => ({
  reason,
  detail,
  hides: "children",
  only,
  isLasting: true,
})

/** A widget that draws itself seldom has a name, but the scroll area or the page around it often does. */
const namedAncestors = 3
const longestName = 60

/** Names an element for a gap's detail, so that a person can find it: `the list "Files" (640×480 at 10,40)`. */
export const areaOf = async (node: Node, { calls }: Visit) => {
  const line = [node]
  for (let each = node.parent; each?.parent && line.length <= namedAncestors; each = each.parent) line.push(each)
  const [box, ...names] = await Promise.all([
    Boxes.of(node, calls),
    ...line.map(async (each) => {
      const name = (await calls.ask(each.at, Accessible.name)) ?? ""
      return each.toolkit.ownName?.(name, each) ?? name
    }),
  ])
  const nearest = names.findIndex((name) => name !== "")
  const name = JSON.stringify(names[nearest]?.replace(/[\p{Cc}\p{Bidi_Control}]/gu, " ").slice(0, longestName))
  const kind = node.role === "group" || node.role === "unknown" ? "area" : node.role
  const corner = box && box.x >= 0 && box.y >= 0 ? ` at ${box.x},${box.y}` : ""
  return [`the ${kind}`, name && `${nearest > 0 ? "in " : ""}${name}`, box && `(${box.width}×${box.height}${corner})`]
    .filter(Boolean)
    .join(" ")
}

export const painted = async (node: Node, visit: Visit) =>
  gap("no_accessibility", `${await areaOf(node, visit)} is shown, but the app publishes nothing of what it draws there`)

export const undrawnRows = async (node: Node, visit: Visit) =>
  gap("virtualized", `${await areaOf(node, visit)} exposes only what is in view or near it; scroll to the rest`)
