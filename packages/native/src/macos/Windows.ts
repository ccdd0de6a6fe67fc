/** Lists apps' windows, and reads the window server's list a second time wherever one reading could mislead. */
import type { AppFacts, DesktopError, Reading, WindowFacts } from "deskwait/port"
import * as Effect from "effect/Effect"
import * as Gaps from "./Gaps.js"
import { countdown, type Helper, millis } from "./Helper.js"
import * as Inventory from "./Inventory.js"
import type { Listing, Surface } from "./Protocol.js"
import * as Protocol from "./Protocol.js"

type Found = Reading<ReadonlyArray<WindowFacts>>

/** What the latest listing of an app's windows found out, for the next one to use. */
interface Memory {
  readonly at: number
  /** The surfaces that were off screen on the current Space in two readings, and so need no second reading again. */
  readonly putAway: ReadonlySet<number>
  readonly closed: ReadonlySet<number>
}

/**
 * A closed window can be opened again under its old id, so a memory is dropped if no listing renews it within this
 * time.
 */
const memoryMs = 5_000
/**
 * The pause before the second reading. While the user switches Spaces, a window is off screen for a moment although its
 * Space still counts as the current one, and so looks closed.
 */
const secondLookMs = 150

const idOf = ({ id }: { readonly id: number }) => id

/** The windows that the app lists and the window server did not show. They may have opened between the two readings. */
const latecomers = (surfaces: ReadonlyArray<Surface>, { windows }: Listing) =>
  windows
    .filter(({ id, isListed, isMinimized }) => {
      const surface = surfaces.find((each) => each.id === id)
      return isListed && !isMinimized && (surface === undefined || !Inventory.isShown(surface))
    })
    .map(idOf)

const isPutAway = (surface: Surface) => surface.space === "current" && Inventory.looksLikeWindow(surface)

export const make = (helper: Helper) => {
  const memories = new Map<number, Memory>()
  const listedIds = new WeakMap<WindowFacts, ReadonlyArray<number>>()

  const recall = (pid: number, now: number) => {
    for (const [each, { at }] of memories) if (now - at > memoryMs) memories.delete(each)
    return memories.get(pid)
  }

  const ofApp = (app: AppFacts, first: Protocol.Surfaces, left: Effect.Effect<number>) => {
    const { pid } = app
    const own = first.surfaces.filter((surface) => surface.pid === pid)
    // An app with no surface has no window. It is not asked, because some such processes never answer Accessibility.
    if (own.length === 0) return Effect.succeed<Found>({ value: [], gaps: [] })
    const expected = own.filter(Inventory.isExpected)
    const seeksTabs = own.some(Inventory.mayBeTab)
    const request = Protocol.windows({ pid, surfaces: own.map(idOf), expected: expected.map(idOf), seeksTabs })

    return Effect.gen(function* () {
      const listing = yield* helper.read(request, yield* left)
      const at = yield* millis
      const memory = recall(pid, at)
      const dead = memory === undefined ? [] : [...memory.closed, ...listing.died]
      const isNew = ({ id }: Surface) => !memory?.putAway.has(id) && !dead.includes(id)
      const doubted = own.filter((surface) => isPutAway(surface) && isNew(surface)).map(idOf)
      const again = [...latecomers(own, listing), ...doubted]
      if (doubted.length > 0) yield* Effect.sleep(Math.min(secondLookMs, (yield* left) / 2))
      const second = again.length === 0 ? first : yield* helper.read(Protocol.surfaces({ pids: [pid] }), yield* left)
      const isRead = ({ id }: Surface) => again.includes(id)
      const surfaces = [...second.surfaces.filter(isRead), ...own.filter((each) => !isRead(each))]

      // A surface counts as closed if its element died and the app has no new one for it. If it was already closed in
      // the last listing and is on screen now, it has been opened again.
      const isClosed = ({ id, isOnScreen }: Surface) =>
        dead.includes(id) &&
        !listing.windows.some((window) => window.id === id) &&
        !(isOnScreen && memory?.closed.has(id))
      const closed = new Set(surfaces.filter(isClosed).map(idOf))
      memories.set(pid, { at, closed, putAway: new Set(surfaces.filter(isPutAway).map(idOf)) })
      return Inventory.take({ app, surfaces, listing, closed, hasStageManager: first.hasStageManager })
    }).pipe(
      // The window server still knows what a hung app shows, and what lies behind a locked screen.
      Effect.catchTag("Fault", (fault) =>
        Effect.succeed<Found>({
          value: expected.map((surface) => Inventory.factsOf(app, surface.id, surface)),
          gaps: [Gaps.ofFault(fault, Inventory.nameOf(app), `the windows of ${Inventory.nameOf(app)}`)],
        }),
      ),
    )
  }

  const list = (apps: ReadonlyArray<AppFacts>, withinMs: number): Effect.Effect<Found, DesktopError> =>
    Effect.gen(function* () {
      const left = yield* countdown(withinMs)
      const first = yield* helper.read(Protocol.surfaces({ pids: apps.map(({ pid }) => pid) }), withinMs)
      const found = yield* Effect.forEach(apps, (app) => ofApp(app, first, left), { concurrency: "unbounded" })
      for (const { value } of found) for (const window of value) listedIds.set(window, value.map(idOf))
      const rank = (window: WindowFacts) => first.surfaces.findIndex(({ id }) => id === window.id)
      const gaps = found.flatMap((each) => each.gaps)
      return {
        value: found.flatMap((each) => each.value).sort((a, b) => rank(a) - rank(b)),
        gaps: first.session === "locked" || gaps.includes(Gaps.locked) ? [Gaps.locked] : gaps,
      }
    }).pipe(
      Effect.catchTag("Fault", (fault) =>
        Effect.succeed({ value: [], gaps: [Gaps.ofFault(fault, "the window server", "the list of windows")] }),
      ),
    )

  return {
    list,
    /** The ids of all the windows that a window's app had when that window was listed. */
    listedWith: (window: WindowFacts) => listedIds.get(window) ?? [window.id],
  }
}
