/**
 * Where the compositor lists no windows, each app is asked for its own. This completes their titles and, if GNOME Shell
 * runs, their bounds and whether they are on the screen.
 */
import type { AppFacts, Gap, Reading, WindowFacts } from "deskwait/port"
import type { Apps } from "../apps/Apps.js"
import { CallBatch } from "../atspi/CallBatch.js"
import type { Peer } from "../atspi/Peer.js"
import * as GnomeShell from "../compositors/GnomeShell.js"
import type { Deadline } from "../io/Deadline.js"
import { isShell } from "../toolkits/Shell.js"
import * as AppFrames from "../windows/AppFrames.js"
import { contentOf } from "../windows/Placement.js"

export interface Asked {
  readonly frames: ReadonlyArray<AppFrames.AppFrame>
  /** The apps that could not be asked. */
  readonly offBus: ReadonlyArray<AppFacts>
  /** Everyone on the bus that does not draw through X. */
  readonly peers: ReadonlyArray<Peer>
  readonly isEveryApp: boolean
  readonly apps: Apps
}

const othersWithinMs = 500

/** Unlike other KDE apps, kdialog does not add its name to a title that it is given. */
const kdialog = "org.kde.kdialog"

/**
 * Qt puts the app's display name in the title bar, alone or after a dash, and leaves it out of the frame's name. KDE's
 * apps have one, which is the name in their desktop file. For any other, a frame with no name has an unknown title.
 */
const qtTitle = ({ frame: { name }, peer }: AppFrames.AppFrame, apps: Apps) => {
  const entry = apps.desktopEntriesOf(peer.pid).find(({ id }) => id.startsWith("org.kde."))
  const displayName = entry?.names[0]
  if (displayName === undefined) return name || undefined
  return name === ""
    ? displayName
    : name.endsWith(displayName) || entry?.id === kdialog
      ? name
      : `${name} — ${displayName}`
}

/** GTK adds nothing to a title, but tells the desktop the app's name for a window that has none. */
const titleOf = (own: AppFrames.AppFrame, apps: Apps): Partial<WindowFacts> => {
  const { name } = own.frame
  if (own.peer.identity?.toolkit === "Qt") return { title: qtTitle(own, apps), titleStem: name || undefined }
  return name === "" ? { titleStem: "" } : {}
}

/**
 * Finds a window's bounds and state from the shell's surface of the same size. Windows of one size can't be told apart,
 * so they get no bounds, and count as off the screen only if all of them are. The shell hides a minimized window just
 * as it hides one on another workspace, so a hidden window is called minimized only while no other workspace is in use.
 */
const place = async (
  own: AppFrames.AppFrame,
  stage: GnomeShell.Stage,
  deadline: Deadline,
): Promise<Partial<WindowFacts>> => {
  const { frame, peer } = own
  if (isShell(peer)) return { bounds: stage.screen }
  const [first, ...rivals] = GnomeShell.candidates(frame, stage)
  if (first === undefined) return {}
  const isHidden = !frame.states.has("active") && [first, ...rivals].every(({ surface }) => surface.isHidden)
  const state = isHidden ? { isOnScreen: false, isMinimized: stage.hidesOnlyMinimized } : {}
  if (rivals.length > 0) return state
  const { bounds, scale } = first
  const hasShadow = peer.identity?.toolkit === "gtk" && peer.identity.version.startsWith("3")
  const inner = hasShadow ? await CallBatch.run(peer, deadline, (calls) => contentOf(calls, frame.at)) : undefined
  if (inner === undefined) return { ...state, bounds }
  const [x, y] = [bounds.x + inner.x * scale, bounds.y + inner.y * scale]
  return { ...state, bounds: { x, y, width: inner.width * scale, height: inner.height * scale } }
}

/** Compares the shell's windows with the frames of every app on the bus. */
const takeStock = async (peers: ReadonlyArray<Peer>, stage: GnomeShell.Stage, deadline: Deadline) => {
  const { value } = await AppFrames.ofAll(
    peers.filter((peer) => !isShell(peer)),
    deadline.atMost(othersWithinMs),
  )
  const unclaimed = new Set(stage.surfaces)
  for (const { frame } of value) {
    const claim = GnomeShell.candidates(frame, stage).find(({ surface }) => unclaimed.has(surface))
    if (claim) unclaimed.delete(claim.surface)
  }
  return { areAllClaimed: unclaimed.size === 0, surplus: stage.surfaces.length - value.length }
}

export const complete = async (asked: Asked, deadline: Deadline): Promise<Reading<ReadonlyArray<WindowFacts>>> => {
  const { apps, frames, isEveryApp, offBus, peers } = asked
  const shell = peers.find(isShell)
  const stage = shell && (await GnomeShell.read(shell, deadline))
  const windows = frames.map(async (own) => ({
    ...AppFrames.toWindow(own),
    ...titleOf(own, apps),
    ...(stage && (await place(own, stage, deadline))),
  }))
  const stock = stage && (isEveryApp || offBus.length > 0) ? await takeStock(peers, stage, deadline) : undefined
  // If every window on the screen is some other app's, then an app that can't be asked has none.
  const gaps: Array<Gap> = stock?.areAllClaimed ? [] : offBus.map(AppFrames.noTree)
  if (isEveryApp && gaps.length === 0 && stock && stock.surplus > 0) {
    gaps.push({
      reason: "partial_inventory",
      detail: `GNOME Shell shows ${stock.surplus} more windows or popups than the apps have listed`,
    })
  }
  return { value: await Promise.all(windows), gaps }
}
