import type { NonEmptyReadonlyArray } from "effect/Array"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import { type Pipeable, pipeArguments } from "effect/Pipeable"
import type * as Scope from "effect/Scope"
import type { ElementRef } from "../port/index.js"
import * as Aim from "./Aim.js"
import type { Moment } from "./Moment.js"
import * as Together from "./Together.js"
import * as Verdict from "./Verdict.js"

/** When a wait began and when it ends, on the monotonic clock. */
export interface Timing {
  readonly startedAt: number
  readonly deadline: number
  readonly isArmed: boolean
}

export interface Look extends Timing {
  /** "arming" is the look before an action, which only takes baselines. */
  readonly stage: "arming" | "waiting" | "last"
  /** The look may use any reading that was begun after this moment, including another wait's. */
  readonly since: Moment
  readonly aim: Aim.Aim
  /** The elements that hints have named since the previous look. */
  readonly near: ReadonlyArray<ElementRef>
  /** Set when hints alone brought this look: for each kind of read, the moment that its reading must be newer than. */
  readonly hintedAt?: Readonly<Record<ReadKind, Moment>> | undefined
  /** Nothing brought this look but the default schedule: no hint, no verdict's request and no schedule of the caller's. */
  readonly isRoutine?: boolean | undefined
}

/** The lists of apps and windows, or what is inside the windows. */
export type ReadKind = "lists" | "trees"

/** A hint, stamped on arrival. */
export interface Signal {
  readonly at: Moment
  /** Undefined when anything may have changed. */
  readonly about?: ReadKind | undefined
  readonly near?: ElementRef | undefined
  readonly isChange?: boolean | undefined
}

/** One wait's way of checking a condition, with whatever it remembers between looks. */
export interface Probe<A, E = never, R = never> {
  readonly look: (look: Look) => Effect.Effect<Verdict.Verdict<A>, E, R>
  /** Passes hints on until it is interrupted. */
  readonly listen: (notify: (signal: Signal) => void) => Effect.Effect<unknown, never, R>
  /** If another alternative holds first, this probe gets one more look, and wins if it holds too. */
  readonly winsTies?: boolean | undefined
}

export const start: unique symbol = Symbol.for("deskwait/Condition")

/** One probe for each alternative. A wait runs a loop for each, and ends when any holds. */
type Probes<A, E, R> = Effect.Effect<NonEmptyReadonlyArray<Probe<A, E, R>>, E, R | Scope.Scope>

declare const types: unique symbol

/** A description of something to wait for, which yields an `A` when it holds. Each wait starts it afresh. */
export interface Condition<out A, out E = never, out R = never> extends Pipeable {
  /** A clause: `button "Save" is shown`. */
  readonly description: string
  /** Never set. It carries the types in the published declarations, which leave the probes out. */
  readonly [types]?: readonly [A, E, R]
  /** @internal */
  readonly [start]: Probes<A, E, R>
}

export const condition = <A, E, R>(description: string, probes: Probes<A, E, R>): Condition<A, E, R> => ({
  description,
  [start]: probes,
  pipe() {
    // biome-ignore lint/complexity/noArguments: pipeArguments takes the arguments object
    return pipeArguments(this, arguments)
  },
})

/** Looks at every alternative, and ends as soon as one of them holds. */
const lookAtAny = <A, E, R>(probes: ReadonlyArray<Probe<A, E, R>>, look: Look) =>
  Effect.flatMap(Deferred.make<ReadonlyArray<Verdict.Verdict<A>>>(), (won) => {
    const decides = (verdict: Verdict.Verdict<A>) => Verdict.isHolds(verdict) && look.stage !== "arming"
    const lookOnce = (probe: Probe<A, E, R>) =>
      Effect.tap(probe.look(look), (verdict) => decides(verdict) && Deferred.succeed(won, [verdict]))
    return Effect.raceFirst(Effect.forEach(probes, lookOnce, { concurrency: "unbounded" }), Deferred.await(won))
  })

/**
 * Joins a condition's alternatives into one probe. If a miss would end the wait, they must all miss at the same time,
 * so they are looked at again together.
 */
export const joined = <A, E, R>(self: Condition<A, E, R>): Effect.Effect<Probe<A, E, R>, E, R | Scope.Scope> =>
  Effect.map(self[start], (probes) => {
    if (probes.length === 1) return probes[0]
    const { confirm, listen } = Together.make(probes, ({ _tag }) => _tag === "DoesNotHold")
    const look = (look: Look) =>
      lookAtAny(probes, look).pipe(
        Effect.flatMap((verdicts) => (Aim.needs(look).endsOnMiss ? confirm(look, verdicts) : Effect.succeed(verdicts))),
        Effect.map(Verdict.some),
      )
    return { listen, look }
  })

/**
 * Wraps a condition's look. `wrap` runs once for each wait, so its closure can keep state between that wait's looks.
 */
export const wrapLook = <A, E, R, B, R2 = never>(
  self: Condition<A, E, R>,
  description: string,
  wrap: (inner: Probe<A, E, R>["look"]) => Probe<B, E, R | R2>["look"],
): Condition<B, E, R | R2> =>
  condition<B, E, R | R2>(
    description,
    Effect.map(joined(self), (probe) => [{ ...probe, look: wrap(probe.look) }]),
  )

/** Changes each of a condition's probes. Unlike `wrapLook` it does not join them, so each keeps its own loop. */
export const mapProbes = <A, E, R, B, R2 = never>(
  self: Condition<A, E, R>,
  f: (probe: Probe<A, E, R>) => Probe<B, E, R | R2>,
): Condition<B, E, R | R2> =>
  condition<B, E, R | R2>(
    self.description,
    Effect.map(self[start], ([first, ...rest]) => [f(first), ...rest.map(f)]),
  )

export const mapVerdict = <A, E, R, B>(
  self: Condition<A, E, R>,
  f: (verdict: Verdict.Verdict<A>) => Verdict.Verdict<B>,
): Condition<B, E, R> => mapProbes(self, (probe) => ({ ...probe, look: (look) => Effect.map(probe.look(look), f) }))
