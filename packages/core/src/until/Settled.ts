import * as Effect from "effect/Effect"
import * as Condition from "../Condition.js"
import * as Resolver from "../locate/Resolver.js"
import * as Views from "../locate/Views.js"
import * as Elements from "../match/Elements.js"
import * as Fingerprint from "../match/Fingerprint.js"
import type { GapReason } from "../port/index.js"
import type { Target } from "../request/Arguments.js"
import * as Moment from "../wait/Moment.js"
import * as Stability from "../wait/Stability.js"
import * as Verdict from "../wait/Verdict.js"
import { define } from "./Define.js"

/** With these, the part that is read is the same each time, so it can settle. Any other gap is a failed read. */
const steadyGaps: ReadonlyArray<GapReason> = [
  "truncated_depth",
  "truncated_count",
  "truncated_children",
  "truncated_text",
  "virtualized",
  "obscured",
  "partial_inventory",
]

/** Holds, with the fingerprint, whenever the target can be read and nothing in it is busy. */
const fingerprinted = (target: Target, onLook: (view: Views.View) => void) =>
  define(`${Resolver.describe(target)} is still`, Resolver.open(target), (resolver) => {
    let previous: Fingerprint.Fingerprint | undefined
    let lastChange: string | undefined
    return (look) =>
      Effect.gen(function* () {
        const began = yield* Moment.millis
        const containers = yield* resolver.containers(look, "one")
        const view = yield* Views.read(resolver, look, containers)
        onLook(view)
        if (containers.value.length === 0) return Verdict.missed(containers.seen, containers.gaps)

        const { gaps, root } = view
        const fingerprint = root && Fingerprint.of(root)
        const elements = fingerprint?.elements ?? []
        lastChange = (previous && fingerprint && Fingerprint.difference(previous, fingerprint)) ?? lastChange
        previous = fingerprint ?? previous

        const busy = elements.find((element) => Elements.is(element, "busy"))
        const stillness = `${lastChange === undefined ? "" : `${lastChange}, and then `}it was still`
        const summary = busy === undefined ? stillness : `${Fingerprint.name(busy)} is busy`
        const seen = { ...containers.seen, summary, observation: { element_count: elements.length } }
        const failures = fingerprint === undefined ? gaps : gaps.filter(({ reason }) => !steadyGaps.includes(reason))
        if (fingerprint && !busy && failures.length === 0) return Verdict.holds(fingerprint, seen, gaps)
        const now = yield* Moment.millis
        return {
          ...Verdict.missed(seen, failures),
          lookAgainAt: Stability.nextSampleAt(undefined, 0, now, now - began),
        }
      })
  })

/** `onLook` is given what each look read. */
export const settled = (target: Target, quietMs: number, onLook: (view: Views.View) => void = () => {}) =>
  fingerprinted(target, onLook).pipe(
    Condition.stableFor(quietMs, { by: ({ lines }: Fingerprint.Fingerprint) => lines.join("\n") }),
    Condition.map(({ elements }) => ({ element_count: elements.length })),
  )
