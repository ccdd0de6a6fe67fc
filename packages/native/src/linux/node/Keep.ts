import type { ElementGap } from "deskwait/port"
import type { Node } from "./Node.js"
import { embedded } from "./Texts.js"
import type { Visit } from "./Toolkit.js"

const cut = (hides: ElementGap["hides"]): ElementGap => ({
  reason: "truncated_text",
  detail: "the window holds over 2 MB of text",
  hides,
})

/** Stores a text in a node's details, as far as the read's budget allows. False if the text could not be read. */
export const keep = (
  node: Node,
  field: "title" | "value" | "description" | "text",
  given: string | undefined,
  { texts }: Visit,
) => {
  if (given === undefined) return false
  const clean = node.toolkit.cleanText?.(given) ?? given
  const { isCut, text } = texts.spend(
    field !== "text" && clean.includes(embedded) ? clean.replaceAll(embedded, "") : clean,
  )
  node.details[field] = text
  if (isCut) node.details.gap = cut(field === "text" ? "children" : field)
  return true
}
