import type { Element, Gap, Role } from "../port/index.js"
import * as Compare from "../text/Compare.js"
import * as Elements from "./Elements.js"

/** The text that a person could read in an element, one piece a line. */
export interface Transcript {
  readonly text: string
  /** The pieces that are labels, whose spacing does not count. */
  readonly labels: ReadonlyArray<string>
  readonly isAllLabels: boolean
  readonly gaps: ReadonlyArray<Gap>
}

interface Piece {
  readonly text: string
  readonly isValue: boolean
}

/** Their names are for assistive tools, and are not drawn. */
const unwritten: ReadonlyArray<Role.Role> = [
  "window",
  "dialog",
  "document",
  "group",
  "form",
  "landmark",
  "article",
  "list",
  "table",
  "tree",
  "tab_list",
  "toolbar",
  "menu_bar",
  "scroll_area",
  "scroll_bar",
  "separator",
  "image",
  "canvas",
]

const asLabel = (text: string): Piece => ({ text, isValue: false })

const tidyLines = (text: string) =>
  text
    .split(/\r\n|[\n\r\u2028\u2029]/)
    .map(Compare.tidy)
    .filter((line) => line !== "")
    .join("\n")

const childPieces = (element: Element, gaps: Array<Gap>) => {
  const pieces: Array<Piece> = []
  let lineIsOpen = false
  for (const child of element.children) {
    const own = piecesOf(child, gaps)
    const isInline = Elements.is(child, "inline") && own.every((piece) => !piece.isValue)
    for (const [index, piece] of own.entries()) {
      const continued = index === 0 && isInline && lineIsOpen ? pieces.pop() : undefined
      pieces.push(continued === undefined ? piece : asLabel(continued.text + piece.text))
    }
    if (own.length > 0 || !isInline) lineIsOpen = isInline
  }
  return pieces
}

const piecesOf = (element: Element, gaps: Array<Gap>): ReadonlyArray<Piece> => {
  const isWritten = !unwritten.includes(element.role)
  if (element.gaps)
    gaps.push(...Elements.gapsHiding(element, isWritten ? ["children", "title", "value"] : ["children"]))
  const below = childPieces(element, gaps)
  if (!isWritten) return below

  const value = Elements.readableValue(element) ?? ""
  const title = element.title ?? ""
  if (element.role === "static_text")
    return below.length > 0 && title + value === "" ? below : [asLabel(value || title)]
  const inner = [...(value === "" ? [] : [{ text: value, isValue: true }]), ...below.filter((p) => p.text !== value)]
  const squeezed = (text: string) => text.replace(/\s/g, "")
  const isShownElsewhere =
    element.titleSource === "label" ||
    (element.titleSource === "placeholder" && value !== "") ||
    squeezed(below.map((piece) => piece.text).join("")).includes(squeezed(title)) ||
    title === value
  return isShownElsewhere ? inner : [asLabel(title), ...inner]
}

const fromPieces = (raw: ReadonlyArray<Piece>, gaps: ReadonlyArray<Gap>): Transcript => {
  const pieces = raw
    .map((piece) => (piece.isValue ? piece : asLabel(tidyLines(piece.text))))
    .filter((p) => p.text !== "")
  const labels = pieces.filter((piece) => !piece.isValue).map((piece) => piece.text)
  const text = pieces.map((piece) => piece.text).join("\n")
  return { text, labels, isAllLabels: labels.length === pieces.length, gaps }
}

/** Static text, fields' values and controls' labels, in reading order, each piece once. */
export const of = (root: Element | undefined, treeGaps: ReadonlyArray<Gap> = []): Transcript => {
  const gaps = [...treeGaps]
  return fromPieces(root === undefined ? [] : piecesOf(root, gaps), gaps)
}

export const ofValue = (text: string, gaps: ReadonlyArray<Gap> = []): Transcript => ({
  text,
  labels: [],
  isAllLabels: false,
  gaps,
})

/** An element's value, else its label; undefined if it has neither, when its text is what is inside it. */
export const ofOwn = (element: Element): Transcript | undefined => {
  const value = Elements.readableValue(element)
  const gaps = Elements.gapsHiding(element, value === undefined ? ["title", "value"] : ["value"])
  if (value !== undefined) return ofValue(value, gaps)
  return element.title ? fromPieces([asLabel(element.title)], gaps) : undefined
}

export const contains = (transcript: Transcript, part: string) =>
  Compare.plain(transcript.text).includes(Compare.plain(part)) || transcript.labels.some(Compare.labelContains(part))

export const equals = (transcript: Transcript, text: string) =>
  transcript.isAllLabels
    ? Compare.label(transcript.text) === Compare.label(text)
    : Compare.plain(transcript.text) === Compare.plain(text)
