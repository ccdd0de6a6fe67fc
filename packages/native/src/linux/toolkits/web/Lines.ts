/**
 * Works out which of a page's elements continue a line of text, and what stands between two that do. An engine's
 * `display` attribute says most of it. Where the engine has dropped the element that made a block, or the space between
 * two elements, their boxes say the rest.
 */
import type { CallBatch } from "../../atspi/CallBatch.js"
import { mapLimited } from "../../io/MapLimited.js"
import type { Node } from "../../node/Node.js"
import * as Roles from "../../node/Roles.js"
import { embedded } from "../../node/Texts.js"
import type { Visit } from "../../node/Toolkit.js"
import * as Boxes from "./Boxes.js"
import * as Lookups from "./Lookups.js"

/** "run" is bare text, "atom" is a box of its own within a line, and "item" is a <span> that its parent lays out. */
type Flow = "run" | "inline" | "atom" | "item" | "block"

/** Flex items that are further apart than this are columns, and not the words of a sentence. */
const widestSpacePx = 24
/**
 * Matches the two characters on either side of a line wrap that stands for no space: after a hyphen, a dash, a slash or
 * an opening bracket, and within Chinese, Japanese or Thai.
 */
const wrapsBare = /[-\u2010-\u2014/([\u3000-\u9fff\uff00-\uffef\u0e00-\u0e7f].$|[\u3000-\u9fff\uff00-\uffef]$/u

/**
 * The text at one end of a node: its start for side 0, and its end for -1. If a child stands at that end, it is the
 * child's text.
 */
const textOf = (node: Node, side: 0 | -1): string => {
  const own = node.role === "static_text" ? node.details.title : node.details.text
  const child = own === undefined || own.at(side) === embedded ? node.shownChildren.at(side) : undefined
  return child ? textOf(child, side) : (own ?? node.details.title ?? "")
}

const hasWords = (text: string | undefined) => text !== undefined && text.trim() !== ""

/** A button with words on both sides is part of a sentence. Others are pieces of their own, wherever they stand. */
export const isAmongWords = ({ role }: Node, before: string | undefined, after: string | undefined) =>
  role === "button" && hasWords(before) && hasWords(after) && !before?.endsWith("\n") && !after?.startsWith("\n")

const isControl = ({ role }: Node) =>
  Roles.controls.includes(role) || Roles.fields.includes(role) || role === "combo_box"

/** These native roles are seldom inline, so their `display` is asked for only when they stand beside text. */
const usuallyBlocks = /^(paragraph|heading|panel|list( item)?|table( row| cell)?|\w+ header|landmark|article|form)$/

const flowOf = async (node: Node, isBesideText: boolean, calls: CallBatch): Promise<Flow> => {
  if (node.role === "static_text") return "run"
  if (!isBesideText && usuallyBlocks.test(node.native)) return "block"
  const attributes = await Lookups.attributes(calls, node.at)
  const display = attributes.get("display") ?? ""
  if (/^(inline|contents|ruby|math)$/.test(display)) return "inline"
  if (display.startsWith("inline")) return "atom"
  return node.role === "group" && /^(span|b|i|em|strong|small|time)$/.test(attributes.get("tag") ?? "")
    ? "item"
    : "block"
}

interface Piece {
  readonly node: Node
  readonly flow: Flow
}

/** What the reader sees between two neighbours that have no space or line break between them in the tree. */
const between = async (a: Piece, b: Piece, parent: Node, calls: CallBatch) => {
  const [end, start] = [textOf(a.node, -1), textOf(b.node, 0)]
  if (end === "" || start === "" || /\s$/.test(end) || /^\s/.test(start)) return ""
  const [first, second] = await Promise.all([Lookups.box(calls, a.node.at), Lookups.box(calls, b.node.at)])
  if (first === undefined || second === undefined) return ""
  const flows = [a.flow, b.flow]
  if (Boxes.verticalOverlap(first, second) > Math.min(first.height, second.height) / 4) {
    const distance = -Boxes.horizontalOverlap(first, second)
    const isLaidOut = flows.every((flow) => flow === "run" || flow === "item")
    if (distance > Boxes.roundingPx) return distance > widestSpacePx && isLaidOut ? "\n" : " "
    // The boxes of padded neighbours touch, as in a row of links. Single letters in boxes are a word that is animated.
    const arePadded = !flows.includes("run") && (flows.includes("atom") || a.node.role === b.node.role)
    const isWordy = (a.node.role !== "group" || !flows.includes("inline")) && end.length > 1 && start.length > 1
    return arePadded && isWordy ? " " : ""
  }
  if (flows.includes("item")) return "\n"
  const room = await Lookups.box(calls, parent.at)
  const isLineFull = room !== undefined && Boxes.right(room) - Boxes.right(first) < widestSpacePx
  if (!isLineFull && flows.every((flow) => flow === "run")) return "\n"
  return wrapsBare.test(end.slice(-1) + start.slice(0, 1)) ? "" : " "
}

/**
 * What the reader sees between a run of the parent's own text and the item next to it. Firefox gives its runs no boxes,
 * so the item is taken to be on the same line if it fills most of the parent's height.
 */
const besideRun = async (run: string, { flow, node }: Piece, parent: Node, calls: CallBatch) => {
  if (flow !== "item" || run === "" || run === " ") return ""
  const [own, room] = await Promise.all([Lookups.box(calls, node.at), Lookups.box(calls, parent.at)])
  return / $|^ /.test(run) || (own && room && own.height > room.height * 0.6) ? " " : "\n"
}

/** Marks a node's inline children, and puts into its text the spaces and line breaks that the tree leaves out. */
const arrange = async (parent: Node, calls: CallBatch) => {
  const { children, details } = parent
  const runs = details.text?.split(embedded) ?? []
  const wordsAt = (index: number, step: -1 | 1) => {
    const neighbour = children[index + step]
    return runs[index + Math.max(0, step)] || (neighbour?.role === "static_text" ? neighbour.details.title : undefined)
  }
  const pieces = await Promise.all(
    children.map(async (node, index): Promise<Piece | undefined> => {
      if (node?.presence !== "shown") return undefined
      const [before, after] = [wordsAt(index, -1), wordsAt(index, 1)]
      const isOwnPiece = isControl(node) && !isAmongWords(node, before, after)
      const flow = isOwnPiece ? "block" : await flowOf(node, hasWords(before) || hasWords(after), calls)
      node.details.isInline = flow !== "block"
      return flow === "block" ? undefined : { node, flow }
    }),
  )
  const arranged = await Promise.all(
    Array.from({ length: children.length + 1 }, async (_, index) => {
      const [before, run = "", after] = [pieces[index - 1], runs[index], pieces[index]]
      if (run === "") return before && after ? between(before, after, parent, calls) : ""
      const [lead, trail] = await Promise.all(
        [before, after].map((each) => (each ? besideRun(run, each, parent, calls) : "")),
      )
      return lead + run + trail
    }),
  )
  if (arranged.some((run) => run !== "")) details.text = [...arranged, ...runs.slice(arranged.length)].join(embedded)
}

const holdsOneRun = ({ children, details }: Node) =>
  children.length === 1 && children[0]?.role === "static_text" && details.text === undefined

export const arrangeAll = (nodes: ReadonlyArray<Node>, { calls, isWhole }: Visit) =>
  isWhole
    ? mapLimited(
        nodes.filter((node) => node.children.length > 0 && !holdsOneRun(node)),
        (node) => arrange(node, calls),
      )
    : undefined
