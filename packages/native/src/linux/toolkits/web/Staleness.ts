import type { Gap, WindowFacts } from "deskwait/port"
import * as Processes from "../../apps/Processes.js"
import type { Peer } from "../../atspi/Peer.js"
import type { Deadline } from "../../io/Deadline.js"
import type { Session } from "../../Session.js"
import { isWayland } from "../../windows/WindowId.js"
import { isCovered } from "../../x11/Cover.js"
import { toolkitOf } from "../index.js"

const catchUpMs = 500
const keepsDrawing = "--disable-backgrounding-occluded-windows"

const minimized: Gap = {
  reason: "obscured",
  detail: "the window is minimized, so its app has stopped updating its tree",
}
const covered: Gap = {
  reason: "obscured",
  detail: `other windows cover the window, so its app has stopped updating its tree; raise it, or start the app with ${keepsDrawing}`,
}
const outOfView: Gap = {
  reason: "obscured",
  detail: "the window is off the screen or may be covered, so its app may have stopped updating its tree; raise it",
}
const catchingUp: Gap = { reason: "obscured", detail: "the window has only just come back into view" }

/** By window id: when its tree can be trusted again, or Infinity while it is out of sight. */
const freshAt = new WeakMap<Peer, Map<number, number>>()

/** Why a window's tree may be old, if it may. Nothing in the tree itself shows it. */
export const check = async (session: Session, peer: Peer, window: WindowFacts, deadline: Deadline) => {
  const { freezesWhen } = toolkitOf(peer)
  if (freezesWhen === undefined) return undefined
  const { bounds, id, isMinimized, isOnScreen, pid } = window
  const x =
    freezesWhen === "unseen" && !isWayland(window) && bounds !== null && isOnScreen
      ? await session.x.use(deadline, async (server) => !session.hasWayland(server) && isCovered(server, id, bounds))
      : undefined
  if (x?.problem !== undefined) return { reason: "incomplete_read", detail: x.problem } satisfies Gap

  const times = freshAt.get(peer) ?? new Map<number, number>()
  freshAt.set(peer, times)
  const wasFrozen = times.get(id) === Number.POSITIVE_INFINITY
  // On X11, a window that is moved off the current workspace stays frozen if it was, and live if it was not. GNOME does
  // not tell a minimized window from one on another workspace, so on Wayland any window that is off the screen may be
  // frozen.
  const isUnseen = isWayland(window)
    ? !isOnScreen || (await (await session.wayland())?.mayBeCovered(window, deadline))
    : (x?.value ?? (wasFrozen && !isOnScreen))
  const isHidden = isUnseen && !Processes.wasGiven(pid, keepsDrawing)
  if (isMinimized || isHidden) {
    times.set(id, Number.POSITIVE_INFINITY)
    return isMinimized ? minimized : x?.value ? covered : outOfView
  }
  if (wasFrozen) times.set(id, performance.now() + catchUpMs)
  const restMs = (times.get(id) ?? 0) - performance.now()
  if (restMs <= 0) times.delete(id)
  return restMs > 0 && !(await deadline.pause(restMs)) ? catchingUp : undefined
}
