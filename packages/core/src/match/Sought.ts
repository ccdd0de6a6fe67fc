/** What a condition on text looks for in a transcript: a part of it, or a pattern. */
import * as Effect from "effect/Effect"
import type { DesktopError, Gap, Reading } from "../port/index.js"
import * as Compare from "../text/Compare.js"
import * as Pattern from "../text/Pattern.js"
import * as Gaps from "./Gaps.js"
import * as Transcript from "./Transcript.js"

export interface Find<A> {
  readonly value: A
  /** Gives the rough position of the find in the text. */
  readonly at: () => number
}

export interface Sought<A> {
  readonly verb: "contains" | "matches"
  /** What messages call the sought text. The text itself is never quoted, since it may be a password. */
  readonly noun: string
  /** What near misses are compared with. */
  readonly literal?: string | undefined
  /** Runs before the first look. */
  readonly prepare: Effect.Effect<void, DesktopError>
  /** Searches a transcript. The gaps are those of the search itself, and do not include the transcript's own. */
  readonly findIn: (transcript: Transcript.Transcript) => Reading<Find<A> | undefined>
}

export const part = (text: string): Sought<string> => ({
  verb: "contains",
  noun: "the given text",
  literal: text,
  prepare: Effect.void,
  findIn: (transcript) => ({
    value: Transcript.contains(transcript, text)
      ? { value: transcript.text, at: () => Compare.indexOf(transcript.text, text) }
      : undefined,
    gaps: [],
  }),
})

/** This many characters from the end of a truncated text are enough to recognize that text in a transcript. */
const tailLength = 32

const isAtCut = (gap: Gap, upToEnd: string) => {
  if (!Gaps.isPlaced(gap) || gap.reason !== "truncated_text") return false
  const { children, title, value } = gap.place
  const cut = gap.hides === "children" ? children.findLast(({ role }) => role === "static_text")?.title : undefined
  const tail = Compare.plain((cut ?? (gap.hides === "value" ? value : title) ?? "").slice(-tailLength)).trimEnd()
  return tail !== "" && upToEnd.trimEnd().endsWith(tail)
}

/**
 * Whether a match may exist only because something was not read. It may run across a piece that is missing, or stop at
 * a cut where the real text goes on.
 */
const mayRestOnGap = ({ end, text }: Pattern.Hit, searched: string, gaps: ReadonlyArray<Gap>) =>
  gaps.some(
    (gap) => !Gaps.isStanding(gap) && (text === "" || text.includes("\n") || isAtCut(gap, searched.slice(0, end))),
  )

export const pattern = (source: string): Sought<Pattern.Captured> => {
  // A look asks about one transcript more than once, and searching megabytes again would be a waste.
  const known = new WeakMap<Transcript.Transcript, ReturnType<ReturnType<typeof Pattern.searcher>>>()
  const search = (transcript: Transcript.Transcript) => {
    if (!known.has(transcript)) known.set(transcript, Pattern.searcher(source, "lines")(Transcript.plain(transcript)))
    return known.get(transcript)
  }
  return {
    verb: "matches",
    noun: "the given pattern",
    prepare: Pattern.checkRequest({ pattern: source }),
    findIn: (transcript) => {
      const found = search(transcript)
      if (!Pattern.isHit(found)) return { value: undefined, gaps: found ? [found] : [] }
      const { groups, start, text } = found
      const isSure = !mayRestOnGap(found, Transcript.plain(transcript), transcript.gaps)
      return { value: isSure ? { value: { text, groups }, at: () => start } : undefined, gaps: [] }
    },
  }
}
