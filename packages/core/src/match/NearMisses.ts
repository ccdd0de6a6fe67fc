import * as Arr from "effect/Array"
import type { Element } from "../port/index.js"
import type { NearMiss } from "../request/Results.js"
import * as Compare from "../text/Compare.js"
import * as Quote from "../text/Quote.js"
import * as Spelling from "../text/Spelling.js"
import * as Criteria from "./Criteria.js"
import * as Elements from "./Elements.js"
import { hasRole, type Matcher } from "./Matcher.js"
import { remembering } from "./Remembering.js"
import type { Transcript } from "./Transcript.js"

type Ranked = NearMiss & { readonly rank: number }

const closest = (candidates: ReadonlyArray<Ranked>): ReadonlyArray<NearMiss> =>
  Arr.dedupeWith(
    candidates.toSorted((a, b) => a.rank - b.rank).slice(0, 50),
    (a, b) => a.title === b.title && a.role === b.role,
  )
    .slice(0, 5)
    .map(({ rank: _, ...miss }) => ({ ...miss, title: Quote.slice(miss.title, 0, 200) }))

const amongWords = (sought: string, words: ReadonlyArray<Spelling.Word>) => {
  const wanted = Spelling.wordOf(sought)
  return closest(
    words.flatMap((word) => {
      const close = Spelling.compare(wanted, word)
      return close === undefined ? [] : [{ title: Compare.tidy(word.text), ...close }]
    }),
  )
}

/** App names, window titles or lines of text that could be what was meant. */
export const among = (sought: string, texts: ReadonlyArray<string>) => amongWords(sought, texts.map(Spelling.wordOf))

/** Comparing costs far more than searching does, and a wait that has failed should say so on time. */
const mostLinesCompared = 5_000
const longestLineCompared = 1_000

const startAndEnd = <A>(lines: ReadonlyArray<A>) => {
  const half = mostLinesCompared / 2
  return lines.length > mostLinesCompared ? [...lines.slice(0, half), ...lines.slice(-half)] : lines
}

const linesOf = remembering(({ text }: Transcript) =>
  startAndEnd(text.split("\n")).map((line) => Spelling.wordOf(Quote.slice(line, 0, longestLineCompared))),
)

/** Lines of text that could be what was meant. In a very long text, only its start and its end are tried. */
export const amongLines = (sought: string, transcripts: ReadonlyArray<Transcript>) =>
  amongWords(sought, startAndEnd(transcripts.flatMap(linesOf)))

const { states } = Criteria

const cameLate = "it came late"

/** Whether any of these is a match after all, which was not there for the search before. */
export const haveLatecomer = (misses: ReadonlyArray<NearMiss> = []) => misses.some(({ why }) => why === cameLate)

const nearMiss = (
  matcher: Matcher,
  criteria: ReadonlyArray<Criteria.Criterion>,
  element: Element,
): ReadonlyArray<Ranked> => {
  const { request } = matcher
  const failed = criteria.filter(({ test }) => test(element) !== true).map(({ name }) => name)
  const miss = (why: string, rank: number) => [
    { role: element.role, title: Compare.tidy(element.title ?? ""), why, rank },
  ]
  const wrongStates = states.filter((state) => failed.includes(state))
  const isNamed = criteria.some(({ name }) => !Arr.contains(states, name) && name !== "contains_text")

  if (!hasRole(matcher, element)) {
    return isNamed && failed.length === wrongStates.length
      ? miss("another role", element.role === "static_text" ? 1.5 : 0.5)
      : []
  }
  if (failed.length === wrongStates.length) {
    const ifShown = request.nth === undefined ? cameLate : `not the ${Quote.ordinal(request.nth)}`
    const otherwise = Elements.is(element, "in_closed_menu") ? "in a closed menu" : ifShown
    return miss(wrongStates.map((state) => (request[state] ? `not ${state}` : state)).join(", ") || otherwise, 0)
  }
  // With no role to narrow it, every element would come close to a value or a pattern.
  const isUnlike = matcher.roles === undefined && criteria.every(({ name }) => failed.includes(name))
  if (failed.includes("title_matches")) return element.title && matcher.roles ? miss("another title", 10) : []
  const named = failed.some((name) => name === "title" || name === "title_contains")
    ? Spelling.resemblance(request.title ?? request.title_contains, element.title)
    : failed.includes("identifier")
      ? Spelling.resemblance(request.identifier, element.identifier)
      : isUnlike
        ? undefined
        : { why: failed.includes("contains_text") ? "other text inside" : "another value", rank: 9 }
  return named === undefined ? [] : miss(named.why, named.rank)
}

export const ofElements = (matcher: Matcher, roots: ReadonlyArray<Element | undefined>) => {
  const criteria = Criteria.of(matcher.request)
  // With no role, the window or scope is not itself a candidate.
  const elements = roots.flatMap((root) => Elements.flatten(root).slice(matcher.roles ? 0 : 1))
  return closest(elements.flatMap((element) => nearMiss(matcher, criteria, element)))
}

export const advise = ([first]: ReadonlyArray<NearMiss>) =>
  first &&
  `The closest is ${first.role === undefined ? "" : `${first.role} `}${Quote.quote(first.title, 80)} (${first.why}).`
