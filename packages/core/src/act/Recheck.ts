/** Time passes between finding a thing and acting on it, so it is read again just before. */
import * as Effect from "effect/Effect"
import type { Handle } from "../locate/Handles.js"
import type { Resolver } from "../locate/Resolver.js"
import * as Search from "../locate/Search.js"
import * as Snapshots from "../locate/Snapshots.js"
import * as ToResult from "../locate/ToResult.js"
import * as Elements from "../match/Elements.js"
import * as Fingerprint from "../match/Fingerprint.js"
import type * as Matcher from "../match/Matcher.js"
import type { Desktop, DesktopError, Element, Gap, WindowFacts } from "../port/index.js"
import { once } from "../read/Once.js"
import type { WindowTarget } from "../request/Results.js"
import * as Compare from "../text/Compare.js"
import * as Moment from "../wait/Moment.js"
import type { Look } from "../wait/Probe.js"
import type { Needs } from "./Locate.js"
import * as Modals from "./Modals.js"
import { answerFirst, refused } from "./Refusal.js"

/** An element that a snapshot listed, or that a wait found. */
export interface Known {
  readonly target: WindowTarget
  readonly path: Pick<Handle, "ref" | "role" | "title">
}

/** What an element must still satisfy for the action to go ahead. */
interface Requirements extends Known {
  readonly needs: Needs
  readonly isSame: (element: Element) => boolean
  /** The error for one that has gone or changed. */
  readonly changed: (problem: string) => DesktopError
}

const checkMs = 3_000

/** Looking for modal dialogs takes a search, which is not repeated within this time. */
const modalsHoldMs = 100

const uncheckable = (name: string, { detail }: Gap) => refused(`${name} could not be checked: ${detail}.`)

const readAgain = (
  { reader }: Resolver,
  look: Look,
  window: WindowFacts,
  { changed, isSame, needs, path }: Requirements,
) =>
  Effect.gen(function* () {
    const name = `The ${Fingerprint.name(path)}`
    const alone = Elements.trusted(yield* Search.reread(reader, look, window, path.ref))
    const whole = reader.tree(look, window, { root: path.ref, closedMenus: true, fields: Elements.allFields })
    // A name or a text may come from what the element holds, which the quick read leaves out.
    const { gaps, root } = alone.root === undefined || isSame(alone.root) ? alone : Elements.trusted(yield* whole)
    const doubts = root
      ? Elements.gapsHiding(root, ["title", "states"])
      : gaps.filter(({ reason }) => reason !== "incomplete_read")
    if (doubts[0] !== undefined) return yield* uncheckable(name, doubts[0])
    if (root === undefined) return yield* changed(`${name} has gone`)
    if (!isSame(root)) {
      const now = Fingerprint.name(root)
      return yield* changed(now === Fingerprint.name(path) ? `${name} no longer matches` : `${name} is now ${now}`)
    }
    if (Elements.is(root, "in_closed_menu") && !needs.mayBeInMenu)
      return yield* refused(`${name} is in a closed menu. Open that first.`)
    if (!Elements.is(root, "enabled") && needs.isEnabled)
      return yield* refused(`${name} is disabled. Wait for it to be enabled first.`)
    return { window, element: root }
  })

/** Checks the window and what may be over the element, as well as the element itself. */
const inFull = (requirements: Requirements) =>
  once(requirements.target, (resolver, look) =>
    Effect.gen(function* () {
      const { changed, path } = requirements
      const name = `The ${Fingerprint.name(path)}`
      const { all, gaps, value } = yield* resolver.windows(look)
      const [window] = value
      const doubt = gaps.find(({ reason }) => reason !== "incomplete_read")
      if (window === undefined) return yield* doubt ? uncheckable(name, doubt) : changed(`${name} has gone`)
      const found = yield* readAgain(resolver, look, window, requirements)
      const modal = yield* Modals.inFrontOf(resolver.reader, look, all, found)
      return modal === undefined ? found : yield* refused(`${name} is behind ${modal}. ${answerFirst}`)
    }),
  )

const hasTitle = (title: string | undefined, element: Element) =>
  title === undefined || Compare.label(element.title ?? "") === Compare.label(title)

/** An element that was just checked, and the way to check it again. */
export interface Checked {
  readonly found: Search.Located
  readonly again: Effect.Effect<Search.Located, DesktopError, Desktop>
}

const checked = (found: Search.Located, requirements: Requirements) =>
  Effect.map(Moment.millis, (now): Checked => {
    let modalsSoughtAt = now
    const again = Effect.gen(function* () {
      const isStale = (yield* Moment.millis) - modalsSoughtAt > modalsHoldMs
      const { window } = isStale ? yield* inFull(requirements) : found
      if (isStale) modalsSoughtAt = yield* Moment.millis
      return yield* once(
        requirements.target,
        (resolver, look) => readAgain(resolver, look, window, requirements),
        checkMs,
      )
    })
    return { found, again }
  })

/** Checks that an element from a snapshot or a wait is still there, with the role and title that the caller saw. */
export const known = ({ path, target }: Known, needs: Needs) => {
  const isSame = (element: Element) => element.role === path.role && hasTitle(path.title, element)
  const requirements = { path, target, needs, isSame, changed: Snapshots.stale }
  return Effect.flatMap(inFull(requirements), (found) => checked(found, requirements))
}

/** An action may change these states itself, by selecting a row or raising a window, so a recheck ignores them. */
const ownEffects: ReadonlyArray<string> = ["focused", "selected"]

/**
 * Sets up the recheck of an element that a matcher has just found. If the matcher tests the title, the element must
 * keep passing that test. Otherwise any change of title makes it a different element.
 */
export const matched = (found: Search.Located, { criteria }: Matcher.Matcher, needs: Needs) => {
  const unaffected = criteria.filter(({ name }) => !ownEffects.includes(name))
  const testsTitle = criteria.some(({ name }) => name.startsWith("title"))
  return checked(found, {
    path: { ref: found.element.ref, role: found.element.role, title: found.element.title },
    target: ToResult.target(found.window),
    needs,
    isSame: (element) =>
      element.role === found.element.role &&
      (testsTitle || hasTitle(found.element.title, element)) &&
      unaffected.every(({ test }) => test(element) === true),
    changed: (problem) => refused(`${problem}.`),
  })
}

/** The window as it now is, unless it has closed or a modal dialog has come over it. */
export const window = (found: WindowFacts) =>
  once(
    ToResult.target(found),
    (resolver, look) =>
      Effect.flatMap(resolver.windows(look), ({ all, gaps: [gap], value: [now] }) => {
        if (now === undefined) return gap ? uncheckable("The window", gap) : refused("The window has closed.")
        const modal = Modals.overWindow(now, all)
        return modal === undefined ? Effect.succeed(now) : refused(`The window is behind ${modal}. ${answerFirst}`)
      }),
    checkMs,
  )
