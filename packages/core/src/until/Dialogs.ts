import type { NonEmptyReadonlyArray } from "effect/Array"
import * as Effect from "effect/Effect"
import * as Struct from "effect/Struct"
import * as Dialogs from "../locate/Dialogs.js"
import * as Resolver from "../locate/Resolver.js"
import * as ToResult from "../locate/ToResult.js"
import * as Gaps from "../match/Gaps.js"
import type { Desktop, DesktopError, Gap } from "../port/index.js"
import type { Target } from "../request/Arguments.js"
import type { Dialog } from "../request/Results.js"
import * as Quote from "../text/Quote.js"
import * as Aim from "../wait/Aim.js"
import * as Probe from "../wait/Probe.js"
import * as Verdict from "../wait/Verdict.js"
import { type DesktopCondition, inTarget, newcomers } from "./Define.js"
import { gone } from "./Gone.js"

const named = (dialogs: ReadonlyArray<Dialog>) => {
  const titles = dialogs.flatMap(({ title }) => (title ? Quote.quote(title, 60) : [])).join(", ")
  return dialogs.length === 0 ? "no dialog" : `${Quote.count(dialogs.length, "dialog")}${titles && ` (${titles})`}`
}

const shownIn = (target: Target, sheet?: Dialogs.SheetTitle) =>
  inTarget(`${Resolver.describe(target)} shows a dialog`, target, "every", (resolver) => {
    const find = Dialogs.finder(resolver, sheet)
    const onlyNew = newcomers((dialog: Dialogs.DialogContainer) => dialog.key)
    let hasSearched = false
    return (look, containers) =>
      Effect.gen(function* () {
        const { endsOnMiss, isExhaustive, notesOld, reportsFindings } = Aim.needs(look)
        // Finding a sheet takes a search of the tree, while a dialog with its own window is in the list of windows.
        // Once a search has found nothing new, such a dialog is reported without waiting for another search.
        const maySkipSearch = hasSearched && look.stage === "waiting" && !isExhaustive && !sheet
        const natives = maySkipSearch ? onlyNew(look, Dialogs.native(containers), false) : []
        // A shortcut could miss an old dialog, which would then pass for a new one.
        const found = natives.length > 0 ? undefined : yield* find(notesOld ? Aim.exhaustive(look) : look, containers)
        const { gaps = [], lookAgainAt, reads = [], value = natives } = found ?? {}
        const fresh = found ? onlyNew(look, value, gaps.every(Gaps.isLasting)) : natives
        hasSearched = found === undefined || fresh.length === 0
        const listed = fresh.length === 0 && look.stage === "last" ? value : fresh
        const { gaps: unread, value: dialogs } = reportsFindings
          ? yield* Dialogs.describe(resolver, look, listed, ToResult.extentFor(look))
          : { value: listed.map((dialog) => Dialogs.shape(dialog, undefined)), gaps: [] }
        const isOld = fresh.length === 0 && value.length > 0
        const summary = `${Resolver.describe(target)} shows ${isOld ? "no new dialog" : named(dialogs)}`
        const seen = Resolver.seenIn(containers, { summary, observation: { dialogs }, window: dialogs[0]?.target })
        // A match carries the gaps inside its own dialogs. The search's gaps could only hide another dialog, so they
        // count only for a miss, or when the look is about absence or needs every match.
        const searchGaps = fresh.length === 0 || endsOnMiss || isExhaustive ? gaps : []
        const verdict = Verdict.found(isOld ? [] : dialogs, seen, [...searchGaps, ...(isOld ? [] : unread)])
        return { verdict: { ...verdict, lookAgainAt }, reads, found: () => fresh.flatMap(({ root }) => root ?? []) }
      })
  })

/** Whether a gap casts doubt on a miss, when no window has the title and no sheet with it has ever been seen. */
const couldHideSheet = (gap: Gap) => !Gaps.isStanding(gap) || (gap.reason === "obscured" && Gaps.isPlaced(gap))

/**
 * A title may name a window, or a sheet: a dialog that is drawn inside a window. Both are tried, and whichever is found
 * first is what the title means for the rest of the wait.
 */
const titled = (target: Target, title: Dialogs.SheetTitle): DesktopCondition<NonEmptyReadonlyArray<Dialog>> => {
  const inWindow = shownIn(target)
  const asSheet = shownIn(Struct.omit(target, "title", "title_contains"), title)
  const probes = Effect.zipWith(Probe.joined(inWindow), Probe.joined(asSheet), (window, sheet) => {
    let titleMeans: "window" | "sheet" | undefined
    const look = (look: Probe.Look) =>
      Effect.gen(function* () {
        const ofWindow = yield* window.look(look)
        if (ofWindow.seen.missing === undefined) titleMeans = "window"
        if (titleMeans === "window" || ofWindow.seen.missing === "app") return ofWindow
        const ofSheet = yield* sheet.look(look)
        if (Verdict.isHolds(ofSheet)) titleMeans = "sheet"
        if (titleMeans === "sheet") return ofSheet
        return { ...Verdict.withGaps(ofWindow, ofSheet.gaps.filter(couldHideSheet)), lookAgainAt: ofSheet.lookAgainAt }
      })
    const listen: typeof window.listen = (notify) =>
      Effect.zip(window.listen(notify), sheet.listen(notify), { concurrent: true })
    return [{ look, listen }] as const
  })
  return Probe.condition<NonEmptyReadonlyArray<Dialog>, DesktopError, Desktop>(inWindow.description, probes)
}

export const appears = (target: Target) => {
  const { title, title_contains } = target
  return (title ?? title_contains) === undefined ? shownIn(target) : titled(target, { title, title_contains })
}

export const isGone = (target: Target, appearMs?: number) =>
  gone(`${Resolver.describe(target)} shows no dialog`, appears(target), { reason: "dialog_closed", appearMs })

/** Holds when the sheet with this title has gone from the target's window, even if other dialogs stay. */
export const sheetIsGone = (target: Target, title: string, appearMs?: number) =>
  gone(`the dialog ${Quote.quote(title, 60)} is gone from ${Resolver.describe(target)}`, shownIn(target, { title }), {
    reason: "dialog_closed",
    appearMs,
  })
