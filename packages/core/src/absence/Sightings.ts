/**
 * A wait that has seen a thing knows where it was. If it is then taken from a place that is still read whole, it is
 * gone, and a gap that stood elsewhere while it was there does not hide it.
 */
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import type { Reader } from "../desktop/Reader.js"
import * as Places from "../locate/Places.js"
import type * as Search from "../locate/Search.js"
import * as Elements from "../match/Elements.js"
import * as Gaps from "../match/Gaps.js"
import type { ElementRef, Gap } from "../port/index.js"
import type { Look } from "../wait/Probe.js"

const dialogsIn = (reads: ReadonlyArray<Search.Read>) =>
  reads.flatMap(({ tree }) => Elements.flatten(tree.root).flatMap(({ ref, role }) => (role === "dialog" ? [ref] : [])))

/** One wait's memory of where it saw the thing. */
export const make = (reader: Reader) => {
  /** The keys of the gaps that were there together with the thing. */
  const stood = new Set<string>()
  /** Every element that has held it, and those of them that held it outside any dialog. */
  const holders = new Set<ElementRef>()
  const holdersBehindDialogs = new Set<ElementRef>()
  const windows = new Set<number>()
  const dialogs = new Set<ElementRef>()
  /** Matches whose ancestors were never learnt. Any gap might lie around one of them. */
  const unplaced = new Set<ElementRef>()

  const note = (reads: ReadonlyArray<Search.Read>, { gaps, places }: Places.Placing) => {
    for (const [ref, { container, isExact, line }] of places) {
      windows.add(container.window.id)
      if (isExact) unplaced.delete(ref)
      else if (!holders.has(ref)) unplaced.add(ref)
      const innermostDialog = line.findLastIndex(({ role }) => role === "dialog")
      for (const [depth, holder] of line.entries()) {
        holders.add(holder.ref)
        if (depth >= innermostDialog) holdersBehindDialogs.add(holder.ref)
      }
    }
    // A canvas holds nothing, so it lies elsewhere even if the thing went before its place could be read.
    const isKnownApart = (gap: Gap) => unplaced.size === 0 || !Gaps.isPlaced(gap) || gap.place.role === "canvas"
    const standing = gaps.filter((gap) => Gaps.isStanding(gap) && isKnownApart(gap))
    for (const gap of standing) stood.add(Gaps.keyOf(gap))
    if (standing.some(({ reason }) => reason === "obscured")) for (const ref of dialogsIn(reads)) dialogs.add(ref)
  }

  const stoodElsewhere = (reads: ReadonlyArray<Search.Read>) => {
    const homes = reads.filter(({ container }) => windows.has(container.window.id))
    const areHomesRead = homes.every(({ tree }) => tree.root !== undefined && tree.gaps.length === 0)
    const areHomesListed = homes.length > 0 && homes.length >= windows.size
    return (gap: Gap) => {
      if (!stood.has(Gaps.keyOf(gap))) return false
      if (!Gaps.isPlaced(gap)) return areHomesRead && (gap.reason !== "partial_inventory" || areHomesListed)
      if (!holders.has(gap.place.ref)) return true
      // A modal dialog hides what is behind it, and not what it holds, until another dialog comes in front.
      const wasInFront = gap.reason === "obscured" && !holdersBehindDialogs.has(gap.place.ref)
      return wasInFront && dialogsIn(reads).every((ref) => dialogs.has(ref))
    }
  }

  /** Sorts the gaps of a miss into those that could hide the thing, and those that stood elsewhere. */
  const sort = (look: Look, reads: ReadonlyArray<Search.Read>, gaps: ReadonlyArray<Gap>) =>
    Effect.gen(function* () {
      if (stood.size === 0) return [gaps, []] as const
      const isElsewhere = stoodElsewhere(reads)
      const [hiding, elsewhere] = Arr.partition(gaps, isElsewhere)
      const mayHaveMoved = (gap: Gap) => Gaps.isPlaced(gap) && Gaps.isStanding(gap) && holders.has(gap.place.ref)
      if (hiding.length === 0 || !hiding.every(mayHaveMoved)) return [hiding, elsewhere] as const
      return Arr.partition(yield* Places.exactGaps(reader, look, reads, gaps), isElsewhere)
    })

  return { note, sort }
}
