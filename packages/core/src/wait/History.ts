/** What a wait's looks saw, for its timeout and for the log. */
import * as Effect from "effect/Effect"
import * as Secrets from "./Secrets.js"
import * as Verdict from "./Verdict.js"

/** A wait's looks in order. Consecutive looks that saw the same are folded into a line: `12 × it reads "Loading"`. */
export type History = ReadonlyArray<string>

const mostRuns = 20

/** Describes one look in a clause, which includes no field's value and nothing that was typed. */
export const lineOf = (verdict: Verdict.Verdict<unknown>) =>
  Effect.map(Secrets.redactor, (redact) =>
    redact(verdict._tag === "Unknown" ? `could not tell: ${verdict.gaps[0].detail}` : Verdict.gistOf(verdict.seen)),
  )

/** Makes an empty history. Once it is full, it keeps the first line, which shows how things began, and the latest. */
export const make = () => {
  const runs: Array<{ readonly line: string; count: number }> = []
  let leftOut = 0

  const add = (line: string) => {
    const last = runs.at(-1)
    if (last?.line === line) last.count++
    else runs.push({ line, count: 1 })
    if (runs.length > mostRuns) leftOut += runs.splice(1, 1)[0]?.count ?? 0
  }

  const lines = (): History => {
    const folded = runs.map(({ count, line }) => `${count} × ${line}`)
    return leftOut === 0 ? folded : folded.toSpliced(1, 0, `${leftOut} × other things, left out here`)
  }

  return { add, lines }
}
