/**
 * Decides which gaps can hide a thing that the wait has seen before. If the place where the thing was is still read
 * whole and no longer has it, the thing is gone. A gap that already stood somewhere else while the thing was seen does
 * not put that in doubt.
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
  /** The matches and all their ancestors. */
  const holders = new Set<ElementRef>()
  /** The holders with no dialog or menu between them and their match. A modal dialog over one covers the match too. */
  const holdersBehindDialogs = new Set<ElementRef>()
  const windows = new Set<number>()
  /** The dialogs that were open at a sighting in which something was obscured. */
  const dialogs = new Set<ElementRef>()
  /** Matches whose ancestors were never learnt. Any gap might lie around one of them. */
  const unplaced = new Set<ElementRef>()
  /** Whether every match so far was a spinner or a progress bar. */
  let isIndicator = true
  let wasSeen = false

  const note = (reads: ReadonlyArray<Search.Read>, { gaps, places }: Places.Placing) => {
    wasSeen = true
    // The sets depend on each other, so all are cleared at once. It is then as if the wait began with this sighting.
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
    // While a match's ancestors are unknown, any gap over children might lie around it. A canvas is the exception,
    // because it has no children.
    const isKnownApart = (gap: Gap) => unplaced.size === 0 || !Gaps.isOverChildren(gap) || gap.place.role === "canvas"
    const standing = gaps.filter((gap) => Gaps.isStanding(gap) && isKnownApart(gap))
    for (const gap of standing) stood.add(Gaps.keyOf(gap))
    if (standing.some(({ reason }) => reason === "obscured")) for (const ref of dialogsIn(reads)) dialogs.add(ref)
  }

  const isAround = ({ hides, place }: Gaps.Placed) => (hides === "children" ? holders : matches).has(place.ref)

  /**
   * A gap that was not there at any sighting could be where the thing went, so it normally makes the miss unknown. The
   * exceptions are gaps that the thing's going explains, and tooltips, which come and go with the pointer.
   */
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

  /** Makes the test of whether a gap in these reads can be set aside. `homes` are the windows that held the thing. */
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
  const partition = (look: Look, reads: ReadonlyArray<Search.Read>, gaps: ReadonlyArray<Gap>) =>
    Effect.gen(function* () {
      if (!wasSeen) return [gaps, []] as const
      const isNested = reads.every((read) => read.isNested)
      const [hiding, elsewhere] = Arr.partition(gaps, hidesNothing(reads, isNested))
      const mayHaveMoved = (gap: Gap) => !isNested && Gaps.isOverChildren(gap) && isAround(gap)
      if (hiding.length === 0 || !hiding.every(mayHaveMoved)) return [hiding, elsewhere] as const
      // A search by role may have moved these gaps up to an ancestor of the thing. A whole read shows where they lie.
      return Arr.partition(yield* Places.exactGaps(reader, look, reads, gaps), hidesNothing(reads, true))
    })

  return { note, partition }
}
