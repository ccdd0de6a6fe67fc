import * as Effect from "effect/Effect"
import * as Condition from "../Condition.js"
import * as Resolver from "../locate/Resolver.js"
import * as Views from "../locate/Views.js"
import * as Elements from "../match/Elements.js"
import * as Fingerprint from "../match/Fingerprint.js"
import * as Gaps from "../match/Gaps.js"
import type { Element, Gap, GapReason } from "../port/index.js"
import type { Target } from "../request/Arguments.js"
import * as Moment from "../wait/Moment.js"
import * as Stability from "../wait/Stability.js"
import * as Verdict from "../wait/Verdict.js"
import { inTarget } from "./Define.js"
import * as Pixels from "./Pixels.js"

/** With `pixels`, the picture must be still too, and it stands in for whatever the app does not publish. */
export type SettleTarget = Target & { readonly pixels?: boolean | undefined }

/** With these gaps the same part of the tree is read each time, so that part can still be seen to settle. */
const steadyGaps: ReadonlyArray<GapReason> = [
  "truncated_depth",
  "truncated_count",
  "truncated_children",
  "truncated_text",
  "obscured",
  "partial_inventory",
]

/**
 * Whether a tree can settle in spite of this gap. If an app publishes only empty containers around what it draws, its
 * tree would look still whatever happened on the screen, so that proves nothing.
 */
const isSteady = (gap: Gap, elements: ReadonlyArray<Element>) =>
  gap.reason === "no_accessibility"
    ? Gaps.isLasting(gap) && !elements.every(Elements.isMereFrame)
    : Gaps.isLasting(gap) || steadyGaps.includes(gap.reason)

interface Sample extends Fingerprint.Fingerprint {
  /** How often hints have told of a change in the target, which may have been undone before it could be read. */
  readonly announced: number
}

const isUnpublished = ({ reason }: Gap) => reason === "no_accessibility"

const noTree: Sample = { elements: [], lines: [], announced: 0 }

/** Holds, with a sample, whenever the target can be read and nothing in it is busy. */
const sampled = (target: SettleTarget, onLook: (view: Views.View) => void) =>
  inTarget<Sample>(`${Resolver.describe(target)} is still`, target, "one", (resolver) => {
    let previous: Fingerprint.Fingerprint | undefined
    let lastChange: string | undefined
    let announced = 0

    const follow = (fingerprint: Fingerprint.Fingerprint) => {
      const changed = resolver.reader.takeChanged()
      const blinked = previous && fingerprint.elements.find(({ ref }) => changed.has(ref))
      if (blinked) announced++
      const difference = previous && Fingerprint.difference(previous, fingerprint)
      lastChange = difference ?? (blinked && `${Fingerprint.name(blinked)} changed`) ?? lastChange
      previous = fingerprint
      return { ...fingerprint, announced }
    }

    return (look, containers) =>
      Effect.gen(function* () {
        const began = yield* Moment.millis
        const view = yield* Views.read(resolver, look, containers)
        onLook(view)
        if (containers.value.length === 0)
          return { verdict: Verdict.missed(containers.seen, containers.gaps), reads: [] }

        const { gaps, root } = view
        const unseen = target.pixels ? gaps.filter((gap) => !isUnpublished(gap)) : gaps
        const hasNoTree = unseen.length < gaps.length && resolver.scopeSource === undefined
        const sample = root ? follow(Fingerprint.of(root)) : hasNoTree ? noTree : undefined
        const elements = sample?.elements ?? []
        const busy = elements.find((element) => Elements.is(element, "busy"))
        const stillness = `${lastChange === undefined ? "" : `${lastChange}, and then `}it was still`
        const summary = busy === undefined ? stillness : `${Fingerprint.name(busy)} is busy`
        const seen = { ...containers.seen, summary, observation: { element_count: elements.length } }
        const failures = sample === undefined ? gaps : unseen.filter((gap) => !isSteady(gap, elements))
        if (sample && !busy && failures.length === 0) return { verdict: Verdict.holds(sample, seen, unseen), reads: [] }
        const now = yield* Moment.millis
        const lookAgainAt = Stability.nextSampleAt(undefined, 0, now, now - began)
        return { verdict: { ...Verdict.missed(seen, failures), lookAgainAt }, reads: [] }
      })
  })

const settledTree = (target: SettleTarget, quietMs: number, onLook: (view: Views.View) => void) =>
  sampled(target, onLook).pipe(
    Condition.stableFor(quietMs, { by: ({ announced, lines }: Sample) => `${announced}\n${lines.join("\n")}` }),
    Condition.map(({ elements }) => ({ element_count: elements.length })),
  )

/** `onLook` is given what each look read. */
export const settled = (target: SettleTarget, quietMs: number, onLook: (view: Views.View) => void = () => {}) => {
  if (!target.pixels) return settledTree(target, quietMs, onLook)
  const telling = (tell: typeof onLook) =>
    settledTree(target, quietMs, (view) => {
      onLook(view)
      tell(view)
    })
  return Pixels.andStill(telling, quietMs)
}
