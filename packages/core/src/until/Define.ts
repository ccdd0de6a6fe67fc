import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Reader } from "../desktop/Reader.js"
import type { Desktop, DesktopError } from "../port/index.js"
import * as Probe from "../wait/Probe.js"
import type { Verdict } from "../wait/Verdict.js"

export type DesktopCondition<A> = Probe.Condition<A, DesktopError, Desktop>

/** A condition on the desktop. `lookWith` runs once a wait, so what it closes over is that wait's memory. */
export const define = <S extends { readonly reader: Reader }, A>(
  description: string,
  open: Effect.Effect<S, DesktopError, Desktop | Scope.Scope>,
  lookWith: (opened: S) => (look: Probe.Look) => Effect.Effect<Verdict<A>, DesktopError>,
): DesktopCondition<A> =>
  Probe.condition<A, DesktopError, Desktop>(
    description,
    Effect.map(open, (opened) => [{ look: lookWith(opened), listen: opened.reader.listen }]),
  )

/** In an armed wait, leaves out what was already there before the action, for as long as it stays. */
export const newcomers = <A>(keyOf: (thing: A) => unknown) => {
  let old = new Set<unknown>()
  return (look: Probe.Look, things: ReadonlyArray<A>, isComplete: boolean): ReadonlyArray<A> => {
    const keys = things.map(keyOf)
    // Under `not`, what was there before must still be seen.
    if (look.stage === "arming" && look.wants !== "absence") old = new Set(keys)
    else if (isComplete) old = new Set(keys.filter((key) => old.has(key)))
    return things.filter((thing) => !old.has(keyOf(thing)))
  }
}

/** Whether what this look finds could reach the user, and so is worth reading in full. */
export const needsDetail = ({ stage, wants }: Probe.Look) =>
  stage === "last" || (stage === "waiting" && wants !== "absence")
