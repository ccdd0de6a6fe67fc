import * as Elements from "../match/Elements.js"
import type { Element, Field, Reading } from "../port/index.js"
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

/** A compact listing is text for a model to read, so it also leaves out empty cells and generated identifiers. */
export type Style = "full" | "compact"

/** What has to be read for a listing. A compact one shows no bounds, which are costly in a browser. */
export const fieldsFor = (style: Style): ReadonlyArray<Field> =>
  style === "full" ? Elements.allFields : ["title", "value", "identifier"]

/** Whether a toolkit made up this identifier. Qt 6 gives every widget the path of class and object names down to it. */
export const isGenerated = (identifier: string) =>
  /^(Q\w*Application|\w+(::\w+)+)\./.test(identifier) ||
  (identifier.length > 40 && /^[\w:]+(\.[\w:]+){2,}$/.test(identifier))

const identifierOf = ({ identifier = "" }: Element, style: Style) =>
  style === "compact" && isGenerated(identifier) ? "" : identifier

/** Whether an element would only waste a row, as nameless wrappers and text that repeats its control's label do. */
const addsNothing = (element: Element, holder: Element, style: Style): boolean => {
  const title = Compare.tidy(element.title ?? "")
  if (identifierOf(element, style) || element.value) return false
  if (element.role === "static_text") return title === "" || title === Compare.tidy(holder.title ?? "")
  if (title !== "") return false
  if (element.role !== "cell") return ["group", "separator", "unknown"].includes(element.role)
  const isMarked = Elements.is(element, "focused") || Elements.is(element, "checked")
  const inside = Elements.flatten(element).slice(1)
  return style === "compact" && !isMarked && inside.every((each) => addsNothing(each, element, style))
}

export const rows = (root: Element, style: Style, firstId = 1): ReadonlyArray<Row> => {
  const all: Array<Row> = []
  const visit = (element: Element, holder: Element | undefined, depth: number) => {
    const isWorthListing = holder === undefined || !addsNothing(element, holder, style)
    all.push({ element, id: firstId + all.length, depth, isWorthListing })
    for (const child of element.children)
      visit(child, isWorthListing ? element : holder, depth + Number(isWorthListing))
  }
  visit(root, undefined, 0)
  return all
}

export const mostUnscoped = 200

/** A whole window's list is cut short, and a scope's is not. */
export const capped = <A>(all: ReadonlyArray<A>, noun: string, isScoped: boolean): Reading<ReadonlyArray<A>> => {
  if (isScoped || all.length <= mostUnscoped) return { value: all, gaps: [] }
  const detail = `only the first ${mostUnscoped} of ${all.length} ${noun} are listed; give a scope to see the rest`
  return { value: all.slice(0, mostUnscoped), gaps: [{ reason: "truncated_count", detail }] }
}

export const longestInLine = 500

/** What a compact line says of an element. Its text is quoted, so no label can start a line of its own. */
export const parts = (element: Element) => {
  const [title, identifier] = [Compare.tidy(element.title ?? ""), identifierOf(element, "compact")]
  const value = Elements.readableValue(element)
  const states = (["focused", "checked", "selected", "expanded"] as const).filter((state) =>
    Elements.is(element, state),
  )
  return {
    role: element.role,
    title: title && Quote.quote(title, longestInLine),
    value: value === undefined ? "" : `value=${Quote.quote(value, longestInLine)}`,
    identifier: identifier && `identifier=${Quote.quote(identifier, longestInLine)}`,
    states: [...(Elements.is(element, "enabled") ? [] : ["disabled"]), ...states],
  }
}

export const line = ({ depth, element, id }: Omit<Row, "isWorthListing">) => {
  const { identifier, role, states, title, value } = parts(element)
  return [`${"  ".repeat(depth)}[${id}] ${role}`, title, value, identifier, states[0] && `(${states.join(", ")})`]
    .filter(Boolean)
    .join(" ")
}
