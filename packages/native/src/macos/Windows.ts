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

const isShown = ({ isOnScreen, isOnSpace }: Surface) => isOnScreen || isOnSpace === true

/** Smaller ones are badges, such as the Caps Lock indicator, and strips, such as a full-screen window's toolbar. */
const isSizable = ({ frame: [, , width, height] }: Surface) =>
  Math.min(width, height) >= 64 && Math.max(width, height) >= 100

const looksLikeWindow = (surface: Surface) =>
  !surface.isTransparent && surface.layer >= 0 && surface.layer < dockLayer && isSizable(surface)

const isExpected = (surface: Surface) => isShown(surface) && looksLikeWindow(surface)

/** AXDialog also marks popups, which are neither modal nor have buttons, and windows that are minimized or hidden. */
const isDialog = ({ hasButtons, identifier, isMinimized, isModal, role, subrole }: Window, { isHidden }: Listing) =>
  isModal ||
  role === "AXSheet" ||
  isFilePanel(identifier) ||
  (hasButtons && !isMinimized && !isHidden && (subrole === "AXDialog" || subrole === "AXSystemDialog"))

/** Electron's hidden windows and Outlook's dismissed reminders stay in AXWindows, on no Space or transparent. */
const counts = (window: Window, surface: Surface | undefined, listing: Listing) => {
  if (window.isMinimized) return true
  if (surface === undefined || surface.isTransparent) return false
  if (!isShown(surface) && !(listing.isHidden && window.isListed)) return false
  const isOrdinary = window.subrole === "AXStandardWindow" || isDialog(window, listing) || window.isFocused
  return isOrdinary || looksLikeWindow(surface) || (isSizable(surface) && Boolean(window.title))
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
  }
}

const idOf = ({ id }: { readonly id: number }) => id

const nameOf = ({ name, pid }: AppFacts) => `${name} (pid ${pid})`

type Found = Reading<ReadonlyArray<WindowFacts>>

const combine = (app: AppFacts, surfaces: ReadonlyArray<Surface>, listing: Listing): Found => {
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
      ...reached.map((window) => ({
        ...factsOf(app, window.id, surfaceOf(window), window),
        dialog: isDialog(window, listing) ? { isModal: window.isModal } : undefined,
      })),
      ...unreached.map((surface) => factsOf(app, surface.id, surface)),
    ],
    gaps: doubts.flatMap((detail): ReadonlyArray<Gap> => (detail ? [{ reason: "partial_inventory", detail }] : [])),
  }
}

/** Listed by its app but not shown, a window may have opened between the two lists. */
const latecomers = (surfaces: ReadonlyArray<Surface>, { windows }: Listing) =>
  windows
    .filter(({ id, isListed, isMinimized }) => {
      const surface = surfaces.find((each) => each.id === id)
      return isListed && !isMinimized && (surface === undefined || !isShown(surface))
    })
    .map(idOf)

const ofApp = (helper: Helper, app: AppFacts, all: ReadonlyArray<Surface>, left: Effect.Effect<number>) => {
  const { pid } = app
  const surfaces = all.filter((surface) => surface.pid === pid)
  const expected = surfaces.filter(isExpected)
  const request = Protocol.windows({ pid, surfaces: surfaces.map(idOf), expected: expected.map(idOf) })
  return Effect.gen(function* () {
    const listing = yield* helper.read(request, yield* left)
    const late = latecomers(surfaces, listing)
    if (late.length === 0) return combine(app, surfaces, listing)
    const again = yield* helper.read(Protocol.surfaces({ pids: [pid] }), yield* left)
    const isLate = ({ id }: Surface) => late.includes(id)
    return combine(app, [...again.surfaces.filter(isLate), ...surfaces.filter((each) => !isLate(each))], listing)
  }).pipe(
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
): Effect.Effect<Found, DesktopError> =>
  Effect.gen(function* () {
    const left = yield* countdown(withinMs)
    const { session, surfaces } = yield* helper.read(Protocol.surfaces({ pids: apps.map(({ pid }) => pid) }), withinMs)
    const found = yield* Effect.forEach(apps, (app) => ofApp(helper, app, surfaces, left), { concurrency: "unbounded" })
    const rank = (window: WindowFacts) => surfaces.findIndex(({ id }) => id === window.id)
    const gaps = found.flatMap((each) => each.gaps)
    return {
      value: found.flatMap((each) => each.value).sort((a, b) => rank(a) - rank(b)),
      gaps: session === "locked" || gaps.includes(Gaps.locked) ? [Gaps.locked] : gaps,
    }
  }).pipe(
    Effect.catchTag("Fault", (fault) =>
      Effect.succeed({ value: [], gaps: [Gaps.ofFault(fault, "the window server", "the list of windows")] }),
    ),
  )
