/** What a mistyped name could have meant. */
import { distance } from "fastest-levenshtein"
import { firstDifference, label } from "./Compare.js"

/** The edit distance, except that two swapped letters are one slip. */
const slips = (a: string, b: string) => {
  const at = firstDifference(a, b)
  const swapped = a.slice(0, at) + a.charAt(at + 1) + a.charAt(at) + a.slice(at + 2)
  return Math.min(distance(a, b), 1 + distance(swapped, b))
}

/** A text in the forms that are compared. Making them costs more than most comparisons do. */
export const wordOf = (text: string) => {
  const asLabel = label(text)
  return { text, asLabel, inLowerCase: asLabel.toLowerCase() }
}

export type Word = ReturnType<typeof wordOf>

/** Why `actual` could be what was meant by `sought`, with a rank (lower is closer); undefined if it is not close. */
export const compare = (sought: Word, actual: Word): { why: string; rank: number } | undefined => {
  const [a, b] = [sought.inLowerCase, actual.inLowerCase]
  if (a === "" || b === "") return undefined
  if (a === b) return { why: sought.asLabel === actual.asLabel ? "other spacing" : "another case", rank: 1 }
  const allowed = Math.min(4, Math.max(1, Math.floor(a.length / 3)))
  const edits = Math.abs(a.length - b.length) > allowed || a.length > 200 ? allowed + 1 : slips(a, b)
  if (edits <= allowed && edits < a.length) return { why: "a close spelling", rank: 2 + edits }
  if (b.includes(a))
    return { why: actual.asLabel.includes(sought.asLabel) ? "contains it" : "contains it in another case", rank: 4 }
  return b.length > 2 && b.length * 2 >= a.length && a.includes(b) ? { why: "a part of it", rank: 8 } : undefined
}

export const resemblance = (sought = "", actual = "") => compare(wordOf(sought), wordOf(actual))

/** The names closest to a mistyped one. */
export const nearest = (typed: string, names: ReadonlyArray<string>, count: number) =>
  names
    .map((name) => ({
      name,
      rank: resemblance(typed, name)?.rank ?? 10 + distance(typed.slice(0, 64), name),
    }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, count)
    .map(({ name }) => name)
