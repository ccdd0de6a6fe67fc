/** The text of a field whose content is markup. */
import { Accessible } from "../../atspi/Protocol.js"
import { embedded, type Holder } from "../../node/Texts.js"
import type { Visit } from "../../node/Toolkit.js"

const deepestEmbedding = 16

/** Null for a child that only repeats its parent's text. NUL, which no text can hold, marks a block's edges. */
const embeddedText = async (holder: Holder, visit: Visit, depth: number) => {
  const [attributes, interfaces] = await Promise.all([
    visit.calls.ask(holder.at, Accessible.attributes),
    visit.calls.ask(holder.at, Accessible.interfaces),
  ])
  if (attributes === undefined || interfaces === undefined) return undefined
  if (!attributes.has("tag") || attributes.get("tag") === "br") return null
  const isReadable = interfaces.includes("Text") && attributes.get("text-input-type") !== "password"
  const text = isReadable ? await read(holder, visit, depth) : ""
  return text === undefined || attributes.get("display")?.startsWith("inline") ? text : `\0${text}\0`
}

/** With each child's text in its place, and a line for each paragraph. */
export const read = async (holder: Holder, visit: Visit, depth = 0): Promise<string | undefined> => {
  const { at, toolkit } = holder
  const text = await visit.texts.long(holder)
  if (!text?.includes(embedded)) return text
  const children = depth < deepestEmbedding ? await visit.calls.ask(at, Accessible.children) : undefined
  const parts = await Promise.all(
    (children ?? []).map((child) => embeddedText({ at: child, toolkit }, visit, depth + 1)),
  )
  if (children === undefined || parts.includes(undefined)) return undefined
  const inserts = parts.filter((part) => part !== null)
  const joined = text.replaceAll(embedded, () => inserts.shift() ?? "")
  return joined.replace(/\0+/g, (_, index: number, all: string) =>
    index > 0 && /[^\0]/.test(all.slice(index)) ? "\n" : "",
  )
}
