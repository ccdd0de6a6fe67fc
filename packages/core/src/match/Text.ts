import { distance } from "fastest-levenshtein"

const lineEnds = /\r\n|[\r\v\f\u0085\u2028\u2029]/g
const invisible = /[^\P{Cc}\t\n]|[\p{Default_Ignorable_Code_Point}\ufffc]/gu
const isPlainAscii = (text: string) => /^[ -_a-~\n]*$/.test(text)

/** A value as it is compared: what looks the same is the same. */
export const plain = (text: string): string =>
  isPlainAscii(text)
    ? text
    : text
        .replace(lineEnds, "\n")
        .replace(invisible, "")
        .normalize("NFC")
        .replace(/[\p{Zs}\t]/gu, " ")
        .replace(/[\u2018-\u201b\u02bc\u2032\u2039\u203a\uff07]/g, "'")
        .replace(/[\u201c-\u201f\u00ab\u00bb\u2033\uff02]/g, '"')
        .replace(/[\u2026\u22ef]/g, "...")

/** A label as it is reported: on one line, trimmed, with single spaces. */
export const tidy = (text: string) =>
  text
    .replace(/\ufeff/g, "")
    .replace(/[\s\u0085]+/g, " ")
    .trim()

/** A label or title as it is compared. */
export const label = (text: string) => tidy(plain(text))

/** Spaces at the ends of `part` count, and also match the ends of the label: "Row 1 " is not in "Row 10". */
export const labelContains = (part: string) => {
  const sought = plain(part).replace(/\s+/g, " ")
  return (text: string) => ` ${label(text)} `.includes(sought)
}

/** A JSON string that is safe on one line of a terminal. */
export const quote = (text: string, most = Number.POSITIVE_INFINITY) => {
  const visible = text.replace(lineEnds, "\n").replace(/[^\P{Cc}\t\n]|\p{Bidi_Control}/gu, "")
  return visible.length > most ? `${JSON.stringify(slice(visible, 0, most))}…` : JSON.stringify(visible)
}

/** Never splits a surrogate pair. */
export const slice = (text: string, from: number, to: number) =>
  text.slice(from, to).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "")

export const excerptLength = 4_000

/** At most 4,000 characters, around `index`. */
export const excerpt = (text: string, index = 0) => {
  const from = Math.max(0, Math.min(index - excerptLength / 4, text.length - excerptLength))
  return slice(text, from, from + excerptLength)
}

/** Roughly where `part` is, for an excerpt: making text plain can shift it a little. */
export const indexOf = (text: string, part: string) =>
  Math.max(0, text.includes(part) ? text.indexOf(part) : plain(text).indexOf(plain(part)))

export const firstDifference = (a: string, b: string) => {
  let index = 0
  while (index < a.length && a[index] === b[index]) index++
  return index
}

/** As much of the start as fits in `bytes` of UTF-8. */
export const fit = (text: string, bytes: number) =>
  text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read)

/** The edit distance, except that two swapped letters are one slip. */
const slips = (a: string, b: string) => {
  const at = firstDifference(a, b)
  const swapped = a.slice(0, at) + a.charAt(at + 1) + a.charAt(at) + a.slice(at + 2)
  return Math.min(distance(a, b), 1 + distance(swapped, b))
}

/** Why `actual` could be what was meant by `sought`, with a rank (lower is closer); undefined if it is not close. */
export const resemblance = (sought: string, actual: string): { why: string; rank: number } | undefined => {
  const [a, b] = [label(sought).toLowerCase(), label(actual).toLowerCase()]
  if (a === "" || b === "") return undefined
  if (a === b) return { why: label(sought) === label(actual) ? "other spacing" : "another case", rank: 1 }
  const allowed = Math.min(4, Math.max(1, Math.floor(a.length / 3)))
  const edits = Math.abs(a.length - b.length) > allowed || a.length > 200 ? allowed + 1 : slips(a, b)
  if (edits <= allowed && edits < a.length) return { why: "a close spelling", rank: 2 + edits }
  if (b.includes(a)) return { why: "contains it", rank: 4 }
  return b.length > 2 && b.length * 2 >= a.length && a.includes(b) ? { why: "a part of it", rank: 8 } : undefined
}

/** The names closest to a mistyped one. */
export const nearest = (typed: string, names: ReadonlyArray<string>, count: number) =>
  names
    .map((name) => ({ name, rank: resemblance(typed, name)?.rank ?? 10 + distance(typed.slice(0, 64), name) }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, count)
    .map(({ name }) => name)

export const count = (n: number, noun: string) => `${n} ${noun}${n === 1 ? "" : "s"}`
