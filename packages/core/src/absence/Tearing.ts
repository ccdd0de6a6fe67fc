/**
 * Detects torn reads. A read takes time, and a text may move meanwhile from an element that is read late to one that
 * was read early. The read then misses the text, though it was on screen throughout. A second read reveals that, and
 * these rules say when one is worth its cost.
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
  // The backend's recheck covers one window. With several, a text could have moved from one to another between reads.
  if (reads.length === 1 && reads[0]?.tree.wasRechecked) return false
  const elements = elementsOf(reads)
  const stays = ({ ref }: Element) => evidence.lastSeen.includes(ref)
  // The removal of the very elements that matched explains the miss, unless they had another window to go to.
  if (evidence.lastSeen.length > 0 && reads.length === 1 && !elements.some(stays)) return false
  const texts = elements.filter(hasText).length
  return texts <= fewTexts && (texts > 1 || reads.length > 1)
}

const moving: Gap = { reason: "incomplete_read", detail: "texts kept moving between elements while they were read" }

/** The most reads in one look. Two can be torn in the same way, so a small window that keeps changing gets more. */
export const mostReads = (reads: ReadonlyArray<Search.Read>) =>
  elementsOf(reads).filter(hasText).length <= fewTexts ? 5 : 2

const textsOf = (reads: ReadonlyArray<Search.Read>) =>
  new Map(elementsOf(reads).map(({ ref, title, value }) => [ref, [title, value].filter(Boolean).join("\n")]))

/**
 * Gives a gap if at least half of the changes between two reads are moves. A change is a move if the element's new text
 * was another's before, or its old text is another's now. One of the two is enough, since each read may itself be torn.
 * A ticking clock only makes new texts, so it gives no gap.
 */
export const gapsBetween = (first: ReadonlyArray<Search.Read>, second: ReadonlyArray<Search.Read>) => {
  const [before, after] = [textsOf(first), textsOf(second)]
  const [were, are] = [new Set(before.values()), new Set(after.values())]
  const changes = [...after].flatMap(([ref, to]) => {
    const from = before.get(ref)
    return from === undefined || from === to ? [] : [{ from, to }]
  })
  const moves = changes.filter(({ from, to }) => (to !== "" && were.has(to)) || (from !== "" && are.has(from)))
  return moves.length > 0 && 2 * moves.length >= changes.length ? [moving] : []
}
