/**
 * Conditions on the number of matches. A lower bound holds as soon as enough are found. An upper bound claims that
 * there are no others, so it must be confirmed as any absence is.
 */
import * as Effect from "effect/Effect"
import * as Confirm from "../absence/Confirm.js"
import * as Resolver from "../locate/Resolver.js"
import type * as Search from "../locate/Search.js"
import * as Matcher from "../match/Matcher.js"
import type { ElementSelector, Target } from "../request/Arguments.js"
import type { FoundElement } from "../request/Results.js"
import * as Aim from "../wait/Aim.js"
import type { Look } from "../wait/Probe.js"
import * as Verdict from "../wait/Verdict.js"
import { type DesktopCondition, define } from "./Define.js"
import { noneSeen, reported, searching } from "./Elements.js"

export interface CountRange {
  readonly min_count?: number | undefined
  readonly max_count?: number | undefined
}

const inWords = (least: number, most: number | undefined) => {
  if (most === undefined) return `at least ${least}`
  if (least === most) return `exactly ${most}`
  return least === 0 ? `at most ${most}` : `${least} to ${most}`
}

/** Some toolkits show one element in two places, such as a popup that is a window and a child too. */
const distinct = (found: ReadonlyArray<Search.Located>) => [
  ...new Map(found.map((each) => [each.element.ref, each])).values(),
]

/** Holds when the number of matches is within the bounds, and yields them all. */
export const within = (
  target: Target,
  element: ElementSelector,
  { max_count: most, min_count: least = most === 0 ? 0 : 1 }: CountRange,
): DesktopCondition<ReadonlyArray<FoundElement>> => {
  const matcher = Matcher.compile(element)
  const description = `${Resolver.describe(target)} shows ${inWords(least, most)} of ${matcher.description}`
  /** The count that a search can establish even with gaps: enough matches, or with an upper bound, too many. */
  const threshold = most === undefined ? least : most + 1

  return define(description, Resolver.open(target), (resolver) => {
    const searchFor = searching(resolver.reader, matcher)
    /** The look as the caller gave it, before its aim is changed below. It decides which fields are read. */
    let asked: Look
    let latest: ReadonlyArray<Search.Located>

    const reachesThreshold = Confirm.make(resolver, (look, containers) =>
      // A shortcut finds some of the matches, which is no use in counting them.
      Effect.map(searchFor(asked)(Aim.exhaustive(look), containers.value), ({ gaps, reads, ...found }) => {
        const value = distinct(found.value)
        latest = value
        const all = [...containers.gaps, ...gaps]
        const verdict =
          value.length >= threshold ? Verdict.holds(value, containers.seen, all) : Verdict.missed(containers.seen, all)
        return { verdict, reads, found: () => value.map((each) => each.element.ref) }
      }),
    )

    return (look) =>
      Effect.gen(function* () {
        asked = look
        const aimed = most === undefined ? look : Aim.absence(look)
        const containers = yield* resolver.containers(aimed, "every")
        const reached = yield* reachesThreshold(aimed, containers)
        const value = latest
        // A gap that lies away from the known matches may still hide further ones, so it matters to a count.
        const gaps = [...reached.gaps, ...(reached.gapsElsewhere ?? [])]
        const isTooMany = most !== undefined && value.length > most
        const isEnough = value.length >= least && containers.value.length > 0
        const holds = isEnough && !isTooMany && (most === undefined || gaps.length === 0)

        const report = yield* reported(resolver.reader, look, matcher, holds || look.stage === "last" ? value : [])
        const observation = { ...report.seen.observation, match_count: value.length }
        const seen =
          value.length === 0 && !isEnough
            ? yield* noneSeen(resolver, look, containers, matcher)
            : Resolver.seenIn(containers, { ...report.seen, summary: `it shows ${value.length}`, observation })
        if (holds) return Verdict.holds(report.all, seen, [...gaps, ...report.unread])
        return { ...Verdict.missed(seen, isTooMany ? [] : gaps), lookAgainAt: reached.lookAgainAt }
      })
  })
}
