import * as Effect from "effect/Effect"
import * as Resolver from "../locate/Resolver.js"
import type { Bounds, DesktopError, Gap } from "../port/index.js"
import type { Target } from "../request/Arguments.js"
import * as Aim from "../wait/Aim.js"
import type { Look } from "../wait/Probe.js"
import * as Verdict from "../wait/Verdict.js"
import * as Baseline from "./Baseline.js"
import * as Eye from "./Eye.js"

const inDoubtEveryMs = 100

export const describe = ({ x, y, width, height }: Bounds) => `${width}×${height} pixels at ${x},${y}`

const beforeAction = (gap: Gap): Gap => ({ reason: gap.reason, detail: `before the action, ${gap.detail}` })

/** Holds, with the box round what differs, while the picture is not as it first was. */
export const probe = (target: Target) =>
  Effect.gen(function* () {
    const resolver = yield* Resolver.open(target)
    const eye = yield* Eye.open(resolver.reader)
    let baseline: { readonly compare: Baseline.Baseline; readonly isWhole: boolean } | undefined
    /** The gaps from before the action. The action may have changed what they hid, so no later miss is certain. */
    let unseenBefore: ReadonlyArray<Gap> = []

    const look = (given: Look): Effect.Effect<Verdict.Verdict<{ readonly area: Bounds }>, DesktopError> =>
      Effect.gen(function* () {
        const look = Aim.exhaustive(given)
        const containers = yield* resolver.containers(look, "same")
        const [sight] = yield* eye.see(look, containers.value)
        if (sight === undefined) return Verdict.missed(containers.seen, containers.gaps)

        const { at, gaps, lookAgainAt, picture } = sight
        const seen = (summary: string, gist?: string) => ({ ...containers.seen, summary, gist })
        if (look.stage === "arming") unseenBefore = gaps.map(beforeAction)
        const comparison = picture && baseline?.compare(picture, at)
        if (comparison?._tag === "Changed") {
          const area = sight.onScreen(comparison.box)
          return {
            ...Verdict.holds({ area }, seen(`${describe(area)} changed`, "the picture changed"), []),
            lookAgainAt,
          }
        }
        const unseen = [...gaps, ...unseenBefore]
        if (comparison?._tag === "InDoubt") {
          const doubt = seen("only something like a caret has changed, which may yet blink back")
          return Verdict.withGaps(Verdict.tooEarly(doubt, lookAgainAt ?? at + inDoubtEveryMs), unseen)
        }
        // A partial picture serves to find a change, until there is a whole one to take its place.
        const isWhole = gaps.length === 0
        if (picture && (baseline === undefined || (isWhole && !baseline.isWhole))) {
          baseline = { compare: Baseline.of(picture), isWhole }
        }
        return { ...Verdict.missed(seen("the picture is as before"), unseen), lookAgainAt }
      })

    return { look, listen: eye.listenWith(resolver.reader.listen) }
  })
