import * as Effect from "effect/Effect"
import * as Resolver from "../locate/Resolver.js"
import * as Search from "../locate/Search.js"
import * as ToResult from "../locate/ToResult.js"
import * as Elements from "../match/Elements.js"
import * as Matcher from "../match/Matcher.js"
import * as NearMisses from "../match/NearMisses.js"
import type { ElementMatcher, Target } from "../request/Arguments.js"
import * as Aim from "../wait/Aim.js"
import type { Look } from "../wait/Probe.js"
import * as Verdict from "../wait/Verdict.js"
import { inTarget } from "./Define.js"
import { gone } from "./Gone.js"

export const mostListed = 20

const attributes = ["states", ...Elements.allFields] as const

/** What a look saw when nothing matched. Near misses take a whole read, so only a wait that has failed gets them. */
export const noneSeen = (
  resolver: Resolver.Resolver,
  look: Look,
  containers: Resolver.ContainersFound,
  matcher: Matcher.Matcher,
) =>
  Effect.gen(function* () {
    const near_misses = Aim.needs(look).explainsMiss
      ? yield* Search.nearMisses(resolver.reader, look, containers.value, matcher)
      : []
    return Resolver.seenIn(containers, {
      summary: `${Resolver.describe(resolver.target)} shows no ${matcher.description}`,
      observation: { matches: [], match_count: 0, near_misses },
      advice: NearMisses.advise(near_misses),
    })
  })

/** Yields every match. Only the first twenty are read in full, unless the look is exhaustive. */
export const appears = (target: Target, element: ElementMatcher) => {
  const matcher = Matcher.compile(element)
  return inTarget(`${matcher.description} is shown in ${Resolver.describe(target)}`, target, "every", (resolver) => {
    const search = Search.make(resolver.reader, matcher)
    const searchInFull = Search.make(resolver.reader, matcher, { fields: Elements.allFields })
    return (look, containers) =>
      Effect.gen(function* () {
        const { isExhaustive, reportsFindings } = Aim.needs(look)
        const { lookAgainAt, reads, value, ...found } = yield* (isExhaustive ? searchInFull : search)(
          look,
          containers.value,
        )
        const gaps = [...containers.gaps, ...found.gaps]
        if (value.length === 0) {
          const miss = Verdict.missed(yield* noneSeen(resolver, look, containers, matcher), gaps)
          return { verdict: { ...miss, lookAgainAt }, reads }
        }
        const first = value.slice(0, mostListed)
        const isSparse = reportsFindings && !isExhaustive && !found.hasAllFields
        const listed = isSparse ? yield* Search.inFull(resolver.reader, look, first) : first
        const matches = listed.map((each) => ToResult.found(each))
        const summary = value.length === 1 ? "it is shown" : `${value.length} are shown`
        const seen = { summary, observation: { matches, match_count: value.length }, window: matches[0]?.target }
        const all = [...listed, ...value.slice(mostListed)].map((each) =>
          ToResult.found(each, ToResult.extentFor(look)),
        )
        const unread = isExhaustive ? value.flatMap((each) => Elements.gapsHiding(each.element, attributes)) : []
        const verdict = Verdict.found(all, seen, [...gaps, ...unread])
        return { verdict, reads, found: () => value.map((each) => each.element.ref) }
      })
  })
}

export const isGone = (target: Target, element: ElementMatcher, appearMs?: number) =>
  gone(`${Matcher.compile(element).description} is gone from ${Resolver.describe(target)}`, appears(target, element), {
    reason: "element_gone",
    appearMs,
  })
