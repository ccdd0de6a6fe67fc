import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Desktop, DesktopError, Gap, Reading } from "../port/index.js"
import { namesWindow, type Place } from "../request/Arguments.js"
import type { Look } from "../wait/Probe.js"
import * as Verdict from "../wait/Verdict.js"
import * as Apps from "./Apps.js"
import * as Reader from "./Reader.js"
import * as Scopes from "./Scopes.js"
import type { Area } from "./Search.js"
import * as Shapes from "./Shapes.js"
import type { Locator } from "./Snapshots.js"
import * as Windows from "./Windows.js"

export interface AreasFound extends Reading<ReadonlyArray<Area>> {
  readonly windows: Windows.WindowsFound
  readonly seen: Verdict.Seen
}

/** Every window that is meant, or one: the front one now, or the same one as in the first look that found any. */
export type Need = "every" | "one" | "same"

/** What one probe or read sees of the place that it was asked about: the app, then its windows, then the scope. */
export interface Sight {
  readonly place: Place
  readonly reader: Reader.Reader
  readonly locator: Locator | undefined
  /** The scope, or without one the windows. */
  readonly areas: (look: Look, need: Need) => Effect.Effect<AreasFound, DesktopError>
  /** Content can move to a window that opens during a look, so an absence stands only if none did. */
  readonly confirm: <A>(
    look: Look,
    of: AreasFound,
    verdict: Verdict.Verdict<A>,
  ) => Effect.Effect<Verdict.Verdict<A>, DesktopError>
}

export const describe = (place: Place) =>
  `${place.scope === undefined ? "" : "the scope in "}${namesWindow(place) ? Windows.describe(place) : Apps.describe(place)}`

/** What was seen in some areas; if there were none to look in, the reason is what matters. */
export const seenIn = (areas: AreasFound, inside: Verdict.Seen): Verdict.Seen => {
  if (areas.value.length > 0) return { ...inside, window: inside.window ?? areas.seen.window }
  return { ...areas.seen, observation: { ...inside.observation, ...areas.seen.observation } }
}

const lockedOnly = (gaps: ReadonlyArray<Gap>) => gaps.filter(({ reason }) => reason === "locked")

export const open = (place: Place): Effect.Effect<Sight, DesktopError, Desktop | Scope.Scope> =>
  Effect.gen(function* () {
    const reader = yield* Reader.open
    const locator = place.scope && (yield* Scopes.locatorOf(place.scope))
    const narrow = locator && Scopes.narrow(reader, locator)
    const listWindows = Windows.track(reader, place, { keeps: true })
    let first: number | undefined

    const choose = (listed: Windows.WindowsFound, need: Need) => {
      // A scope from a snapshot is gone with its window, whatever other windows the app has.
      const home = locator && "target" in locator ? locator.target : undefined
      if (home && listed.all.some(({ pid }) => pid === home.pid) && !listed.all.some(({ id }) => id === home.window)) {
        return Windows.only(home.window, listed)
      }
      if (need === "every" || narrow !== undefined) return listed
      const chosen = Windows.one(place, first === undefined ? listed : Windows.only(first, listed))
      if (need === "same") first ??= chosen.value[0]?.id
      return chosen
    }

    const areas: Sight["areas"] = (look, need) =>
      Effect.gen(function* () {
        const windows = choose(yield* listWindows(look), need)
        const whole = windows.value.map((window) => ({ window, enableWeb: place.web_accessibility }))
        if (narrow === undefined || whole.length === 0) return { ...windows, value: whole, windows }

        const { gaps, value } = yield* narrow(look, whole)
        const window = value[0] && Shapes.target(value[0].window)
        const hidden = window === undefined ? windows.gaps : lockedOnly(windows.gaps)
        const seen = window ? { ...windows.seen, window } : { summary: "the scope was not found", observation: {} }
        return { value, gaps: [...hidden, ...gaps], windows, seen }
      })

    const confirm: Sight["confirm"] = (look, before, verdict) =>
      Effect.gen(function* () {
        if (verdict._tag !== "DoesNotHold" || look.wants !== "absence" || before.value.length === 0) return verdict
        const after = yield* listWindows(yield* Reader.afresh(look))
        const isNew = after.all.some(({ id }) => !before.windows.all.some((window) => window.id === id))
        if (!isNew) return Verdict.missed(verdict.seen, lockedOnly(after.gaps))
        const gap = { reason: "incomplete_read", detail: "a window opened during the look" } as const
        return { ...Verdict.missed(verdict.seen, [gap]), lookAgainAt: look.since.ms }
      })

    return { place, reader, locator, areas, confirm }
  })
