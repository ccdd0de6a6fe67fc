/**
 * A read takes time. A text that moves meanwhile, from an element that is read late to one that was read early, is in
 * neither, though it was on screen throughout. A second read shows that, and these rules say when one is worth its cost.
 */
import type * as Search from "../locate/Search.js"
import * as Elements from "../match/Elements.js"
import type { Element, ElementRef, Gap } from "../port/index.js"

/** Up to this many texts, a second read costs little. Beyond it, one is made only if the app announced a change. */
const fewTexts = 400

const elementsOf = (reads: ReadonlyArray<Search.Read>) => reads.flatMap(({ tree }) => Elements.flatten(tree.root))

const hasText = ({ title, value }: Element) => Boolean(title || value)

export const mayBeTorn = (
  reads: ReadonlyArray<Search.Read>,
  evidence: {
    /** The app announced a change while it was read. */
    readonly wasStirred: boolean
    /** The elements that matched when the thing was last seen. */
    readonly lastSeen: ReadonlyArray<ElementRef>
  },
) => {
  if (reads.length === 0) return false
  if (evidence.wasStirred) return true
  const elements = elementsOf(reads)
  const stays = ({ ref }: Element) => evidence.lastSeen.includes(ref)
  // The removal of the very elements that matched explains the miss, unless they had another window to go to.
  if (evidence.lastSeen.length > 0 && reads.length === 1 && !elements.some(stays)) return false
  const texts = elements.filter(hasText).length
  return texts <= fewTexts && (texts > 1 || reads.length > 1)
}

const moving: Gap = { reason: "incomplete_read", detail: "texts kept moving between elements while they were read" }

/** A gap if, between two reads, some element took over the text that another gave up. A ticking clock does not. */
export const gapsBetween = (first: ReadonlyArray<Search.Read>, second: ReadonlyArray<Search.Read>) => {
  const textOf = ({ title = "", value = "" }: Element) => [title, value].filter(Boolean).join("\n")
  const before = new Map(elementsOf(first).map((element) => [element.ref, textOf(element)]))
  const changes = elementsOf(second).flatMap((element) => {
    const [from, to] = [before.get(element.ref), textOf(element)]
    return from === undefined || from === to ? [] : [{ from, to }]
  })
  const givenUp = new Set(changes.map(({ from }) => from))
  return changes.some(({ to }) => to !== "" && givenUp.has(to)) ? [moving] : []
}
