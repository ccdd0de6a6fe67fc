import * as Effect from "effect/Effect"
import * as Reader from "../desktop/Reader.js"
import type { View } from "../locate/Views.js"
import type { DesktopCondition } from "../until/Define.js"
import * as Aim from "../wait/Aim.js"
import * as Moment from "../wait/Moment.js"
import * as Probe from "../wait/Probe.js"
import * as Stability from "../wait/Stability.js"
import * as Verdict from "../wait/Verdict.js"
import * as Baseline from "./Baseline.js"
import { describe } from "./Change.js"
import * as Eye from "./Eye.js"

interface Quiet {
  readonly compare: Baseline.Baseline
  readonly since: number
  /** Describes the change that this quiet period followed, if one was seen. */
  readonly change?: string
}

/** One wait's judge of whether the pictures that it is shown have been alike for `quietMs`. */
const judge = (quietMs: number) => {
  let quiet: Quiet | undefined

  return ({ at, gaps, onScreen, picture }: Eye.Sight, look: Probe.Look, began: number): Verdict.Verdict<void> => {
    const seen = (summary: string, gist?: string) => ({ summary, gist, observation: {} })
    if (picture === undefined || gaps.length > 0) {
      quiet = undefined
      const lookAgainAt = Stability.nextSampleAt(undefined, quietMs, at, at - began)
      return { ...Verdict.missed(seen("its picture could not be seen"), gaps), lookAgainAt }
    }
    const comparison = quiet?.compare(picture, at)
    if (comparison?._tag === "Changed") {
      quiet = { compare: Baseline.of(picture), since: comparison.at, change: describe(onScreen(comparison.box)) }
    }
    quiet ??= { compare: Baseline.of(picture), since: at }

    // A possible caret counts as a change while it is in doubt. Once it blinks back, the earlier quiet period resumes.
    const quietSince = comparison?._tag === "InDoubt" ? comparison.at : quiet.since
    const run = { fingerprint: undefined, quietSince, quietMs: Math.max(0, look.since.ms - quietSince) }
    if (Stability.hasLasted(run, quietMs)) return Verdict.holds(undefined, seen("its picture was still"), [])

    const lookAgainAt = Stability.nextSampleAt(run, quietMs, at, at - began)
    const briefly = `was still for only ${Moment.format(run.quietMs)}`
    if (quiet.change === undefined || look.since.ms - quiet.since >= quietMs) {
      return Verdict.tooEarly(
        seen(`its picture ${briefly}`, "its picture was still, but not for long enough"),
        lookAgainAt,
      )
    }
    const summary = `${quiet.change} changed, and then its picture ${briefly}`
    return { ...Verdict.missed(seen(summary, "its picture changed"), []), lookAgainAt }
  }
}

/** Holds when a tree has settled, and the picture of what it was read from has been still for as long. */
export const probe = <A>(settledTree: (onLook: (view: View) => void) => DesktopCondition<A>, quietMs: number) =>
  Effect.gen(function* () {
    let view: View | undefined
    const tree = yield* Probe.joined(
      settledTree((read) => {
        view = read
      }),
    )
    const eye = yield* Eye.open(yield* Reader.open)
    let judgePicture = judge(quietMs)

    const look = (look: Probe.Look) =>
      Effect.gen(function* () {
        const ofTree = yield* tree.look(look)
        const { root, scopeSource, window } = view ?? {}
        const containers = window && (root || !scopeSource) ? [{ window, root: scopeSource && root?.ref }] : []
        const began = yield* Moment.millis
        const [sight] = look.stage === "arming" ? [] : yield* eye.see(Aim.exhaustive(look), containers)
        if (sight === undefined) {
          judgePicture = judge(quietMs)
          return ofTree
        }
        const ofPicture = judgePicture(sight, look, began)
        if (Verdict.isHolds(ofPicture)) return ofTree
        const { gist, summary } = (ofTree._tag === "DoesNotHold" && ofPicture._tag === "TooEarly" ? ofTree : ofPicture)
          .seen
        const both = Verdict.every<unknown>([ofPicture, ofTree]) as Verdict.Verdict<never>
        // A gap in the picture is worth knowing of, even while the tree is certainly changing.
        return Verdict.withGaps({ ...both, seen: { ...ofTree.seen, gist, summary } }, ofPicture.gaps)
      })

    return { look, listen: eye.listenWith(tree.listen) }
  })
