/** The text that a control shows, where that is not its name: `<button aria-label="Submit">Saving</button>`. */
import { Accessible, Text } from "../../atspi/Protocol.js"
import { keep } from "../../node/Keep.js"
import type { Node } from "../../node/Node.js"
import { embedded } from "../../node/Texts.js"
import { seeks, type Visit } from "../../node/Toolkit.js"
import * as Lookups from "./Lookups.js"

const squeezed = (text: string) => text.replace(/\s/g, "")

const compare = async (node: Node, visit: Visit, hasTextChildren: boolean) => {
  const { calls } = visit
  const [text = "", name = ""] = await Promise.all([calls.ask(node.at, Text.all), calls.ask(node.at, Accessible.name)])
  if (text.split(embedded).every((run) => squeezed(name).includes(squeezed(run)))) return true
  return (hasTextChildren && (await Lookups.count(calls, node.at)) > 0) || keep(node, "text", text, visit)
}

/** `hasTextChildren` is for an engine in which a control that has any children has one for each run of its text. */
export const read = (node: Node, visit: Visit, hasTextChildren: boolean) =>
  seeks(visit, "static_text") && visit.query.fields.includes("title")
    ? compare(node, visit, hasTextChildren)
    : undefined
