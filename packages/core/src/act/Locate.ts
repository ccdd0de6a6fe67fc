/** Finds the one element, window or app that an action names. */
import * as Arr from "effect/Array"
import * as Effect from "effect/Effect"
import * as Reader from "../desktop/Reader.js"
import * as Apps from "../locate/Apps.js"
import * as Places from "../locate/Places.js"
import * as Resolver from "../locate/Resolver.js"
import * as Search from "../locate/Search.js"
import * as Windows from "../locate/Windows.js"
import * as Elements from "../match/Elements.js"
import * as Matcher from "../match/Matcher.js"
import { namesWindow, type Target } from "../request/Arguments.js"
import * as Quote from "../text/Quote.js"
import { type DesktopCondition, define } from "../until/Define.js"
import { noneSeen } from "../until/Elements.js"
import * as Aim from "../wait/Aim.js"
import * as Verdict from "../wait/Verdict.js"
import { explain, observe } from "../wait/Wait.js"
import * as Modals from "./Modals.js"
import { answerFirst, refused } from "./Refusal.js"
import * as Rivals from "./Rivals.js"

/** What a verb asks of its element. */
export interface Needs {
  /** Hovering and scrolling work on a disabled element too. */
  readonly isEnabled: boolean
  /** It may be an item of a closed menu or drop-down. */
  readonly mayBeInMenu: boolean
}

const seen = (summary: string, advice?: string) => ({ summary, advice, observation: {} })

const byId = "One was found. To act on that one, give its `snapshot` and `element_id` from an inspection."

/** The condition's value, or a refusal that says why it timed out. `spentMs` is the time that earlier tries took. */
export const orRefuse = <A>(condition: DesktopCondition<A>, timeout: number | undefined, spentMs = 0) =>
  Effect.flatMap(observe(condition, { timeout }), (outcome) =>
    Verdict.isHolds(outcome.verdict)
      ? Effect.succeed(outcome.verdict.value)
      : refused(explain({ ...outcome, elapsedMs: spentMs + outcome.elapsedMs })),
  )

export const soleElement = (target: Target, matcher: Matcher.Matcher, needs: Needs) =>
  define(
    `exactly one ${needs.isEnabled ? "enabled " : ""}${matcher.description} is in ${Resolver.describe(target)}`,
    Resolver.open(target),
    (resolver) => {
      const { reader } = resolver
      const searchShown = Search.make(reader, matcher)
      const searchMenus = Search.make(reader, matcher, { closedMenus: true })
      const mayBeInMenu = needs.mayBeInMenu && Matcher.mayBeInMenu(matcher)
      const rivalGaps = Places.rivalGaps(reader, matcher)
      return (given) =>
        Effect.gen(function* () {
          const look = Aim.exhaustive(given)
          const containers = yield* resolver.containers(look, "every")
          const shown = yield* searchShown(look, containers.value)
          const found = shown.value.length === 0 && mayBeInMenu ? yield* searchMenus(look, containers.value) : shown
          if (found.value.length === 0) {
            const gaps = [...containers.gaps, ...found.gaps]
            return Verdict.missed(yield* noneSeen(resolver, look, containers, matcher), gaps)
          }

          const widgets = yield* Rivals.withoutTwins(reader, look, found.value)
          const usable = widgets.filter(({ element }) => !needs.isEnabled || Elements.is(element, "enabled"))
          const modals = yield* Search.inEach(usable, (each) =>
            Modals.inFrontOf(reader, look, containers.windows.all, each),
          )
          const reachable = usable.filter((_, index) => modals[index] === undefined)
          const [first] = reachable
          if (first === undefined) {
            const why = modals[0] ? seen(`it is behind ${modals[0]}`, answerFirst) : seen("it is disabled")
            return Verdict.missed(why, [])
          }
          if (reachable.length > 1) {
            const gist = `${reachable.length} match`
            if (!Aim.needs(look).explainsMiss) return Verdict.missed(seen(gist), [])
            const rivals = yield* Rivals.list(reader, look, reachable, found.value)
            const advice = "Pick one by its number with `element.nth`, or tell them apart with a scope or a window."
            return Verdict.missed({ ...seen(`${gist}: ${rivals}`, advice), gist }, [])
          }
          // A rival behind a modal dialog could not be meant, as nobody could use it.
          const gaps = [...containers.gaps, ...(yield* rivalGaps(look, found, first.element))]
          const doubts = gaps.filter(({ reason }) => reason !== "obscured")
          if (doubts.length > 0) return Verdict.missed(seen("one was found", byId), doubts)
          const [full = first] = yield* Search.inFull(reader, look, [first])
          return Verdict.holds(full, seen("it was found"), [])
        })
    },
  )

/**
 * Holds with the window that the target names. If it names none, `unnamed` says whether to take the app's front window,
 * or to insist that the app has only one, as closing does.
 */
export const soleWindow = (target: Target, unnamed: "front" | "only") =>
  define(
    `${Windows.describe(target)} is open`,
    Resolver.open(target),
    (resolver) => (look) =>
      Effect.map(resolver.windows(look), (found) => {
        const titled = found.value.filter(({ dialog, title }) => dialog || title !== "")
        if (unnamed === "only" && !namesWindow(target) && titled.length > 1) {
          const ids = titled.map(({ id, title = "" }) => `${id} (${Quote.quote(title, 60)})`).join(", ")
          return Verdict.missed(seen(`it has the windows ${ids}`, "Name one with `window` or `title`."), [])
        }
        const { gaps, value } = Windows.one(target, found)
        const [window] = value
        if (window === undefined) return Verdict.missed(found.seen, gaps)
        const modal = Modals.overWindow(window, found.all)
        return modal === undefined
          ? Verdict.holds(window, found.seen, [])
          : Verdict.missed(seen(`it is behind ${modal}`, answerFirst), [])
      }),
  )

/** The one process that is meant, with its windows. Where several share a name, those with no window are helpers. */
export const soleApp = (target: Target) =>
  define(
    `${Apps.describe(target)} is running`,
    Effect.map(Reader.open, (reader) => ({ reader, apps: Apps.track(reader, target) })),
    ({ apps, reader }) =>
      (look) =>
        Effect.gen(function* () {
          const running = yield* apps.running(look)
          if (running.value.length === 0) return Verdict.missed(running.seen, running.gaps)
          const listed = yield* reader.windows(look, running.value)
          const all = running.value.map((app) => ({ app, windows: listed.value.filter(({ pid }) => pid === app.pid) }))
          const shown = all.filter(({ windows }) => windows.length > 0)
          const meant = all.length > 1 && shown.length > 0 && listed.gaps.length === 0 ? shown : all
          if (Arr.isNonEmptyArray(meant) && meant.length === 1) return Verdict.holds(meant[0], running.seen, [])
          const pids = meant.map(({ app }) => app.pid).join(", ")
          return Verdict.missed(seen(`the processes ${pids} all go by that name`, "Name one with `pid`."), [])
        }),
  )
