/** Which of an app's surfaces are windows. The window server's list has too many, and Accessibility's too few. */
import { type AppFacts, Audit, type Gap, type Reading, type WindowFacts } from "deskwait/port"
import { isFilePanel } from "./Attributes.js"
import { AXError, boundsOf, type Listing, type Surface, type Window } from "./Protocol.js"

/** What is known of one app at one moment. */
export interface Evidence {
  readonly app: AppFacts
  readonly surfaces: ReadonlyArray<Surface>
  readonly listing: Listing
  readonly hasStageManager: boolean
  /** The surfaces whose element has died. */
  readonly closed: ReadonlySet<number>
}

/** From the Dock's layer up there are menus, status items and tooltips. Modal dialogs are at 8. */
const dockLayer = 20
export const menuLayer = 101

/** A surface that is off screen on the Space in view has been closed or put away, though it keeps that Space. */
export const isShown = ({ isOnScreen, space }: Surface) => isOnScreen || space === "other"

/** Smaller ones are badges, such as the Caps Lock indicator, and strips, such as a full-screen window's toolbar. */
const isSizable = (width: number, height: number) => Math.min(width, height) >= 64 && Math.max(width, height) >= 100

const isAtWindowLevel = ({ isTransparent, layer }: Surface) => !isTransparent && layer >= 0 && layer < dockLayer

export const looksLikeWindow = (surface: Surface) =>
  isAtWindowLevel(surface) && isSizable(surface.frame[2], surface.frame[3])

export const isExpected = (surface: Surface) => isShown(surface) && looksLikeWindow(surface)

/** AppKit keeps one surface of 500×500 on no Space, for its own use. */
export const mayBeTab = (surface: Surface) =>
  surface.space === "unassigned" && looksLikeWindow(surface) && String(surface.frame.slice(2)) !== "500,500"

/** Stage Manager shrinks a window that is off stage to a tile, which has been seen as narrow as 38 points. */
const mayBeTile = (surface: Surface) => isAtWindowLevel(surface) && surface.frame[2] >= 20 && surface.frame[3] >= 40

const sizeOf = ({ size }: Window, surface: Surface | undefined) =>
  size ?? ([surface?.frame[2] ?? 0, surface?.frame[3] ?? 0] as const)

/**
 * Many prompts are standard windows, which only their cancel button gives away. A default button does not, as Mail's
 * main window has one. AXDialog also marks popups and badges, and windows that are minimized or hidden.
 */
const isDialog = (window: Window, surface: Surface | undefined, { isHidden }: Listing) => {
  const { hasButtons, hasCancelButton, identifier, isMinimized, isModal, role, subrole } = window
  if (isModal || hasCancelButton || role === "AXSheet" || isFilePanel(identifier)) return true
  const isCalledOne = subrole === "AXDialog" || subrole === "AXSystemDialog"
  return isCalledOne && hasButtons && !isMinimized && !isHidden && isSizable(...sizeOf(window, surface))
}

/** Other errors are how healthy windows say that they lack an attribute. */
const mayBeDialog = ({ errors }: Window) =>
  ["AXSubrole", "AXIdentifier", "AXModal", "AXCancelButton"].some((name) => errors?.[name] === AXError.cannotComplete)

/** Electron's hidden windows and Outlook's dismissed reminders stay in AXWindows, off screen or transparent. */
const counts = (window: Window, surface: Surface | undefined, { hasStageManager, listing }: Evidence) => {
  if (window.isMinimized) return true
  if (surface === undefined || surface.isTransparent) return false
  if (!isShown(surface) && !(window.isListed && (listing.isHidden || hasStageManager))) return false
  const isOrdinary = window.subrole === "AXStandardWindow" || isDialog(window, surface, listing) || window.isFocused
  return isOrdinary || (isSizable(...sizeOf(window, surface)) && (isAtWindowLevel(surface) || Boolean(window.title)))
}

/** Frames say nothing of two surfaces that are on different Spaces. */
const areTogether = (one: Surface, other: Surface) =>
  one.isOnScreen === other.isOnScreen && String(one.spaceIds) === String(other.spaceIds)

/**
 * A sheet that another process draws has no id of its own, so it is known by its frame. A file panel's accessory view is
 * a surface inside it, which Accessibility does not list.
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

/** A window in a background tab is on no Space, and has the size of the one in front, whose tab bar names it. */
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
  // Tabs that were closed leave such surfaces too. A full-screen window shows Accessibility no tab bar at all.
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

export const take = (evidence: Evidence): Reading<ReadonlyArray<WindowFacts>> => {
  const { app, closed, hasStageManager, listing, surfaces } = evidence
  const surfaceOf = (window: Window) => surfaces.find(({ id }) => id === window.id)
  const windowOf = (surface: Surface) => listing.windows.find(({ id }) => id === surface.id)
  const reached = listing.windows.filter((window) => counts(window, surfaceOf(window), evidence))
  const rest = surfaces.filter((each) => !reached.some(({ id }) => id === each.id) && !isPartOfAnother(each, evidence))
  const open = rest.filter(({ id, isOnScreen }) => isOnScreen || !closed.has(id))
  const unreached = open.filter((surface) => isExpected(surface) && windowOf(surface) === undefined)
  const { isUncertain, tabs } = backgroundTabs(rest.filter(mayBeTab), reached, evidence)

  // An app that is off stage may list no window at all.
  const mayBeOffStage = (surface: Surface) =>
    mayBeTile(surface) &&
    ![...unreached, ...tabs].includes(surface) &&
    windowOf(surface)?.isListed !== true &&
    (surface.space !== "unassigned" || windowOf(surface) !== undefined || (reached.length === 0 && !app.isActive))
  const isUnplaced = (surface: Surface) =>
    !surface.isOnScreen && surface.space === undefined && looksLikeWindow(surface)
  // A menu is read with a window of its app, and an app that lives in the menu bar may have none.
  const hasLoneMenu = reached.length === 0 && rest.some(({ isOnScreen, layer }) => isOnScreen && layer === menuLayer)
  const mayBeHidden = listing.isHidden
    ? !listing.windows.some(({ isListed }) => isListed)
    : listing.errors?.AXHidden !== undefined
  // Off screen, only its own state or its app's tells a window that is put away from one that is closed.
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
