import { Audit } from "deskwait/port"
import { Accessible } from "../atspi/Protocol.js"
import * as Boxes from "./Boxes.js"
import type { Node } from "./Node.js"
import type { Visit } from "./Toolkit.js"

export const { contentRoles, unpublished: gap } = Audit

/** A widget that draws itself seldom has a name, but the scroll area or the page around it often does. */
const namedAncestors = 3

/** Names an element for a gap's detail, so that a person can find it. */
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
  return Audit.nameArea(node.role, names, box)
}

export const painted = async (node: Node, visit: Visit) => Audit.painted(await areaOf(node, visit))

export const undrawnRows = async (node: Node, visit: Visit) => Audit.undrawnRows(await areaOf(node, visit))

export const nullChild = async (node: Node, visit: Visit) =>
  gap("no_accessibility", `${await areaOf(node, visit)} counts a child that it does not publish`)
