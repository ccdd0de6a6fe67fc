import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import type { Desktop, DesktopError, Reading } from "../port/index.js"
import type { Place } from "../request/Arguments.js"
import type { Look } from "../wait/Probe.js"
import * as Verdict from "../wait/Verdict.js"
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

/** What one probe or read sees of the place that it was asked about: the app, then its windows, then the scope. */
export interface Sight {
  readonly place: Place
  readonly reader: Reader.Reader
  readonly locator: Locator | undefined
  /** The scope; without one, every window that is meant, or just one. */
  readonly areas: (look: Look, need: "every" | "one") => Effect.Effect<AreasFound, DesktopError>
  /** Content can move to a window that opens during a look, so an absence stands only if none did. */
  readonly confirm: <A>(
    look: Look,
    of: AreasFound,
    verdict: Verdict.Verdict<A>,
  ) => Effect.Effect<Verdict.Verdict<A>, DesktopError>
}

export const open = (place: Place): Effect.Effect<Sight, DesktopError, Desktop | Scope.Scope> =>
  Effect.gen(function* () {
    const reader = yield* Reader.open
    const locator = place.scope && (yield* Scopes.locatorOf(place.scope))
    const narrow = locator && Scopes.narrow(reader, locator)
    const listWindows = Windows.track(reader, place, { keeps: true })

    const areas: Sight["areas"] = (look, need) =>
      Effect.gen(function* () {
        const listed = yield* listWindows(look)
        const windows = need === "one" && narrow === undefined ? Windows.one(place, listed) : listed
        const whole = windows.value.map((window) => ({ window, enableWeb: place.web_accessibility }))
        if (narrow === undefined || whole.length === 0) return { ...windows, value: whole, windows }

        const { gaps, value } = yield* narrow(look, whole)
        const window = value[0] && Shapes.target(value[0].window)
        const hidden = windows.gaps.filter(({ reason }) => window === undefined || reason === "locked")
        const seen = window ? { ...windows.seen, window } : { summary: "the scope was not found", observation: {} }
        return { value, gaps: [...hidden, ...gaps], windows, seen }
      })

    const confirm: Sight["confirm"] = (look, before, verdict) =>
      Effect.gen(function* () {
        if (verdict._tag !== "DoesNotHold" || look.wants !== "absence" || before.value.length === 0) return verdict
        const after = yield* listWindows(yield* Reader.afresh(look))
        const isNew = after.all.some(({ id }) => !before.windows.all.some((window) => window.id === id))
        if (!isNew)
          return Verdict.missed(
            verdict.seen,
            after.gaps.filter(({ reason }) => reason === "locked"),
          )
        const gap = { reason: "incomplete_read", detail: "a window opened during the look" } as const
        return { ...Verdict.missed(verdict.seen, [gap]), lookAgainAt: look.since.ms }
      })

    return { place, reader, locator, areas, confirm }
  })
