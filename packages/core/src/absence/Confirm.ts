/** Every condition on what is inside windows gets its verdict here, so that none can report an unconfirmed absence. */
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Places from "../locate/Places.js"
import type * as Resolver from "../locate/Resolver.js"
import type * as Search from "../locate/Search.js"
import type { DesktopError, ElementRef, Gap } from "../port/index.js"
import * as Aim from "../wait/Aim.js"
import * as Moment from "../wait/Moment.js"
import type { Look } from "../wait/Probe.js"
import * as Verdict from "../wait/Verdict.js"
import * as Pages from "./Pages.js"
import * as Sightings from "./Sightings.js"
import * as Tearing from "./Tearing.js"

/** What a condition made of the containers, with the evidence. */
export interface Examined<A> {
  readonly verdict: Verdict.Verdict<A>
  /** The trees that the verdict rests on. */
  readonly reads: ReadonlyArray<Search.Read>
  /**
   * For a verdict that holds: the elements that matched, or that contain the matching text. It is computed on demand.
   */
  readonly found?: (() => ReadonlyArray<ElementRef>) | undefined
  /** Gaps of those trees that the verdict leaves out. They are remembered too, since a later miss may report them. */
  readonly gapsBeside?: ReadonlyArray<Gap> | undefined
}

export type Examine<A> = (look: Look, containers: Resolver.ContainersFound) => Effect.Effect<Examined<A>, DesktopError>

export type Judge<A> = (
  look: Look,
  containers: Resolver.ContainersFound,
) => Effect.Effect<Verdict.Verdict<A>, DesktopError>

const windowOpened: Gap = { reason: "incomplete_read", detail: "a window opened during the look" }

/** Makes the judge for one wait. It remembers where each find lay, and confirms each miss that would end the wait. */
export const make = <A>(resolver: Resolver.Resolver, examine: Examine<A>): Judge<A> => {
  const { reader } = resolver
  const place = Places.make(reader)
  const sightings = Sightings.make(reader)
  const pages = Pages.make(reader)
  let lastSeen: ReadonlyArray<ElementRef> = []

  /** Records where the found thing lies, and moves the lasting gaps that lie away from it to `gapsElsewhere`. */
  const placeFinding = (look: Look, verdict: Verdict.Holds<A>, { found, gapsBeside = [], reads }: Examined<A>) =>
    Effect.gen(function* () {
      const { endsOnMiss, isExhaustive } = Aim.needs(look)
      if (found === undefined || !(endsOnMiss || (isExhaustive && verdict.gaps.length > 0))) return verdict
      lastSeen = found()
      const placing = yield* place(look, reads, lastSeen, verdict.gaps)
      sightings.note(reads, placing)
      if (endsOnMiss && gapsBeside.length > 0) sightings.note(reads, yield* place(look, reads, lastSeen, gapsBeside))
      pages.note(placing)
      const [gaps, gapsElsewhere] = Arr.partition(placing.gaps, (gap) => Places.isElsewhere(gap, placing))
      return { ...verdict, gaps, gapsElsewhere }
    })

  /** Sets aside the gaps that can't hide the thing, and adds one if the page that held it may only be out of sight. */
  const weighMiss = (look: Look, verdict: Verdict.Verdict<A>, { reads }: Examined<A>) =>
    Effect.gen(function* () {
      if (!Aim.needs(look).endsOnMiss || verdict._tag === "TooEarly") return verdict
      const [hiding, gapsElsewhere] = yield* sightings.partition(look, reads, verdict.gaps)
      const doubt = hiding.length === 0 ? yield* pages.doubt(look, reads) : undefined
      const lookAgainAt = doubt?.lookAgainAt ?? verdict.lookAgainAt
      return { ...Verdict.missed(verdict.seen, doubt ? [doubt.gap] : hiding), gapsElsewhere, lookAgainAt }
    })

  const weigh = (look: Look, containers: Resolver.ContainersFound) =>
    Effect.gen(function* () {
      const examined = yield* examine(look, containers)
      const verdict: Verdict.Verdict<A> = Verdict.isHolds(examined.verdict)
        ? yield* placeFinding(look, examined.verdict, examined)
        : yield* weighMiss(look, examined.verdict, examined)
      return { verdict, reads: examined.reads }
    })

  /**
   * Whether the wait could end because this verdict lacks something. A full list of matches counts as well as a miss,
   * since a filter may refuse them all and so conclude that no acceptable one exists.
   */
  const couldEndOnAbsence = (look: Look, verdict: Verdict.Verdict<A>) => {
    const { endsOnMiss, isExhaustive } = Aim.needs(look)
    const claimsAbsence = verdict._tag === "DoesNotHold" || (isExhaustive && Verdict.isHolds(verdict))
    return endsOnMiss && claimsAbsence && look.stage !== "arming"
  }

  /** Lists the windows again after a miss. The thing may have moved to a new window, or the session may have locked. */
  const windowGaps = (look: Look, before: Resolver.ContainersFound) =>
    Effect.map(Effect.flatMap(Moment.afresh(look), resolver.windows), (after) =>
      after.all.some(({ id }) => !before.windows.all.some((window) => window.id === id))
        ? [windowOpened]
        : after.gaps.filter(({ reason }) => reason === "locked"),
    )

  return (look, containers) =>
    Effect.gen(function* () {
      const first = yield* weigh(look, containers)
      if (containers.value.length === 0 || !couldEndOnAbsence(look, first.verdict)) return first.verdict

      // A read that may have been torn is repeated, until one passes with no change announced or texts are seen to
      // move.
      let last = first
      let torn: ReadonlyArray<Gap> = []
      let mayBeTorn = Tearing.mayBeTorn(first.reads, { wasStirred: reader.wasStirredSince(look.since), lastSeen })
      for (let reads = 1; mayBeTorn && torn.length === 0 && reads < Tearing.mostReads(first.reads); reads++) {
        const again = yield* Moment.afresh(look)
        const next = yield* weigh(again, containers)
        if (!couldEndOnAbsence(look, next.verdict)) return next.verdict
        torn = Tearing.gapsBetween(last.reads, next.reads)
        mayBeTorn = reader.wasStirredSince(again.since)
        last = next
      }
      const gaps = torn.length > 0 ? torn : yield* windowGaps(look, containers)
      return gaps.length === 0 ? last.verdict : { ...Verdict.withGaps(last.verdict, gaps), lookAgainAt: look.since.ms }
    })
}
