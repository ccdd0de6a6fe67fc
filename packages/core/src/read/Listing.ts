import type { Element } from "../port/index.js"
import type { ListedElement } from "../request/Results.js"
import * as Compare from "../text/Compare.js"
import * as Quote from "../text/Quote.js"

export interface Row {
  readonly element: Element
  /** Its place in reading order, counted from 1. */
  readonly id: number
  /** How many of its ancestors are worth listing. */
  readonly depth: number
  readonly isWorthListing: boolean
}

/** Nameless wrappers, and text that only repeats its control's label, would spend the list on nothing. */
const addsNothing = (element: Element, holder: Element) => {
  const title = Compare.tidy(element.title ?? "")
  if (element.identifier || element.value) return false
  if (element.role === "static_text") return title === "" || title === Compare.tidy(holder.title ?? "")
  return title === "" && ["group", "separator", "unknown"].includes(element.role)
}

export const rows = (root: Element, firstId = 1): ReadonlyArray<Row> => {
  const all: Array<Row> = []
  const visit = (element: Element, holder: Element | undefined, depth: number) => {
    const isWorthListing = holder === undefined || !addsNothing(element, holder)
    all.push({ element, id: firstId + all.length, depth, isWorthListing })
    for (const child of element.children)
      visit(child, isWorthListing ? element : holder, depth + Number(isWorthListing))
  }
  visit(root, undefined, 0)
  return all
}

const longestInLine = 500

const line = (element: ListedElement) => {
  const states = (["focused", "checked", "selected", "expanded"] as const).filter((state) => element[`is_${state}`])
  const notes = [...(element.is_enabled ? [] : ["disabled"]), ...states]
  return [
    `${"  ".repeat(element.depth)}[${element.id}] ${element.role}`,
    element.title !== null && Quote.quote(element.title, longestInLine),
    element.value !== null && `value=${Quote.quote(element.value, longestInLine)}`,
    element.identifier !== null && `identifier=${Quote.quote(element.identifier, longestInLine)}`,
    notes.length > 0 && `(${notes.join(", ")})`,
  ]
    .filter(Boolean)
    .join(" ")
}

/** One element a line. Its text is quoted, so no label can start a line of its own. */
export const asText = (elements: ReadonlyArray<ListedElement>) => elements.map(line).join("\n")
