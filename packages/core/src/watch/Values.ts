/** Which of a watch's verdicts become its elements. */
import * as Equal from "effect/Equal"
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import * as Utils from "effect/Utils"
import * as Verdict from "../wait/Verdict.js"

type Verdicts<A, E, R> = Stream.Stream<Verdict.Verdict<A>, E, R>

const sameContent = (a: unknown, b: unknown) => Utils.structuralRegion(() => Equal.equals(a, b))

export const whenHolding = <A, E, R>(verdicts: Verdicts<A, E, R>): Stream.Stream<A, E, R> =>
  Stream.filterMap(verdicts, (verdict) => (Verdict.isHolds(verdict) ? Option.some(verdict.value) : Option.none()))

/** An unknown counts for nothing, so that a value which outlasts a gap is not given twice. */
export const whenNew =
  <A>(isSame: (a: A, b: A) => boolean = sameContent) =>
  <E, R>(verdicts: Verdicts<A, E, R>): Stream.Stream<A, E, R> =>
    Stream.suspend(() => {
      let given = Option.none<A>()
      const isNew = (verdict: Verdict.Verdict<A>) => {
        if (verdict._tag === "Unknown") return false
        if (Verdict.isHolds(verdict) && Option.exists(given, (value) => isSame(value, verdict.value))) return false
        given = Verdict.isHolds(verdict) ? Option.some(verdict.value) : Option.none()
        return true
      }
      return whenHolding(Stream.filter(verdicts, isNew))
    })
