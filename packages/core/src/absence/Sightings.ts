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
import type { ElementRef, Gap, Role } from "../port/index.js"
import type { Look } from "../wait/Probe.js"

const dialogsIn = (reads: ReadonlyArray<Search.Read>) =>
  reads.flatMap(({ tree }) => Elements.flatten(tree.root).flatMap(({ ref, role }) => (role === "dialog" ? [ref] : [])))

const indicators: ReadonlyArray<Role.Role> = ["spinner", "progress_bar"]

/** A watch has no end, and may see any number of things come and go. */
const mostRemembered = 5_000

/** One wait's memory of where it saw the thing. */
export const make = (reader: Reader) => {
  /** The keys of the gaps that were there together with the thing. */
  const stood = new Set<string>()
  const matches = new Set<ElementRef>()
  /** The matches with all their ancestors, and those of them that held a match outside any dialog. */
  const holders = new Set<ElementRef>()
  const holdersBehindDialogs = new Set<ElementRef>()
  const windows = new Set<number>()
  const dialogs = new Set<ElementRef>()
  /** Matches whose ancestors were never learnt. Any gap might lie around one of them. */
  const unplaced = new Set<ElementRef>()
  let isIndicator = true
  let wasSeen = false

  const note = (reads: ReadonlyArray<Search.Read>, { gaps, places }: Places.Placing) => {
    wasSeen = true
    // These make sense only together. With all of them forgotten, it is as if the wait began with this sighting.
    const sets = [stood, matches, holders, holdersBehindDialogs, windows, dialogs, unplaced]
    if (sets.some(({ size }) => size > mostRemembered)) for (const set of sets) set.clear()
    for (const [ref, { container, isExact, line }] of places) {
      windows.add(container.window.id)
      if (isExact) unplaced.delete(ref)
      else if (!matches.has(ref)) unplaced.add(ref)
      matches.add(ref)
      isIndicator &&= line.slice(-1).every((match) => indicators.some((role) => Elements.hasRole(match, role)))
      const innermostDialog = line.findLastIndex(({ role }) => role === "dialog" || role === "menu")
      for (const [depth, holder] of line.entries()) {
        holders.add(holder.ref)
        if (depth >= innermostDialog) holdersBehindDialogs.add(holder.ref)
      }
    }
    // A canvas holds nothing, so it lies elsewhere even if the thing went before its place could be read.
    const isKnownApart = (gap: Gap) => unplaced.size === 0 || !Gaps.isOverChildren(gap) || gap.place.role === "canvas"
    const standing = gaps.filter((gap) => Gaps.isStanding(gap) && isKnownApart(gap))
    for (const gap of standing) stood.add(Gaps.keyOf(gap))
    if (standing.some(({ reason }) => reason === "obscured")) for (const ref of dialogsIn(reads)) dialogs.add(ref)
  }

  const isAround = ({ hides, place }: Gaps.Placed) => (hides === "children" ? holders : matches).has(place.ref)

  /** As a rule, a gap that came as the thing went could be where it went. These come of its going, or of the pointer. */
  const isHarmlessNewcomer = (gap: Gaps.Placed, isNested: boolean) => {
    if (!Gaps.isLasting(gap)) return false
    if (gap.place.role === "tooltip") return !isAround(gap)
    // A pane that has published what it holds, and now holds nothing, is empty.
    const isEmptied = isNested && isAround(gap) && gap.hides === "children" && gap.place.children.length === 0
    if (gap.reason === "no_accessibility" && isEmptied) return true
    // A spinner gives way to what it was loading, which may well be a canvas or a long list.
    const isApart = !isAround(gap) && (gap.reason !== "virtualized" || unplaced.size === 0)
    return matches.size > 0 && isIndicator && isApart
  }

  const hidesNothing = (reads: ReadonlyArray<Search.Read>, isNested: boolean) => {
    const homes = reads.filter(({ container }) => windows.has(container.window.id))
    const areHomesRead = homes.every(({ tree }) => tree.root !== undefined && tree.gaps.length === 0)
    const areHomesListed = homes.length > 0 && homes.length >= windows.size
    return (gap: Gap) => {
      if (!stood.has(Gaps.keyOf(gap))) return Gaps.isPlaced(gap) && isHarmlessNewcomer(gap, isNested)
      if (!Gaps.isPlaced(gap)) return areHomesRead && (gap.reason !== "partial_inventory" || areHomesListed)
      if (!isAround(gap)) return true
      // A modal dialog hides what is behind it, and not what it holds, until another dialog comes in front.
      const wasInFront = gap.reason === "obscured" && !holdersBehindDialogs.has(gap.place.ref)
      const isNoneNew = dialogsIn(reads).every((ref) => dialogs.has(ref))
      return wasInFront && (isNoneNew || [...dialogs].every(reader.modals.isUncovered))
    }
  }

  /** Sorts the gaps of a miss into those that could hide the thing, and those that lie elsewhere. */
  const sort = (look: Look, reads: ReadonlyArray<Search.Read>, gaps: ReadonlyArray<Gap>) =>
    Effect.gen(function* () {
      if (!wasSeen) return [gaps, []] as const
      const isNested = reads.every((read) => read.isNested)
      const [hiding, elsewhere] = Arr.partition(gaps, hidesNothing(reads, isNested))
      const mayHaveMoved = (gap: Gap) => !isNested && Gaps.isOverChildren(gap) && isAround(gap)
      if (hiding.length === 0 || !hiding.every(mayHaveMoved)) return [hiding, elsewhere] as const
      return Arr.partition(yield* Places.exactGaps(reader, look, reads, gaps), hidesNothing(reads, true))
    })

  return { note, sort }
}
