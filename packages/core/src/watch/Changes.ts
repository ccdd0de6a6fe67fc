import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Resolver from "../locate/Resolver.js"
import * as ToResult from "../locate/ToResult.js"
import type { Gap } from "../port/index.js"
import { caveats } from "../read/Once.js"
import type { Target } from "../request/Arguments.js"
import { noted } from "../request/Note.js"
import type { FoundElement } from "../request/Results.js"
import { define } from "../until/Define.js"
import * as Verdict from "../wait/Verdict.js"
import * as Comparison from "./Comparison.js"
import type * as Difference from "./Difference.js"

/** What is new since a watch's previous element. Each list is in reading order. */
export interface Changes {
  /** What has come into sight, whether it is new or a gap has stopped hiding it. */
  readonly added: ReadonlyArray<FoundElement>
  /** What is certainly no longer shown, as it was last seen. */
  readonly removed: ReadonlyArray<FoundElement>
  /** What has another role, title, value, identifier or state. */
  readonly changed: ReadonlyArray<{ readonly before: FoundElement; readonly after: FoundElement }>
  /** What can't be seen now. When a kind of gap appears or goes, the watch emits even if the three lists are empty. */
  readonly gaps: ReadonlyArray<Gap>
  /** Says why there is nothing to watch, or what may be missing. */
  readonly note?: string | undefined
}

const toChanges = ({ added, changed, gaps, reading: { seen, windows }, removed }: Comparison.Compared): Changes => ({
  added: added.map((each) => ToResult.found(each)),
  removed: removed.map((each) => ToResult.found(each)),
  changed: changed.map(({ after, before }) => ({ before: ToResult.found(before), after: ToResult.found(after) })),
  ...caveats(gaps),
  ...(windows.length + gaps.length === 0 && noted(`Nothing to watch: ${seen.summary}.`, seen.advice)),
})

/** The kinds of these gaps, as a key. Details are left out, because some count the seconds that an app has hung. */
const kindsOf = (gaps: ReadonlyArray<Gap>) => Arr.dedupe(gaps.map(({ reason }) => reason).sort()).join()

/** Holds at the first look, and at each later one that has something to tell. */
export const hasNews = (target: Target) =>
  define(`${Resolver.describe(target)} changes`, Resolver.open(target), (resolver) => {
    const compare = Comparison.make(resolver, "full", () => true)
    let memory: Difference.Memory = new Map()
    let toldGaps: string | undefined

    return (look) =>
      Effect.map(compare(look, memory), (compared) => {
        const changes = toChanges(compared)
        const counts = [changes.added.length, changes.removed.length, changes.changed.length]
        const isNews = counts.some((count) => count > 0) || kindsOf(changes.gaps) !== toldGaps
        const seen = { summary: `${counts[0]} added, ${counts[1]} removed, ${counts[2]} changed`, observation: {} }
        memory = compared.memory
        toldGaps = kindsOf(changes.gaps)
        const verdict = isNews ? Verdict.holds(changes, seen, []) : Verdict.missed(seen, changes.gaps)
        return { ...verdict, lookAgainAt: compared.lookAgainAt }
      })
  })
