/** Which of a watch's verdicts become its elements. */
import * as Option from "effect/Option"
import * as Stream from "effect/Stream"
import * as Gaps from "../match/Gaps.js"
import * as Sameness from "../wait/Sameness.js"
import * as Verdict from "../wait/Verdict.js"

type Verdicts<A, E, R> = Stream.Stream<Verdict.Verdict<A>, E, R>

export const whenHolding = <A, E, R>(verdicts: Verdicts<A, E, R>): Stream.Stream<A, E, R> =>
  Stream.filterMap(verdicts, (verdict) => (Verdict.isHolds(verdict) ? Option.some(verdict.value) : Option.none()))

/**
 * Emits a value when it differs from the last one, or when the condition holds again. An unknown verdict is ignored, so
 * that the same value is not emitted again after a gap. A new value from a read that partly failed is ignored too,
 * since a list that was cut short would look like a removal.
 */
export const whenNew =
  <A>(isSame: (a: A, b: A) => boolean = Sameness.isSame) =>
  <E, R>(verdicts: Verdicts<A, E, R>): Stream.Stream<A, E, R> =>
    Stream.suspend(() => {
      let given = Option.none<A>()
      const isNew = (verdict: Verdict.Verdict<A>) => {
        if (verdict._tag === "Unknown") return false
        if (Verdict.isHolds(verdict) && Option.isSome(given)) {
          if (!verdict.gaps.every(Gaps.isLasting) || isSame(given.value, verdict.value)) return false
        }
        given = Verdict.isHolds(verdict) ? Option.some(verdict.value) : Option.none()
        return true
      }
      return whenHolding(Stream.filter(verdicts, isNew))
    })
