/**
 * Decides which of an app's surfaces are windows. The window server also lists surfaces that are not windows, and
 * Accessibility leaves some windows out, so the two lists are compared.
 */
import { type AppFacts, Audit, type Gap, type Reading, type WindowFacts } from "deskwait/port"
import { isFilePanel } from "./Attributes.js"
import { AXError, boundsOf, type Listing, type Surface, type Window } from "./Protocol.js"

/** What is known of one app at one moment. */
export interface Evidence {
  readonly app: AppFacts
  readonly surfaces: ReadonlyArray<Surface>
  readonly listing: Listing
  readonly hasStageManager: boolean
  /** The ids of the surfaces whose accessible element has died, which shows that their windows were closed. */
  readonly closed: ReadonlySet<number>
}

/** From the Dock's layer up there are menus, status items and tooltips. Modal dialogs are at 8. */
const dockLayer = 20
export const menuLayer = 101

/**
 * Whether a surface is on the screen or on another Space. One that is off screen on the current Space has been closed,
 * minimized or hidden, although it is still assigned to that Space.
 */
export const isShown = ({ isOnScreen, space }: Surface) => isOnScreen || space === "other"

/**
 * Whether a surface is large enough to be a window. Smaller ones are badges, such as the Caps Lock indicator, or
 * strips, such as a full-screen window's toolbar.
 */
const isSizable = (width: number, height: number) => Math.min(width, height) >= 64 && Math.max(width, height) >= 100

const isAtWindowLevel = ({ isTransparent, layer }: Surface) => !isTransparent && layer >= 0 && layer < dockLayer

export const looksLikeWindow = (surface: Surface) =>
  isAtWindowLevel(surface) && isSizable(surface.frame[2], surface.frame[3])

/** Whether Accessibility should have a window for this surface. */
export const isExpected = (surface: Surface) => isShown(surface) && looksLikeWindow(surface)

/** A window in a background tab is on no Space. So is one surface of 500×500 that AppKit keeps for its own use. */
export const mayBeTab = (surface: Surface) =>
  surface.space === "unassigned" && looksLikeWindow(surface) && String(surface.frame.slice(2)) !== "500,500"

/** Stage Manager shrinks a window that is off stage to a tile, which has been seen as narrow as 38 points. */
const mayBeTile = (surface: Surface) => isAtWindowLevel(surface) && surface.frame[2] >= 20 && surface.frame[3] >= 40

const sizeOf = ({ size }: Window, surface: Surface | undefined) =>
  size ?? ([surface?.frame[2] ?? 0, surface?.frame[3] ?? 0] as const)

/**
 * Many prompts are standard windows, and can be recognized only by their cancel button. A default button is not enough,
 * since Mail's main window has one. The subrole AXDialog is not enough either, since popups, badges, and windows that
 * are minimized or hidden also have it.
 */
const isDialog = (window: Window, surface: Surface | undefined, { isHidden }: Listing) => {
  const { hasButtons, hasCancelButton, identifier, isMinimized, isModal, role, subrole } = window
  if (isModal || hasCancelButton || role === "AXSheet" || isFilePanel(identifier)) return true
  const isCalledOne = subrole === "AXDialog" || subrole === "AXSystemDialog"
  return isCalledOne && hasButtons && !isMinimized && !isHidden && isSizable(...sizeOf(window, surface))
}

/**
 * Whether the app failed to answer for an attribute that could mark a dialog. Only `cannotComplete` counts, because
 * healthy windows give other errors for attributes that they lack.
 */
const mayBeDialog = ({ errors }: Window) =>
  ["AXSubrole", "AXIdentifier", "AXModal", "AXCancelButton"].some((name) => errors?.[name] === AXError.cannotComplete)

/**
 * Whether an accessible window is one that the user has open. Being in AXWindows is not enough: Electron's hidden
 * windows and Outlook's dismissed reminders stay there, off screen or transparent.
 */
const isOpenWindow = (window: Window, surface: Surface | undefined, { hasStageManager, listing }: Evidence) => {
  if (window.isMinimized) return true
  if (surface === undefined || surface.isTransparent) return false
  if (!isShown(surface) && !(window.isListed && (listing.isHidden || hasStageManager))) return false
  const isOrdinary = window.subrole === "AXStandardWindow" || isDialog(window, surface, listing) || window.isFocused
  return isOrdinary || (isSizable(...sizeOf(window, surface)) && (isAtWindowLevel(surface) || Boolean(window.title)))
}

/**
 * Whether two surfaces are on the same Spaces. If they are not, it means nothing that one lies inside the other's
 * bounds.
 */
const areTogether = (one: Surface, other: Surface) =>
  one.isOnScreen === other.isOnScreen && String(one.spaceIds) === String(other.spaceIds)

/**
 * Whether a surface is a part of some window, such as its sheet. A sheet that another process draws has no id of its
 * own, so it is recognized by its bounds. So is a file panel's accessory view, a surface inside the panel that
 * Accessibility does not list.
 */
const isPartOfAnother = (surface: Surface, { listing, surfaces }: Evidence) => {
  const isPanel = ({ id }: Surface) => listing.windows.some((each) => each.id === id && isFilePanel(each.identifier))
  const neighbours = surfaces.filter((each) => areTogether(surface, each))
  const holders = [
    ...listing.attachments
      .filter(({ owner }) => neighbours.some(({ id }) => id === owner))
      .flatMap(({ position, size }) => (position && size ? [[...position, ...size] as const] : [])),
    ...neighbours.filter((each) => isPanel(each) && isShown(each)).map(({ frame }) => frame),
  ]
  const isInside = (frame: Surface["frame"]) => Audit.shareCovered(boundsOf(surface.frame), boundsOf(frame)) >= 0.98
  return listing.attachments.some(({ id }) => id === surface.id) || holders.some(isInside)
}

/**
 * Picks the surfaces that are windows in background tabs. Such a window is on no Space, has the size of the window in
 * front, and is named in that window's tab bar. Surfaces are matched by title, and by size if some tabs are still
 * unmatched.
 */
const backgroundTabs = (
  candidates: ReadonlyArray<Surface>,
  front: ReadonlyArray<Window>,
  { listing, surfaces }: Evidence,
) => {
  const titles = front.flatMap(({ backgroundTabs }) => backgroundTabs)
  const titleOf = (surface: Surface) => listing.windows.find(({ id }) => id === surface.id)?.title ?? surface.title
  const isTabbed = ({ id }: Surface) => front.some((each) => each.id === id && each.backgroundTabs.length > 0)
  const sizes = surfaces.filter(isTabbed).map(({ frame }) => String(frame.slice(2)))
  const named = candidates.filter((surface) => titles.includes(titleOf(surface) || "\0"))
  const alike = candidates.filter(
    (surface) => !named.includes(surface) && sizes.includes(String(surface.frame.slice(2))),
  )
  const tabs = named.length >= titles.length ? named : [...named, ...alike]
  // A tab that was closed leaves such a surface too, so with more surfaces than tabs, none can be trusted. A
  // full-screen window does not show its tab bar to Accessibility, so its tabs can't be counted.
  const areTooMany = tabs.length > titles.length
  const mayBeUntold = front.some(({ isFullScreen }) => isFullScreen) && tabs.length < candidates.length
  return { tabs: areTooMany ? [] : tabs, isUncertain: areTooMany || mayBeUntold }
}

export const factsOf = (app: AppFacts, id: number, surface: Surface | undefined, window?: Window): WindowFacts => ({
  id,
  pid: app.pid,
  title: window?.title ?? (surface?.title || undefined),
  bounds: surface === undefined ? null : boundsOf(surface.frame),
  isOnScreen: surface?.isOnScreen === true,
  isMinimized: window?.isMinimized === true,
  isKey: window?.isFocused === true && app.isActive === true,
})

export const nameOf = ({ name, pid }: AppFacts) => `${name} (pid ${pid})`

/**
 * Lists an app's windows: those that Accessibility reached, and the surfaces that must be windows although it did not
 * reach them. It adds a gap for each reason to think that the list is incomplete.
 */
export const take = (evidence: Evidence): Reading<ReadonlyArray<WindowFacts>> => {
  const { app, closed, hasStageManager, listing, surfaces } = evidence
  const surfaceOf = (window: Window) => surfaces.find(({ id }) => id === window.id)
  const windowOf = (surface: Surface) => listing.windows.find(({ id }) => id === surface.id)
  const reached = listing.windows.filter((window) => isOpenWindow(window, surfaceOf(window), evidence))
  const rest = surfaces.filter((each) => !reached.some(({ id }) => id === each.id) && !isPartOfAnother(each, evidence))
  const open = rest.filter(({ id, isOnScreen }) => isOnScreen || !closed.has(id))
  const unreached = open.filter((surface) => isExpected(surface) && windowOf(surface) === undefined)
  const { isUncertain, tabs } = backgroundTabs(rest.filter(mayBeTab), reached, evidence)

  // An app that Stage Manager holds off stage may list no window at all, so any surface that could be a tile raises a
  // doubt.
  const mayBeOffStage = (surface: Surface) =>
    mayBeTile(surface) &&
    ![...unreached, ...tabs].includes(surface) &&
    windowOf(surface)?.isListed !== true &&
    (surface.space !== "unassigned" || windowOf(surface) !== undefined || (reached.length === 0 && !app.isActive))
  const isUnplaced = (surface: Surface) =>
    !surface.isOnScreen && surface.space === undefined && looksLikeWindow(surface)
  // An open menu is read as part of one of its app's windows, and an app that lives in the menu bar may have none.
  const hasLoneMenu = reached.length === 0 && rest.some(({ isOnScreen, layer }) => isOnScreen && layer === menuLayer)
  const mayBeHidden = listing.isHidden
    ? !listing.windows.some(({ isListed }) => isListed)
    : listing.errors?.AXHidden !== undefined
  // A window that is off screen looks closed unless it says that it is minimized, or its app says that it is hidden. If
  // that could not be read, the window may still be open.
  const mayBePutAway = (surface: Surface) =>
    !isShown(surface) &&
    looksLikeWindow(surface) &&
    !tabs.includes(surface) &&
    (windowOf(surface)?.errors?.AXMinimized !== undefined || (mayBeHidden && surface.space === "current"))
  const isOfUnknownKind = (window: Window) => mayBeDialog(window) && !isDialog(window, surfaceOf(window), listing)
  const doubts = [
    open.some(mayBePutAway) && `${nameOf(app)} may have windows that are hidden or minimized`,
    reached.some(isOfUnknownKind) && `${nameOf(app)} did not say whether one of its windows is a dialog`,
    listing.unidentified > 0 && `${listing.unidentified} of the windows of ${nameOf(app)} could not be identified`,
    open.some(isUnplaced) && `macOS does not say whether ${nameOf(app)} has windows on other Spaces`,
    hasLoneMenu && `${nameOf(app)} has a menu open, which can't be read while it has no window`,
    isUncertain && `${nameOf(app)} may have windows in background tabs`,
    hasStageManager && open.some(mayBeOffStage) && `Stage Manager may hold windows of ${nameOf(app)} off stage`,
  ]

  const ofReached = (window: Window): WindowFacts => {
    const surface = surfaceOf(window)
    const facts = factsOf(app, window.id, surface, window)
    const isTile = hasStageManager && surface !== undefined && surface.frame[2] < sizeOf(window, surface)[0] / 2
    const dialog = isDialog(window, surface, listing) ? { isModal: window.isModal } : undefined
    return { ...facts, isOnScreen: facts.isOnScreen && !isTile, dialog }
  }
  return {
    value: [
      ...reached.map(ofReached),
      ...[...unreached, ...tabs].map((each) => factsOf(app, each.id, each, windowOf(each))),
    ],
    gaps: doubts.flatMap((detail): ReadonlyArray<Gap> => (detail ? [{ reason: "partial_inventory", detail }] : [])),
  }
}
