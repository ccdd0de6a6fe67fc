import * as Effect from "effect/Effect"
import * as Dialogs from "../locate/Dialogs.js"
import * as Resolver from "../locate/Resolver.js"
import * as ToResult from "../locate/ToResult.js"
import * as Gaps from "../match/Gaps.js"
import type { Target } from "../request/Arguments.js"
import type { Dialog } from "../request/Results.js"
import * as Quote from "../text/Quote.js"
import * as Aim from "../wait/Aim.js"
import * as Verdict from "../wait/Verdict.js"
import { inTarget, newcomers } from "./Define.js"
import { gone } from "./Gone.js"

const named = (dialogs: ReadonlyArray<Dialog>) => {
  const titles = dialogs.flatMap(({ title }) => (title ? Quote.quote(title, 60) : [])).join(", ")
  return dialogs.length === 0 ? "no dialog" : `${Quote.count(dialogs.length, "dialog")}${titles && ` (${titles})`}`
}

export const appears = (target: Target) =>
  inTarget(`${Resolver.describe(target)} shows a dialog`, target, "every", (resolver) => {
    const find = Dialogs.finder(resolver)
    const onlyNew = newcomers((dialog: Dialogs.DialogContainer) => dialog.key)
    let hasSearched = false
    return (look, containers) =>
      Effect.gen(function* () {
        const { endsOnMiss, isExhaustive, notesOld, reportsFindings } = Aim.needs(look)
        // Sheets take a search. Once one has come up empty, a dialog with a window of its own need not wait for another.
        const maySkipSearch = hasSearched && look.stage === "waiting" && !isExhaustive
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
        // A match is reported with the gaps in its own dialogs. Those that could hide another matter only to a proof.
        const searchGaps = fresh.length === 0 || endsOnMiss || isExhaustive ? gaps : []
        const verdict = Verdict.found(isOld ? [] : dialogs, seen, [...searchGaps, ...(isOld ? [] : unread)])
        return { verdict: { ...verdict, lookAgainAt }, reads, found: () => fresh.flatMap(({ root }) => root ?? []) }
      })
  })

export const isGone = (target: Target, appearMs?: number) =>
  gone(`${Resolver.describe(target)} shows no dialog`, appears(target), { reason: "dialog_closed", appearMs })
