import * as Effect from "effect/Effect"
import * as Matcher from "../match/Matcher.js"
import * as NearMisses from "../match/NearMisses.js"
import type { ElementMatcher, Place } from "../request/Arguments.js"
import * as Search from "../sight/Search.js"
import * as Shapes from "../sight/Shapes.js"
import * as Sight from "../sight/Sight.js"
import type { Look } from "../wait/Probe.js"
import * as Verdict from "../wait/Verdict.js"
import { define, needsDetail } from "./Define.js"
import { gone } from "./Gone.js"

export const mostListed = 20

/** What a look saw when nothing matched. Near misses take a whole read, so only a wait that has failed gets them. */
export const noneSeen = (sight: Sight.Sight, look: Look, areas: Sight.AreasFound, matcher: Matcher.Matcher) =>
  Effect.gen(function* () {
    const hasFailed = look.stage === "last" && look.wants !== "absence"
    const near_misses = hasFailed ? yield* Search.nearMisses(sight.reader, look, areas.value, matcher) : []
    return Sight.seenIn(areas, {
      summary: `${Sight.describe(sight.place)} shows no ${matcher.description}`,
      observation: { matches: [], match_count: 0, near_misses },
      advice: NearMisses.advise(near_misses),
    })
  })

/** Yields every match, though only the first twenty are read in full. */
export const appears = (place: Place, element: ElementMatcher) => {
  const matcher = Matcher.compile(element)
  return define(`${matcher.description} is shown in ${Sight.describe(place)}`, Sight.open(place), (sight) => {
    const search = Search.make(sight.reader, matcher)
    return (look) =>
      Effect.gen(function* () {
        const areas = yield* sight.areas(look, "every")
        const found = yield* search(look, areas.value)
        const gaps = [...areas.gaps, ...found.gaps]
        if (found.value.length === 0) {
          const miss = Verdict.missed(yield* noneSeen(sight, look, areas, matcher), gaps)
          return yield* sight.confirm<never>(look, areas, { ...miss, lookAgainAt: found.lookAgainAt })
        }
        const first = found.value.slice(0, mostListed)
        const isSparse = needsDetail(look) && !found.hasAllFields
        const matches = (isSparse ? yield* Search.inFull(sight.reader, look, first) : first).map(Shapes.found)
        const match_count = found.value.length
        const summary = match_count === 1 ? "it is shown" : `${match_count} are shown`
        const seen = { summary, observation: { matches, match_count }, window: matches[0]?.target }
        return Verdict.found([...matches, ...found.value.slice(mostListed).map(Shapes.found)], seen, gaps)
      })
  })
}

export const isGone = (place: Place, element: ElementMatcher, appearMs?: number) =>
  gone(`${Matcher.compile(element).description} is gone from ${Sight.describe(place)}`, appears(place, element), {
    reason: "element_gone",
    appearMs,
  })
