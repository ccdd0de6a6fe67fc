/**
 * WebKit's text for an element repeats that of most of its children, and has a marker only for links, controls and
 * images. This brings it to the usual form, with one marker for each child, so that nothing is read twice.
 */
import type { Node } from "../../node/Node.js"
import { embedded } from "../../node/Texts.js"
import { isAmongWords } from "./Lines.js"

const marked =
  /^(link|image|status bar|text|canvas|embedded|entry|password text|\w+ (button|box|bar)|slider|video|audio)$/
const markedInline = /^(link|image|status bar|text)$/

/**
 * WebKit puts line breaks round an inline flex box. They are removed where the spaces beside them show that the box
 * stands in a sentence.
 */
const withoutFalseBreaks = (text: string) => text.replace(/ \n([^\n]+)\n(?= )/g, " $1")

const ownTextOf = ({ details, role }: Node) => (role === "static_text" ? details.title : details.text)

/**
 * Replaces each child's part of a node's text with one marker. A parent must be rewritten before its children, because
 * their original text is what is looked for in its own.
 */
export const rewrite = (parent: Node) => {
  const { children, details } = parent
  if (details.text === undefined) return
  const text = withoutFalseBreaks(details.text)
  const runs: Array<string> = []
  const taken: Array<"marker" | "text" | "nothing"> = []
  let cursor = 0
  for (const child of children) {
    const repeated = withoutFalseBreaks((child && ownTextOf(child)) ?? "").trim()
    const [marker, copy] = [text.indexOf(embedded, cursor), repeated === "" ? -1 : text.indexOf(repeated, cursor)]
    const isMarked =
      marker >= 0 && (marked.test(child?.native ?? "") || (copy < 0 && (marker === cursor || repeated === "")))
    const start = isMarked ? marker : copy < 0 ? cursor : copy
    runs.push(text.slice(cursor, start))
    taken.push(isMarked ? "marker" : copy < 0 ? "nothing" : "text")
    cursor = start + (isMarked ? 1 : copy < 0 ? 0 : repeated.length)
  }
  runs.push(text.slice(cursor))
  for (const [index, child] of children.entries()) {
    if (child === undefined) continue
    const continuesLine = markedInline.test(child.native) || isAmongWords(child, runs[index], runs[index + 1])
    child.details.isInline = taken[index] === "text" ? !marked.test(child.native) || continuesLine : continuesLine
    // Links that touch are the items of a menu.
    if (child.native === "link" && runs[index] === "" && children[index - 1]?.native === "link") runs[index] = " "
  }
  details.text = runs.map((run) => run.replaceAll(embedded, "")).join(embedded)
}
