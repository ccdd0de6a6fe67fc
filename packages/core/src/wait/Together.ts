/**
 * Checks that several conditions are true at the same time. The parts of one look are read at slightly different times,
 * so two things that alternate could each be seen in it without ever being there together.
 */
import * as Effect from "effect/Effect"
import * as Moment from "./Moment.js"
import type { Look, Probe } from "./Probe.js"
import type * as Verdict from "./Verdict.js"

/** A window may send hints without pause. This many further rounds that agree are then accepted as proof. */
const mostRounds = 3
const restMs = 20

/**
 * Joins probes whose verdicts count only if they are true at the same time. `agrees` says whether a part's verdict is
 * the one that would end the wait.
 */
export const make = <A, E, R>(
  parts: ReadonlyArray<Probe<A, E, R>>,
  agrees: (verdict: Verdict.Verdict<A>) => boolean,
) => {
  let hints = 0

  const listen: Probe<A, E, R>["listen"] = (notify) => {
    const count: typeof notify = (signal) => {
      hints++
      notify(signal)
    }
    return Effect.forEach(parts, (part) => part.listen(count), { concurrency: "unbounded", discard: true })
  }

  /** Looks at every part. A part that answers early and agrees is looked at again until the slowest has answered. */
  const round = (look: Look) =>
    Effect.gen(function* () {
      const allAnswered = yield* Effect.makeLatch()
      const joint = { ...(yield* Moment.afresh(look)), near: [] }
      let unanswered = parts.length
      const rest = Effect.raceFirst(Effect.interruptible(Effect.sleep(restMs)), Effect.interruptible(allAnswered.await))
      const watch = (part: Probe<A, E, R>) =>
        Effect.gen(function* () {
          let verdict = yield* part.look(joint)
          if (--unanswered === 0) yield* allAnswered.open
          while (unanswered > 0 && agrees(verdict)) {
            yield* rest
            if (unanswered > 0) verdict = yield* part.look(yield* Moment.afresh(joint))
          }
          return verdict
        })
      return yield* Effect.forEach(parts, watch, { concurrency: "unbounded" })
    })

  /**
   * If the first verdicts all agree, looks at the parts again until a round passes with no hint or one part disagrees.
   * Gives the latest verdicts.
   */
  const confirm = (look: Look, first: ReadonlyArray<Verdict.Verdict<A>>) =>
    Effect.gen(function* () {
      let verdicts = first
      if (parts.length < 2 || look.stage === "arming") return verdicts
      for (let rounds = 0, heard = -1; rounds < mostRounds && heard !== hints && verdicts.every(agrees); rounds++) {
        heard = hints
        verdicts = yield* round(look)
      }
      return verdicts
    })

  return { listen, confirm }
}
