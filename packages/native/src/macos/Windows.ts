/** An app's windows, from two lists: the window server's has too many, and Accessibility's too few. */
import type { AppFacts, DesktopError, Gap, Reading, WindowFacts } from "deskwait/port"
import * as Effect from "effect/Effect"
import { isFilePanel } from "./Attributes.js"
import * as Gaps from "./Gaps.js"
import { countdown, type Helper } from "./Helper.js"
import type { Listing, Surface, Window } from "./Protocol.js"
import * as Protocol from "./Protocol.js"

/** From the Dock's layer up there are menus, status items and tooltips. Modal dialogs are at 8. */
const dockLayer = 20
/** Thinner surfaces are strips, such as a full-screen window's toolbar. */
const leastSide = 64

const isShown = ({ isOnScreen, isOnSpace }: Surface) => isOnScreen || isOnSpace === true

const looksLikeWindow = ({ frame: [, , width, height], isTransparent, layer }: Surface) =>
  !isTransparent && layer >= 0 && layer < dockLayer && Math.min(width, height) >= leastSide

const isExpected = (surface: Surface) => isShown(surface) && looksLikeWindow(surface)

/** AXDialog also marks popups, which are neither modal nor have buttons. */
const isDialog = ({ hasButtons, identifier, isModal, role, subrole }: Window) =>
  isModal ||
  role === "AXSheet" ||
  isFilePanel(identifier) ||
  (hasButtons && (subrole === "AXDialog" || subrole === "AXSystemDialog"))

const isOrdinary = (window: Window) => window.subrole === "AXStandardWindow" || isDialog(window)

const counts = (window: Window, surface: Surface | undefined, { isHidden }: Listing) => {
  if (window.isMinimized) return true
  // Both lists can't be read at one moment, so one that the app lists counts even if the window server has yet to.
  if (surface === undefined || !(isShown(surface) || isHidden)) return window.isListed && isOrdinary(window)
  return isOrdinary(window) || looksLikeWindow(surface) || (window.role === "AXWindow" && Boolean(window.title))
}

/** A sheet that another process draws has no id of its own, so it is known by its frame. */
const isAttached = ({ frame, id }: Surface, { attachments }: Listing) =>
  attachments.some((each) => each.id === id || String([each.position, each.size]) === String(frame))

const factsOf = (app: AppFacts, id: number, surface: Surface | undefined, window?: Window): WindowFacts => {
  const frame = surface?.frame
  return {
    id,
    pid: app.pid,
    title: window?.title ?? (surface?.title || undefined),
    bounds: frame === undefined ? null : { x: frame[0], y: frame[1], width: frame[2], height: frame[3] },
    isOnScreen: surface?.isOnScreen === true,
    isMinimized: window?.isMinimized === true,
    isKey: window?.isFocused === true && app.isActive === true,
    dialog: window !== undefined && isDialog(window) ? { isModal: window.isModal } : undefined,
  }
}

const nameOf = ({ name, pid }: AppFacts) => `${name} (pid ${pid})`

interface Found extends Reading<ReadonlyArray<WindowFacts>> {
  /** A window opened or was restored between the two lists. */
  readonly isTorn?: boolean
}

export const combine = (app: AppFacts, surfaces: ReadonlyArray<Surface>, listing: Listing): Found => {
  const surfaceOf = (window: Window) => surfaces.find(({ id }) => id === window.id)
  const reached = listing.windows.filter((window) => counts(window, surfaceOf(window), listing))
  const others = surfaces.filter(({ id }) => !listing.windows.some((window) => window.id === id))
  const unreached = others.filter((surface) => isExpected(surface) && !isAttached(surface, listing))
  const unplaced = surfaces.filter(
    (surface) =>
      !surface.isOnScreen &&
      surface.isOnSpace === undefined &&
      looksLikeWindow(surface) &&
      !reached.some(({ id }) => id === surface.id),
  )
  const doubts = [
    listing.unidentified > 0 && `${listing.unidentified} of the windows of ${nameOf(app)} could not be identified`,
    unplaced.length > 0 && `macOS does not say whether ${nameOf(app)} has windows on other Spaces`,
  ]
  return {
    value: [
      ...reached.map((window) => factsOf(app, window.id, surfaceOf(window), window)),
      ...unreached.map((surface) => factsOf(app, surface.id, surface)),
    ],
    gaps: doubts.flatMap((detail): ReadonlyArray<Gap> => (detail ? [{ reason: "partial_inventory", detail }] : [])),
    isTorn: reached.some((window) => {
      const surface = surfaceOf(window)
      return !window.isMinimized && !listing.isHidden && (surface === undefined || !isShown(surface))
    }),
  }
}

const ofApp = (helper: Helper, app: AppFacts, all: ReadonlyArray<Surface>, withinMs: number) => {
  const surfaces = all.filter(({ pid }) => pid === app.pid)
  const expected = surfaces.filter(isExpected)
  const request = Protocol.windows({
    pid: app.pid,
    surfaces: surfaces.map(({ id }) => id),
    expected: expected.map(({ id }) => id),
  })
  return helper.read(request, withinMs).pipe(
    Effect.map((listing) => combine(app, surfaces, listing)),
    // The window server still knows what a hung app shows, and what lies behind a locked screen.
    Effect.catchTag("Fault", (fault) =>
      Effect.succeed<Found>({
        value: expected.map((surface) => factsOf(app, surface.id, surface)),
        gaps: [Gaps.ofFault(fault, nameOf(app), `the windows of ${nameOf(app)}`)],
      }),
    ),
  )
}

export const list = (
  helper: Helper,
  apps: ReadonlyArray<AppFacts>,
  withinMs: number,
): Effect.Effect<Reading<ReadonlyArray<WindowFacts>>, DesktopError> =>
  Effect.gen(function* () {
    const left = yield* countdown(withinMs)
    const read = Effect.gen(function* () {
      const { session, surfaces } = yield* helper.read(
        Protocol.surfaces({ pids: apps.map(({ pid }) => pid) }),
        yield* left,
      )
      const ms = yield* left
      const found = yield* Effect.forEach(apps, (app) => ofApp(helper, app, surfaces, ms), { concurrency: 16 })
      const rank = (window: WindowFacts) => surfaces.findIndex(({ id }) => id === window.id)
      const gaps = found.flatMap((each) => each.gaps)
      const isLocked = session === "locked" || gaps.includes(Gaps.locked)
      return {
        value: found.flatMap((each) => each.value).sort((a, b) => rank(a) - rank(b)),
        gaps: isLocked ? [Gaps.locked] : gaps,
        isTorn: gaps.length === 0 && found.some((each) => each.isTorn),
      }
    })
    const first = yield* read
    const { gaps, value } = first.isTorn ? yield* read : first
    return { value, gaps }
  }).pipe(
    Effect.catchTag("Fault", (fault) =>
      Effect.succeed({ value: [], gaps: [Gaps.ofFault(fault, "the window server", "the list of windows")] }),
    ),
  )
