import * as Effect from "effect/Effect"
import * as Text from "../match/Text.js"
import type { Place } from "../request/Arguments.js"
import type { Dialog } from "../request/Results.js"
import * as Dialogs from "../sight/Dialogs.js"
import * as Sight from "../sight/Sight.js"
import * as Verdict from "../wait/Verdict.js"
import { define, needsDetail, newcomers } from "./Define.js"
import { gone } from "./Gone.js"

const named = (dialogs: ReadonlyArray<Dialog>) => {
  const titles = dialogs.flatMap(({ title }) => (title ? Text.quote(title, 60) : [])).join(", ")
  return dialogs.length === 0 ? "no dialog" : `${Text.count(dialogs.length, "dialog")}${titles && ` (${titles})`}`
}

export const appears = (place: Place) =>
  define(`${Sight.describe(place)} shows a dialog`, Sight.open(place), (sight) => {
    const find = Dialogs.finder(sight)
    const onlyNew = newcomers((dialog: Dialogs.DialogArea) => dialog.key)
    let hasSearched = false
    return (look) =>
      Effect.gen(function* () {
        const areas = yield* sight.areas(look, "every")
        // Sheets take a search. Once one has come up empty, a dialog with a window of its own need not wait for another.
        const natives = hasSearched && look.stage === "waiting" ? onlyNew(look, Dialogs.native(areas), false) : []
        // A shortcut could miss an old dialog, which would then pass for a new one.
        const found =
          natives.length > 0
            ? undefined
            : yield* find(look.stage === "arming" ? { ...look, wants: "both" } : look, areas)
        const { gaps = [], lookAgainAt, value = natives } = found ?? {}
        const fresh = found ? onlyNew(look, value, gaps.length === 0) : natives
        hasSearched = found === undefined || fresh.length === 0
        const listed = fresh.length === 0 && look.stage === "last" ? value : fresh
        const dialogs = needsDetail(look)
          ? (yield* Dialogs.describe(sight, look, listed)).value
          : listed.map((dialog) => Dialogs.shape(dialog, undefined))
        const isOld = fresh.length === 0 && value.length > 0
        const summary = `${Sight.describe(place)} shows ${isOld ? "no new dialog" : named(dialogs)}`
        const seen = Sight.seenIn(areas, { summary, observation: { dialogs }, window: dialogs[0]?.target })
        return yield* sight.confirm(look, areas, { ...Verdict.found(isOld ? [] : dialogs, seen, gaps), lookAgainAt })
      })
  })

export const isGone = (place: Place, appearMs?: number) =>
  gone(`${Sight.describe(place)} shows no dialog`, appears(place), { reason: "dialog_closed", appearMs })
