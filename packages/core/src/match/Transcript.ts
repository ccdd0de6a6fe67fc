import type { Element, Gap, Role } from "../port/index.js"
import * as Compare from "../text/Compare.js"
import * as Elements from "./Elements.js"
import { remembering } from "./Remembering.js"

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

/** What an element adds to the text. A run continues the line, and an aside goes before the line without ending it. */
type Part =
  | { readonly kind: "run" | "aside"; readonly text: string }
  | { readonly kind: "piece"; readonly piece: Piece }
  | { readonly kind: "line end" }

const lineEnd: Part = { kind: "line end" }

/** The names of elements with these roles are for assistive tools, and are not drawn. */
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

/** Joins each stretch of runs into one piece. */
const lineUp = (parts: ReadonlyArray<Part>) => {
  const pieces: Array<Piece> = []
  let line: Array<string> = []
  const endLine = () => {
    if (line.length > 0) pieces.push(asLabel(line.join("")))
    line = []
  }
  for (const part of parts) {
    if (part.kind === "piece" || part.kind === "line end") endLine()
    if (part.kind === "run") line.push(part.text)
    if (part.kind === "aside") pieces.push(asLabel(part.text))
    if (part.kind === "piece") pieces.push(part.piece)
  }
  endLine()
  return pieces
}

const squeezed = (text: string) => text.replace(/\s/g, "")

const ownParts = (element: Element, below: ReadonlyArray<Part>): ReadonlyArray<Part> => {
  const value = Elements.readableValue(element) ?? ""
  const title = element.title ?? ""
  if (element.role === "static_text") {
    return below.length > 0 && title + value === "" ? below : [{ kind: "run", text: value || title }]
  }
  if (title === "" && value === "") return below
  const inside = lineUp(below)
  const isShownElsewhere =
    element.titleSource === "label" ||
    (element.titleSource === "placeholder" && value !== "") ||
    squeezed(inside.map(({ text }) => text).join("")).includes(squeezed(title)) ||
    title === value
  const hasText = inside.some(({ text }) => text.trim() !== "")
  // If a link's name differs from its text, the name is put aside so that it does not interrupt the sentence.
  const named: ReadonlyArray<Part> = isShownElsewhere ? [] : [{ kind: hasText ? "aside" : "run", text: title }]
  if (value === "") return [...named, ...below]
  const pieces = [{ text: value, isValue: true }, ...inside.filter(({ text }) => text.trim() !== value)]
  return [...named, ...pieces.map((piece): Part => ({ kind: "piece", piece }))]
}

const partsOf = (element: Element, gaps: Array<Gap>): ReadonlyArray<Part> => {
  const isWritten = !unwritten.includes(element.role)
  if (element.gaps)
    gaps.push(...Elements.gapsHiding(element, isWritten ? ["children", "title", "value"] : ["children"]))
  const below = element.children.flatMap((child) => partsOf(child, gaps))
  const parts = isWritten ? ownParts(element, below) : below
  return Elements.is(element, "inline") ? parts : [lineEnd, ...parts, lineEnd]
}

const fromPieces = (raw: ReadonlyArray<Piece>, gaps: ReadonlyArray<Gap>): Transcript => {
  const pieces = raw
    .map((piece) => (piece.isValue ? piece : asLabel(tidyLines(piece.text))))
    .filter((p) => p.text !== "")
  const labels = pieces.filter((piece) => !piece.isValue).map((piece) => piece.text)
  const text = pieces.map((piece) => piece.text).join("\n")
  return { text, labels, isAllLabels: labels.length === pieces.length, gaps }
}

const ofRoot = remembering((root: Element) => {
  const gaps: Array<Gap> = []
  return fromPieces(lineUp(partsOf(root, gaps)), gaps)
})

/** Static text, fields' values and controls' labels, in reading order, each piece once. */
export const of = (root: Element | undefined, treeGaps: ReadonlyArray<Gap> = []): Transcript => {
  const whole = root === undefined ? fromPieces([], []) : ofRoot(root)
  return treeGaps.length === 0 ? whole : { ...whole, gaps: [...treeGaps, ...whole.gaps] }
}

export const ofValue = (text: string, gaps: ReadonlyArray<Gap> = []): Transcript => ({
  text,
  labels: [],
  isAllLabels: false,
  gaps,
})

/**
 * The transcript of an element's value, or else of its label. Undefined if it has neither, in which case its text is
 * that of its children.
 */
export const ofOwn = remembering((element: Element): Transcript | undefined => {
  const value = Elements.readableValue(element)
  const gaps = Elements.gapsHiding(element, value === undefined ? ["title", "value"] : ["value"])
  if (value !== undefined) return ofValue(value, gaps)
  return element.title ? fromPieces([asLabel(element.title)], gaps) : undefined
})

/** The text as it is compared. */
export const plain = remembering(({ text }: Transcript) => Compare.plain(text))

const comparedLabels = remembering(({ labels }: Transcript) => Compare.joinLabels(labels))

export const contains = (transcript: Transcript, part: string) =>
  plain(transcript).includes(Compare.plain(part)) || comparedLabels(transcript).includes(Compare.partOfLabel(part))

export const equals = (transcript: Transcript, text: string) =>
  transcript.isAllLabels ? Compare.isLabel(text)(transcript.text) : plain(transcript) === Compare.plain(text)
