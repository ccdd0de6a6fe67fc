/**
 * When elements vanish with their whole page, as in a reload or a switch of tabs, they count as out of sight and not as
 * removed until the page has certainly gone.
 */
import * as Effect from "effect/Effect"
import * as Pages from "../absence/Pages.js"
import type { Reader } from "../desktop/Reader.js"
import type * as Search from "../locate/Search.js"
import * as Elements from "../match/Elements.js"
import type { ElementRef } from "../port/index.js"
import type { Look } from "../wait/Probe.js"
import type { Remembered } from "./Difference.js"

/** Applies the rule of absence/Pages.ts separately to each page that a watch has lost sight of. */
export const make = (reader: Reader) => {
  let followed = new Map<ElementRef, ReturnType<typeof Pages.make>>()

  const follow = (ref: ElementRef, { window }: Remembered) => {
    const pages = Pages.make(reader)
    pages.note({
      places: new Map([[ref, { container: { window, documents: [ref] }, line: [], isExact: true }]]),
      gaps: [],
    })
    return pages
  }

  /** Gives the missing elements that have really gone, and the doubts about the rest. */
  return (look: Look, reads: ReadonlyArray<Search.Read>, missing: ReadonlyArray<Remembered>) =>
    Effect.gen(function* () {
      const shown = new Set(
        reads.flatMap(({ container, tree }) => [
          ...(container.documents ?? []),
          ...Elements.documents(tree.root).map(({ ref }) => ref),
        ]),
      )
      const lostPageOf = ({ documents }: Remembered) => documents.find((ref) => !shown.has(ref))
      const earlier = followed
      followed = new Map()
      for (const old of missing) {
        const ref = lostPageOf(old)
        if (ref !== undefined && !followed.has(ref)) followed.set(ref, earlier.get(ref) ?? follow(ref, old))
      }
      const doubts = new Map<ElementRef | undefined, Pages.Doubt>()
      for (const [ref, pages] of followed) {
        const doubt = yield* pages.doubt(look, reads)
        if (doubt !== undefined) doubts.set(ref, doubt)
      }
      return { gone: missing.filter((old) => !doubts.has(lostPageOf(old))), doubts: [...doubts.values()] }
    })
}
