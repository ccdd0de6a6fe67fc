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
  // Between two windows, a text could still have moved after the one was read and before the other was.
  if (reads.length === 1 && reads[0]?.tree.wasRechecked) return false
  const elements = elementsOf(reads)
  const stays = ({ ref }: Element) => evidence.lastSeen.includes(ref)
  // The removal of the very elements that matched explains the miss, unless they had another window to go to.
  if (evidence.lastSeen.length > 0 && reads.length === 1 && !elements.some(stays)) return false
  const texts = elements.filter(hasText).length
  return texts <= fewTexts && (texts > 1 || reads.length > 1)
}

const moving: Gap = { reason: "incomplete_read", detail: "texts kept moving between elements while they were read" }

/** Two reads can be torn alike. So while the app announces changes, a small window is read up to this many times. */
export const mostReads = (reads: ReadonlyArray<Search.Read>) =>
  elementsOf(reads).filter(hasText).length <= fewTexts ? 5 : 2

const textsOf = (reads: ReadonlyArray<Search.Read>) =>
  new Map(elementsOf(reads).map(({ ref, title, value }) => [ref, [title, value].filter(Boolean).join("\n")]))

/**
 * A gap if the changes between two reads are mostly moves: an element has a text that another had, or the one that it
 * had is now another's. Either will do, since each read may itself be torn. A ticking clock makes new texts, and no move.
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
