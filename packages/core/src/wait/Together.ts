/** Parts of one look are read at slightly different times, so things that take turns can each be seen in it. */
import * as Effect from "effect/Effect"
import * as Moment from "./Moment.js"
import type { Look, Probe } from "./Probe.js"
import type * as Verdict from "./Verdict.js"

/** In a window that announces changes all the while, this many further looks in agreement have to do. */
const mostRounds = 3
const restMs = 20

/**
 * Joins probes whose answers count only if they are true at one time. `agrees` says whether a part's verdict is the one
 * that would end the wait. When all agree, they are looked at again: a part that is quick to read is then watched for
 * as long as the slowest takes.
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

  /** Older readings could each be of a different time. */
  const fresh = (look: Look) => Effect.map(Moment.now, (since): Look => ({ ...look, since, hintedAt: undefined }))

  const round = (look: Look) =>
    Effect.gen(function* () {
      const allAnswered = yield* Effect.makeLatch()
      const joint = { ...(yield* fresh(look)), near: [] }
      let unanswered = parts.length
      const rest = Effect.raceFirst(Effect.interruptible(Effect.sleep(restMs)), Effect.interruptible(allAnswered.await))
      const watch = (part: Probe<A, E, R>) =>
        Effect.gen(function* () {
          let verdict = yield* part.look(joint)
          if (--unanswered === 0) yield* allAnswered.open
          while (unanswered > 0 && agrees(verdict)) {
            yield* rest
            if (unanswered > 0) verdict = yield* part.look(yield* fresh(joint))
          }
          return verdict
        })
      return yield* Effect.forEach(parts, watch, { concurrency: "unbounded" })
    })

  /** The parts' verdicts again, if these all agree; else these. */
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

  return { listen, fresh, confirm }
}
