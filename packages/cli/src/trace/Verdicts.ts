/** How each step, and the whole command, is summed up on the page. */
import { duration } from "../Terminal.js"
import type { Entry } from "./Recording.js"
import * as Subject from "./Subject.js"

/** A colour. Each has a sign too, for those who can't tell the colours apart. */
export type Tone = "good" | "bad" | "unsure" | "quiet"

export const signs: Readonly<Record<Tone, string>> = { good: "✓", bad: "✗", unsure: "?", quiet: "–" }

export type Ending =
  { readonly _tag: "Ended" } | { readonly _tag: "Interrupted" } | { readonly _tag: "Failed"; readonly message: string }

export interface Summary {
  readonly tone: Tone
  readonly word: string
  readonly why?: string | undefined
}

export const ofEntry = (entry: Entry, ending: Ending): Summary => {
  const { result, stage } = entry
  if (stage === "not reached") return { tone: "quiet", word: "Not reached" }
  if (stage === "skipped") return { tone: "quiet", word: "Skipped", why: `It runs only if ${entry.if} held.` }
  if (result === undefined) {
    if (ending._tag === "Failed") return { tone: "bad", word: "Failed", why: ending.message }
    if (ending._tag === "Ended")
      return { tone: "quiet", word: "Not sent", why: "The wait after it failed before it was sent." }
    const last = entry.runs.at(-1)
    const why = last && `It was waiting until ${entry.awaited.at(-1)}: ${last.line}.`
    return { tone: "unsure", word: "Interrupted", why }
  }
  const why = result.error?.message ?? result.expect?.note ?? result.note
  if (result.optional) return { tone: "quiet", word: entry.label.endsWith(".until") ? "Not yet" : "Passed over", why }
  if (result.status === "matched")
    return { tone: "good", word: result.confirmed === false ? "Sent, not confirmed" : "Passed", why }
  if (result.status === "failed")
    return {
      tone: "bad",
      word: "Failed",
      why: why ?? `The branch ${result.branch} held, and it is marked as a failure.`,
    }
  return result.gaps.length > 0
    ? { tone: "unsure", word: "Could not tell", why }
    : { tone: "bad", word: "Timed out", why }
}

export const nameOf = ({ name, requests, title }: Entry) =>
  [name && `${name}:`, title, Subject.of(requests)].filter(Boolean).join(" ")

const placeOf = ({ label, round }: Entry) => `step ${label}${round === undefined ? "" : `, round ${round}`}`

export const tookOf = ({ beganAt, endedAt, stage }: Entry, elapsedMs: number) =>
  stage === "ran" ? duration((endedAt ?? elapsedMs) - beganAt) : ""

const wentWrong = ({ tone }: Summary) => tone === "bad" || tone === "unsure"

/** The step that the page opens at: the first that went wrong, or else the last that ran. */
export const focusOf = (entries: ReadonlyArray<Entry>, ending: Ending) => {
  // A step inside an optional repeat can time out without ending the run, so the search starts after the last such
  // repeat.
  const lastPassedOver = entries.findLastIndex(({ result }) => result?.optional && result.rounds !== undefined)
  const firstWrong = entries.slice(lastPassedOver + 1).find((entry) => wentWrong(ofEntry(entry, ending)))
  return firstWrong ?? entries.findLast(({ stage }) => stage === "ran")
}

export const ofAll = (entries: ReadonlyArray<Entry>, ending: Ending): Summary => {
  const focus = focusOf(entries, ending)
  const summary = focus && ofEntry(focus, ending)
  if (focus && summary && wentWrong(summary)) {
    return {
      ...summary,
      word: `${summary.word}${entries.length > 1 ? ` at ${placeOf(focus)}` : ""} · ${nameOf(focus)}`,
    }
  }
  if (ending._tag === "Failed") return { tone: "bad", word: focus ? "Failed" : "Nothing was run", why: ending.message }
  return ending._tag === "Interrupted" ? { tone: "unsure", word: "Interrupted" } : { tone: "good", word: "Passed" }
}
