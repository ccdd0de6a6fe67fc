/** The text of a field, or of a cell, whose content is markup. */
import { Accessible, type Reference } from "../../atspi/Protocol.js"
import { embedded, type Holder } from "../../node/Texts.js"
import type { Visit } from "../../node/Toolkit.js"
import * as Lookups from "./Lookups.js"

const deepestEmbedding = 16

/** The button that opens a date's picker, or that clears a drop-down, is no part of the value. */
const isAccessory = async (at: Reference, { calls }: Visit) => (await Lookups.native(calls, at)) === "push button"

/**
 * The text that stands in place of a child's marker. It is null for a child that only repeats its parent's text, and
 * undefined if the child did not answer. A block is wrapped in NULs, which no text can hold, and `read` turns those
 * into line breaks.
 */
const embeddedText = async (holder: Holder, visit: Visit, depth: number, isMadeOfParts: boolean) => {
  const [attributes, interfaces] = await Promise.all([
    visit.calls.ask(holder.at, Accessible.attributes),
    visit.calls.ask(holder.at, Accessible.interfaces),
  ])
  if (attributes === undefined || interfaces === undefined) return undefined
  if (!attributes.has("tag") || attributes.get("tag") === "br") return null
  if (isMadeOfParts && (await isAccessory(holder.at, visit))) return ""
  const isReadable = interfaces.includes("Text") && attributes.get("text-input-type") !== "password"
  const text = isReadable ? await read(holder, visit, isMadeOfParts, depth) : ""
  if (text === undefined) return undefined
  // Chromium gives each part of a date as a spin button with no text.
  const shown = text || (attributes.get("valuetext") ?? "")
  return attributes.get("display")?.startsWith("inline") || (shown === "" && isMadeOfParts) ? shown : `\0${shown}\0`
}

/**
 * Reads an object's text, with each child's text in its place and a line for each paragraph. `isMadeOfParts` is for a
 * control, such as a date field, whose children are its own parts rather than content that the user put in.
 */
export const read = async (
  holder: Holder,
  visit: Visit,
  isMadeOfParts = false,
  depth = 0,
): Promise<string | undefined> => {
  const { at, toolkit } = holder
  const text = await visit.texts.long(holder)
  if (!text?.includes(embedded)) return text
  const children = depth < deepestEmbedding ? await visit.calls.ask(at, Accessible.children) : undefined
  const parts = await Promise.all(
    (children ?? []).map((child) => embeddedText({ at: child, toolkit }, visit, depth + 1, isMadeOfParts)),
  )
  if (children === undefined || parts.includes(undefined)) return undefined
  const inserts = parts.filter((part) => part !== null)
  const joined = text.replaceAll(embedded, () => inserts.shift() ?? "")
  return joined.replace(/\0+/g, (_, index: number, all: string) =>
    index > 0 && /[^\0]/.test(all.slice(index)) ? "\n" : "",
  )
}
