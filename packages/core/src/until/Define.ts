import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Confirm from "../absence/Confirm.js"
import type { Reader } from "../desktop/Reader.js"
import * as Resolver from "../locate/Resolver.js"
import type { Desktop, DesktopError } from "../port/index.js"
import type { Target } from "../request/Arguments.js"
import * as Aim from "../wait/Aim.js"
import * as Probe from "../wait/Probe.js"
import type { Verdict } from "../wait/Verdict.js"
import * as Idle from "./Idle.js"

export type DesktopCondition<A> = Probe.Condition<A, DesktopError, Desktop>

/**
 * Defines a condition on the desktop. `lookWith` runs once for each wait, so its closure can keep state between looks.
 */
export const define = <S extends { readonly reader: Reader }, A>(
  description: string,
  open: Effect.Effect<S, DesktopError, Desktop | Scope.Scope>,
  lookWith: (opened: S) => (look: Probe.Look) => Effect.Effect<Verdict<A>, DesktopError>,
): DesktopCondition<A> =>
  Probe.condition<A, DesktopError, Desktop>(
    description,
    Effect.map(open, (opened) => [{ look: lookWith(opened), listen: opened.reader.listen }]),
  )

/** A condition on what a target's windows or scope hold. Its misses are confirmed before they count as absence. */
export const inTarget = <A>(
  description: string,
  target: Target,
  need: Resolver.Need,
  examineWith: (resolver: Resolver.Resolver) => Confirm.Examine<A>,
) =>
  define(description, Resolver.open(target), (resolver) =>
    Idle.sparing(resolver, need, Confirm.make(resolver, examineWith(resolver))),
  )

/**
 * Makes a filter that, in an armed wait, leaves out what was already there before the action. Once a complete read
 * shows that such a thing has gone, it counts as new if it comes back.
 */
export const newcomers = <A>(keyOf: (thing: A) => unknown) => {
  let old = new Set<unknown>()
  return (look: Probe.Look, things: ReadonlyArray<A>, isComplete: boolean): ReadonlyArray<A> => {
    const keys = things.map(keyOf)
    if (Aim.needs(look).notesOld) old = new Set(keys)
    else if (isComplete) old = new Set(keys.filter((key) => old.has(key)))
    return things.filter((thing) => !old.has(keyOf(thing)))
  }
}
