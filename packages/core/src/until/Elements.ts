import * as Effect from "effect/Effect"
import * as Resolver from "../locate/Resolver.js"
import * as Search from "../locate/Search.js"
import * as ToResult from "../locate/ToResult.js"
import * as Matcher from "../match/Matcher.js"
import * as NearMisses from "../match/NearMisses.js"
import type { ElementMatcher, Target } from "../request/Arguments.js"
import type { Look } from "../wait/Probe.js"
import * as Verdict from "../wait/Verdict.js"
import { define, needsDetail } from "./Define.js"
import { gone } from "./Gone.js"

export const mostListed = 20

/** What a look saw when nothing matched. Near misses take a whole read, so only a wait that has failed gets them. */
export const noneSeen = (
  resolver: Resolver.Resolver,
  look: Look,
  containers: Resolver.ContainersFound,
  matcher: Matcher.Matcher,
) =>
  Effect.gen(function* () {
    const hasFailed = look.stage === "last" && look.wants !== "absence"
    const near_misses = hasFailed ? yield* Search.nearMisses(resolver.reader, look, containers.value, matcher) : []
    return Resolver.seenIn(containers, {
      summary: `${Resolver.describe(resolver.target)} shows no ${matcher.description}`,
      observation: { matches: [], match_count: 0, near_misses },
      advice: NearMisses.advise(near_misses),
    })
  })

/** Yields every match, though only the first twenty are read in full. */
export const appears = (target: Target, element: ElementMatcher) => {
  const matcher = Matcher.compile(element)
  return define(
    `${matcher.description} is shown in ${Resolver.describe(target)}`,
    Resolver.open(target),
    (resolver) => {
      const search = Search.make(resolver.reader, matcher)
      return (look) =>
        Effect.gen(function* () {
          const containers = yield* resolver.containers(look, "every")
          const found = yield* search(look, containers.value)
          const gaps = [...containers.gaps, ...found.gaps]
          if (found.value.length === 0) {
            const miss = Verdict.missed(yield* noneSeen(resolver, look, containers, matcher), gaps)
            return yield* resolver.confirm<never>(look, containers, { ...miss, lookAgainAt: found.lookAgainAt })
          }
          const first = found.value.slice(0, mostListed)
          const isSparse = needsDetail(look) && !found.hasAllFields
          const matches = (isSparse ? yield* Search.inFull(resolver.reader, look, first) : first).map(ToResult.found)
          const match_count = found.value.length
          const summary = match_count === 1 ? "it is shown" : `${match_count} are shown`
          const seen = { summary, observation: { matches, match_count }, window: matches[0]?.target }
          return Verdict.found([...matches, ...found.value.slice(mostListed).map(ToResult.found)], seen, gaps)
        })
    },
  )
}

export const isGone = (target: Target, element: ElementMatcher, appearMs?: number) =>
  gone(`${Matcher.compile(element).description} is gone from ${Resolver.describe(target)}`, appears(target, element), {
    reason: "element_gone",
    appearMs,
  })
