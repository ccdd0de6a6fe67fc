import * as Effect from "effect/Effect"
import * as Dialogs from "../locate/Dialogs.js"
import * as Resolver from "../locate/Resolver.js"
import type { Target } from "../request/Arguments.js"
import type { Dialog } from "../request/Results.js"
import * as Quote from "../text/Quote.js"
import * as Verdict from "../wait/Verdict.js"
import { define, needsDetail, newcomers } from "./Define.js"
import { gone } from "./Gone.js"

const named = (dialogs: ReadonlyArray<Dialog>) => {
  const titles = dialogs.flatMap(({ title }) => (title ? Quote.quote(title, 60) : [])).join(", ")
  return dialogs.length === 0 ? "no dialog" : `${Quote.count(dialogs.length, "dialog")}${titles && ` (${titles})`}`
}

export const appears = (target: Target) =>
  define(`${Resolver.describe(target)} shows a dialog`, Resolver.open(target), (resolver) => {
    const find = Dialogs.finder(resolver)
    const onlyNew = newcomers((dialog: Dialogs.DialogContainer) => dialog.key)
    let hasSearched = false
    return (look) =>
      Effect.gen(function* () {
        const containers = yield* resolver.containers(look, "every")
        // Sheets take a search. Once one has come up empty, a dialog with a window of its own need not wait for another.
        const natives = hasSearched && look.stage === "waiting" ? onlyNew(look, Dialogs.native(containers), false) : []
        // A shortcut could miss an old dialog, which would then pass for a new one.
        const found =
          natives.length > 0
            ? undefined
            : yield* find(look.stage === "arming" ? { ...look, wants: "both" } : look, containers)
        const { gaps = [], lookAgainAt, value = natives } = found ?? {}
        const fresh = found ? onlyNew(look, value, gaps.length === 0) : natives
        hasSearched = found === undefined || fresh.length === 0
        const listed = fresh.length === 0 && look.stage === "last" ? value : fresh
        const dialogs = needsDetail(look)
          ? (yield* Dialogs.describe(resolver, look, listed)).value
          : listed.map((dialog) => Dialogs.shape(dialog, undefined))
        const isOld = fresh.length === 0 && value.length > 0
        const summary = `${Resolver.describe(target)} shows ${isOld ? "no new dialog" : named(dialogs)}`
        const seen = Resolver.seenIn(containers, { summary, observation: { dialogs }, window: dialogs[0]?.target })
        return yield* resolver.confirm(look, containers, {
          ...Verdict.found(isOld ? [] : dialogs, seen, gaps),
          lookAgainAt,
        })
      })
  })

export const isGone = (target: Target, appearMs?: number) =>
  gone(`${Resolver.describe(target)} shows no dialog`, appears(target), { reason: "dialog_closed", appearMs })
