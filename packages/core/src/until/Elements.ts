import type { NonEmptyReadonlyArray } from "effect/Array"
import * as Effect from "effect/Effect"
import type { Examine } from "../absence/Confirm.js"
import type { Reader } from "../desktop/Reader.js"
import * as Resolver from "../locate/Resolver.js"
import * as Search from "../locate/Search.js"
import * as ToResult from "../locate/ToResult.js"
import * as Criteria from "../match/Criteria.js"
import * as Elements from "../match/Elements.js"
import * as Matcher from "../match/Matcher.js"
import * as NearMisses from "../match/NearMisses.js"
import type { ElementSelector, Target } from "../request/Arguments.js"
import type { FoundElement } from "../request/Results.js"
import * as Pattern from "../text/Pattern.js"
import * as Aim from "../wait/Aim.js"
import * as Moment from "../wait/Moment.js"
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

/** One wait's search for a matcher, which reads every field if the caller's own code will test what is found. */
export const searching = (reader: Reader, matcher: Matcher.Matcher) => {
  const search = Search.make(reader, matcher, { titlesFirst: true })
  const searchInFull = Search.make(reader, matcher, { fields: Elements.allFields })
  return (look: Look) => (Aim.needs(look).isExhaustive ? searchInFull : search)
}

/** Matches as results. Only the first twenty are read in full, unless the look is exhaustive. */
export const reported = (
  reader: Reader,
  look: Look,
  matcher: Matcher.Matcher,
  found: ReadonlyArray<Search.Located>,
  hasAllFields = false,
) =>
  Effect.gen(function* () {
    const { isExhaustive, reportsFindings } = Aim.needs(look)
    const first = found.slice(0, mostListed)
    const isSparse = reportsFindings && !isExhaustive && !hasAllFields
    const listed = isSparse ? yield* Search.inFull(reader, look, first) : first
    const capture = Criteria.capturing(matcher.request)
    const toResult =
      (extent: ToResult.Extent) =>
      (each: Search.Located): FoundElement => {
        const captured = capture(each.element)
        return {
          ...ToResult.found(each, extent),
          ...(captured && extent === "cut" ? Pattern.cutShort(captured) : captured),
        }
      }
    const matches = listed.map(toResult("cut"))
    const count = found.length
    const seen: Verdict.Seen = {
      summary: count === 1 ? "it is shown" : `${count} are shown`,
      observation: { matches, match_count: count },
      window: matches[0]?.target,
    }
    const all = [...listed, ...found.slice(mostListed)].map(toResult(ToResult.extentFor(look)))
    const unread = isExhaustive ? found.flatMap((each) => Elements.gapsHiding(each.element, attributes)) : []
    return { all, seen, unread }
  })

/** Yields every match. */
export const appears = (target: Target, element: ElementSelector) => {
  const matcher = Matcher.compile(element)
  return inTarget(`${matcher.description} is shown in ${Resolver.describe(target)}`, target, "every", (resolver) => {
    const searchFor = searching(resolver.reader, matcher)
    const examine: Examine<NonEmptyReadonlyArray<FoundElement>> = (look, containers) =>
      Effect.gen(function* () {
        const found = yield* searchFor(look)(look, containers.value)
        const { lookAgainAt, reads, value } = found
        const gaps = [...containers.gaps, ...found.gaps]
        if (value.length === 0) {
          const miss = Verdict.missed(yield* noneSeen(resolver, look, containers, matcher), gaps)
          return { verdict: { ...miss, lookAgainAt }, reads }
        }
        const { all, seen, unread } = yield* reported(resolver.reader, look, matcher, value, found.hasAllFields)
        const verdict = Verdict.found(all, seen, [...gaps, ...unread])
        return { verdict, reads, found: () => value.map((each) => each.element.ref) }
      })
    // A browser's tree can lack an element for a moment while the page rebuilds it. A timeout must not rest on that
    // when the search for near misses has since seen the element.
    return (look, containers) =>
      Effect.gen(function* () {
        const first = yield* examine(look, containers)
        if (!NearMisses.haveLatecomer(first.verdict.seen.observation.near_misses)) return first
        return yield* examine(yield* Moment.afresh(look), containers)
      })
  })
}

export const isGone = (target: Target, element: ElementSelector, appearMs?: number) =>
  gone(`${Matcher.compile(element).description} is gone from ${Resolver.describe(target)}`, appears(target, element), {
    reason: "element_gone",
    appearMs,
  })
