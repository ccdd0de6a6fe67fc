/**
 * When the whole document that held a thing goes, as in a reload or a switch of tabs, the thing may only be out of
 * sight. So its absence is unknown until another page has loaded in its place and has been still for a moment.
 */
import * as Effect from "effect/Effect"
import type { Reader } from "../desktop/Reader.js"
import type * as Places from "../locate/Places.js"
import * as Search from "../locate/Search.js"
import * as Elements from "../match/Elements.js"
import * as Gaps from "../match/Gaps.js"
import type { DesktopError, Element, ElementRef, Gap } from "../port/index.js"
import * as Moment from "../wait/Moment.js"
import type { Look } from "../wait/Probe.js"
import * as Stability from "../wait/Stability.js"

const stillMs = 500
/** A live feed is never still, so a page that has been loaded for this long counts as having arrived. */
const longestArrivalMs = 3_000

export interface Doubt {
  readonly gap: Gap
  readonly lookAgainAt?: number | undefined
}

const obscured = (detail: string): Gap => ({ reason: "obscured", detail })
const noPage = obscured("the page that held it has gone, and no other has loaded in its place")
const notStill = obscured("the page that held it was replaced, and the new one may still be filling in")

const refsOf = (elements: ReadonlyArray<Element>) => elements.map(({ ref }) => ref)

/** Follows the new pages of one window. It gives a doubt until they have arrived, which means loaded and then still. */
const arrival = () => {
  let loaded: Stability.Run | undefined
  let still: Stability.Run | undefined
  return (pages: ReadonlyArray<Element>, read: { readonly startedAt: number; readonly endedAt: number }) => {
    const contents = pages.flatMap(Elements.flatten)
    const isLoading = pages.some((page) => Elements.is(page, "busy")) || !Elements.gapsOf(pages).every(Gaps.isLasting)
    const isLoaded = pages.length > 0 && !isLoading
    // Only the first page counts, so that frames which keep reloading inside it can't hold the wait up for good.
    loaded = isLoaded ? Stability.extend(loaded, { ...read, fingerprint: pages[0]?.ref }) : undefined
    still = isLoaded ? Stability.extend(still, { ...read, fingerprint: refsOf(contents).join() }) : undefined
    if (loaded && still && (Stability.hasLasted(still, stillMs) || Stability.hasLasted(loaded, longestArrivalMs))) {
      return undefined
    }
    const lookAgainAt = Stability.nextSampleAt(still, stillMs, read.endedAt, read.endedAt - read.startedAt)
    return { gap: isLoaded ? notStill : noPage, lookAgainAt }
  }
}

/** One wait's memory of the documents that held the thing. */
export const make = (reader: Reader) => {
  const byWindow = new Map<number, { readonly held: Set<ElementRef>; readonly arrive: ReturnType<typeof arrival> }>()

  /** Records the documents around a sighting. They replace the window's earlier ones, which a reload may have ended. */
  const note = ({ places }: Places.Placing) => {
    for (const { container } of places.values())
      byWindow.set(container.window.id, { held: new Set(), arrive: arrival() })
    for (const { container, line } of places.values()) {
      for (const ref of [...(container.documents ?? []), ...refsOf(line.filter(Elements.isDocument))]) {
        byWindow.get(container.window.id)?.held.add(ref)
      }
    }
  }

  const doubtIn = (look: Look, { container, tree }: Search.Read): Effect.Effect<Doubt | undefined, DesktopError> =>
    Effect.gen(function* () {
      const { enableWeb, window } = container
      const memory = byWindow.get(window.id)
      if (memory === undefined || memory.held.size === 0) return undefined
      const lostFrom = (shown: ReadonlyArray<ElementRef>) => [...memory.held].filter((ref) => !shown.includes(ref))
      if (lostFrom([...(container.documents ?? []), ...refsOf(Elements.documents(tree.root))]).length === 0) {
        return undefined
      }

      const whole = Elements.trusted((yield* Search.readWhole(reader, look, { window, enableWeb })).tree)
      if (whole.gaps[0] !== undefined) return { gap: whole.gaps[0] }
      const pages = Elements.documents(whole.root)
      const lost = lostFrom(refsOf(pages))
      if (lost.length === 0) return undefined
      // A page in a background tab still lives, and the backend says so when it is asked for it.
      const asked = yield* Search.inEach(lost, (root) =>
        reader.tree(look, window, { root, rootOnly: true, fields: [] }),
      )
      const hidden = asked.flatMap(({ gaps }) => gaps).find(({ reason }) => reason !== "incomplete_read")
      if (hidden !== undefined) return { gap: hidden }
      return memory.arrive(pages, { startedAt: look.since.ms, endedAt: yield* Moment.millis })
    })

  /** Why a miss in these reads proves nothing yet, if a document that held the thing has left one of their windows. */
  const doubt = (look: Look, reads: ReadonlyArray<Search.Read>) => {
    const firstOfEach = new Map(reads.toReversed().map((read) => [read.container.window.id, read]))
    return Effect.map(
      Search.inEach([...firstOfEach.values()], (read) => doubtIn(look, read)),
      (doubts) => doubts.find((each) => each !== undefined),
    )
  }

  return { note, doubt }
}
