import * as Arr from "effect/Array"
import type { Element } from "../port/index.js"
import type { NearMiss } from "../request/Results.js"
import * as Compare from "../text/Compare.js"
import * as Quote from "../text/Quote.js"
import * as Spelling from "../text/Spelling.js"
import * as Elements from "./Elements.js"
import { hasRole, type Matcher, states } from "./Matcher.js"

type Ranked = NearMiss & { readonly rank: number }

const closest = (candidates: ReadonlyArray<Ranked>): ReadonlyArray<NearMiss> =>
  Arr.dedupeWith(
    candidates.toSorted((a, b) => a.rank - b.rank).slice(0, 50),
    (a, b) => a.title === b.title && a.role === b.role,
  )
    .slice(0, 5)
    .map(({ rank: _, ...miss }) => ({ ...miss, title: Quote.slice(miss.title, 0, 200) }))

/** App names, window titles or lines of text that could be what was meant. */
export const among = (sought: string, texts: ReadonlyArray<string>) =>
  closest(
    texts.flatMap((text) => {
      const close = Spelling.resemblance(sought, text)
      return close === undefined ? [] : [{ title: Compare.tidy(text), ...close }]
    }),
  )

const nearMiss = (matcher: Matcher, element: Element): ReadonlyArray<Ranked> => {
  const { request } = matcher
  const failed = matcher.criteria.filter(({ test }) => test(element) !== true).map(({ name }) => name)
  const miss = (why: string, rank: number) => [
    { role: element.role, title: Compare.tidy(element.title ?? ""), why, rank },
  ]
  const wrongStates = states.filter((state) => failed.includes(state))
  const isNamed = matcher.criteria.some(({ name }) => !Arr.contains(states, name) && name !== "contains_text")

  if (!hasRole(matcher, element)) {
    return isNamed && failed.length === wrongStates.length
      ? miss("another role", element.role === "static_text" ? 1.5 : 0.5)
      : []
  }
  if (failed.length === wrongStates.length) {
    const otherwise = Elements.is(element, "in_closed_menu") ? "in a closed menu" : "it came late"
    return miss(wrongStates.map((state) => (request[state] ? `not ${state}` : state)).join(", ") || otherwise, 0)
  }
  const named = failed.some((name) => name === "title" || name === "title_contains")
    ? Spelling.resemblance(request.title ?? request.title_contains ?? "", element.title ?? "")
    : failed.includes("identifier")
      ? Spelling.resemblance(request.identifier ?? "", element.identifier ?? "")
      : { why: failed.includes("contains_text") ? "other text inside" : "another value", rank: 9 }
  return named === undefined ? [] : miss(named.why, named.rank)
}

export const ofElements = (matcher: Matcher, roots: ReadonlyArray<Element | undefined>) =>
  closest(roots.flatMap(Elements.flatten).flatMap((element) => nearMiss(matcher, element)))

export const advise = ([first]: ReadonlyArray<NearMiss>) =>
  first &&
  `The closest is ${first.role === undefined ? "" : `${first.role} `}${Quote.quote(first.title, 80)} (${first.why}).`
