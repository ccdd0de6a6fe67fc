import { setMaxListeners } from "node:events"
import * as Effect from "effect/Effect"
import * as Log from "./Log.js"

/** How long an app or a server may say nothing before it counts as unresponsive. */
export const silenceMs = 2_000

/** The one time limit of a read. `signal` aborts when the read is interrupted. */
export class Deadline {
  private readonly at: number

  constructor(
    ms: number,
    readonly signal: AbortSignal,
  ) {
    this.at = performance.now() + ms
  }

  /** A deadline with no time limit, for work that goes on until it is interrupted. */
  static none(signal: AbortSignal) {
    return new Deadline(Number.POSITIVE_INFINITY, signal)
  }

  get leftMs() {
    return this.signal.aborted ? 0 : Math.max(0, this.at - performance.now())
  }

  /** A shorter deadline, for a part of the read that must not hold up the rest. */
  atMost(ms: number) {
    return new Deadline(Math.min(ms, this.leftMs), this.signal)
  }

  /** What `work` gives, or undefined if it takes longer than `atMostMs` or than is left. The work is not stopped. */
  race<A>(work: Promise<A>, atMostMs = silenceMs) {
    return new Promise<A | undefined>((resolve, reject) => {
      const end = () => {
        clearTimeout(timer)
        this.signal.removeEventListener("abort", giveUp)
      }
      // After this process has stalled, Node runs the timers that are due before it reads the answers that arrived
      // meanwhile. Giving up in `setImmediate` lets such an answer win the race.
      const giveUp = () => {
        end()
        setImmediate(resolve, undefined)
      }
      const timer = setTimeout(giveUp, Math.min(atMostMs, this.leftMs))
      this.signal.addEventListener("abort", giveUp)
      work.finally(end).then(resolve, reject)
    })
  }

  /** Pauses, and says whether any time is left afterwards. */
  async pause(ms: number) {
    await this.race(new Promise(() => {}), ms)
    return this.leftMs > 0
  }
}

/** Runs a whole read as one Effect. Wrapping each of its calls would cost more than the calls themselves do. */
export const within = <A>(ms: number, read: (deadline: Deadline) => Promise<A>) =>
  Effect.flatMap(Log.starter, (start) =>
    Effect.promise((signal) => {
      setMaxListeners(0, signal)
      return start(() => read(new Deadline(ms, signal)))
    }),
  )

/** As `within`, for work that changes something: an interruption waits until the work has stopped and tidied up. */
export const acting = <A>(ms: number, work: (deadline: Deadline) => Promise<A>) =>
  Effect.flatMap(Log.starter, (start) =>
    Effect.async<A>((resume, signal) => {
      setMaxListeners(0, signal)
      const ended = start(() => work(new Deadline(ms, signal))).then(
        (value) => resume(Effect.succeed(value)),
        (defect) => resume(Effect.die(defect)),
      )
      return Effect.promise(() => ended)
    }),
  )
