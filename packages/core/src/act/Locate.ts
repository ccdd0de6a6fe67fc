import * as Effect from "effect/Effect"
import type { Handle } from "../locate/Handles.js"
import * as Places from "../locate/Places.js"
import * as Resolver from "../locate/Resolver.js"
import * as Search from "../locate/Search.js"
import * as Snapshots from "../locate/Snapshots.js"
import * as Elements from "../match/Elements.js"
import * as Fingerprint from "../match/Fingerprint.js"
import * as Matcher from "../match/Matcher.js"
import { type Desktop, DesktopError } from "../port/index.js"
import { once } from "../read/Once.js"
import type { ElementMatcher, Target } from "../request/Arguments.js"
import type { WindowTarget } from "../request/Results.js"
import * as Compare from "../text/Compare.js"
import { define } from "../until/Define.js"
import { noneSeen } from "../until/Elements.js"
import * as Aim from "../wait/Aim.js"
import * as Verdict from "../wait/Verdict.js"
import { explain, observe } from "../wait/Wait.js"
import * as Modals from "./Modals.js"

type Locate = Effect.Effect<Search.Located, DesktopError, Desktop>

export const failed = (message: string) => new DesktopError({ reason: "action_failed", message })

const refused = (why: string) => failed(`Nothing was done. ${why}`)

const answerFirst = "Answer or close the dialog first."

const soleEnabled = (target: Target, matcher: Matcher.Matcher, mayBeInMenu: boolean) =>
  define(
    `exactly one enabled ${matcher.description} is in ${Resolver.describe(target)}`,
    Resolver.open(target),
    (resolver) => {
      const searchShown = Search.make(resolver.reader, matcher)
      const searchMenus = Search.make(resolver.reader, matcher, { closedMenus: true })
      const rivalGaps = Places.rivalGaps(resolver.reader, matcher)
      return (any) =>
        Effect.gen(function* () {
          const look = Aim.exhaustive(any)
          const containers = yield* resolver.containers(look, "every")
          const shown = yield* searchShown(look, containers.value)
          const found = shown.value.length === 0 && mayBeInMenu ? yield* searchMenus(look, containers.value) : shown
          if (found.value.length === 0) {
            const gaps = [...containers.gaps, ...found.gaps]
            return Verdict.missed(yield* noneSeen(resolver, look, containers, matcher), gaps)
          }

          const seen = (summary: string, advice?: string) => ({ summary, advice, observation: {} })
          const enabled = found.value.filter(({ element }) => Elements.is(element, "enabled"))
          const modals = yield* Search.inEach(enabled, (each) =>
            Modals.inFrontOf(resolver.reader, look, containers.windows.all, each),
          )
          const [first, ...rivals] = enabled.filter((_, index) => modals[index] === undefined)
          if (first === undefined) {
            return Verdict.missed(
              modals[0] ? seen(`it is behind ${modals[0]}`, answerFirst) : seen("it is disabled"),
              [],
            )
          }
          if (rivals.length > 0) {
            return Verdict.missed(seen(`${rivals.length + 1} match`, "Tell them apart with a scope or a window."), [])
          }
          // A rival behind a modal dialog could not be meant, as nobody could use it.
          const gaps = [...containers.gaps, ...(yield* rivalGaps(look, found, first.element))]
          const doubts = gaps.filter(({ reason }) => reason !== "obscured")
          if (doubts.length > 0) return Verdict.missed(seen("one was found"), doubts)
          const [full = first] = yield* Search.inFull(resolver.reader, look, [first])
          return Verdict.holds(full, seen("it was found"), [])
        })
    },
  )

export const byMatcher = (target: Target, element: ElementMatcher, isClick: boolean, timeout?: number): Locate => {
  const matcher = Matcher.compile(element)
  const mayBeInMenu = isClick && Matcher.mayBeInMenu(matcher)
  return Effect.flatMap(observe(soleEnabled(target, matcher, mayBeInMenu), { timeout }), (outcome) =>
    Verdict.isHolds(outcome.verdict) ? Effect.succeed(outcome.verdict.value) : refused(explain(outcome)),
  )
}

/** An element that a snapshot listed, or that a wait found. */
export interface Known {
  readonly target: WindowTarget
  readonly path: Pick<Handle, "ref" | "role" | "title">
}

/** That very element, if it is still what the caller saw. */
export const byId = ({ path, target }: Known): Locate =>
  once(target, (resolver, look) =>
    Effect.gen(function* () {
      const name = `The ${Fingerprint.name(path)}`
      const { gaps, value, windows } = yield* resolver.containers(look, "every")
      const window = value[0]?.window
      const tree = window && Elements.trusted(yield* Search.reread(resolver.reader, look, window, path.ref))
      const element = tree?.root
      if (window === undefined || element === undefined) {
        const doubt = [...gaps, ...(tree?.gaps ?? [])].find(({ reason }) => reason !== "incomplete_read")
        return yield* doubt
          ? refused(`${name} could not be checked: ${doubt.detail}.`)
          : Snapshots.stale(`${name} has gone`)
      }
      const [doubt] = Elements.gapsHiding(element, ["title", "states"])
      if (doubt !== undefined) return yield* refused(`${name} could not be checked: ${doubt.detail}.`)
      const isRetitled = path.title !== undefined && Compare.label(element.title ?? "") !== Compare.label(path.title)
      if (element.role !== path.role || isRetitled) {
        return yield* Snapshots.stale(`${name} is now ${Fingerprint.name(element)}`)
      }
      const modal = yield* Modals.inFrontOf(resolver.reader, look, windows.all, { window, element })
      if (modal !== undefined) return yield* refused(`${name} is behind ${modal}. ${answerFirst}`)
      return Elements.is(element, "enabled")
        ? { window, element }
        : yield* refused(`${name} is disabled. Wait for it to be enabled first.`)
    }),
  )
