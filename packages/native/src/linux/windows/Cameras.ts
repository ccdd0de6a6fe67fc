import type { Bounds, Camera, WindowFacts } from "deskwait/port"
import * as Effect from "effect/Effect"
import type * as Scope from "effect/Scope"
import * as Stream from "effect/Stream"
import * as Unseen from "../../pictures/Unseen.js"
import * as Processes from "../apps/Processes.js"
import { type Deadline, within } from "../io/Deadline.js"
import type { Session } from "../Session.js"
import * as WaylandCamera from "../wayland/Camera.js"
import { Camera as XCamera } from "../x11/Camera.js"
import { lockGaps } from "./Capture.js"
import { isWayland } from "./WindowId.js"

interface Shared {
  readonly camera: XCamera
  readonly life: AbortController
  users: number
}

/**
 * The open cameras, by window id. Each has an X connection of its own, and a server accepts only so many, so all waits
 * on one window share a camera.
 */
const sharedOf = new WeakMap<Session, Map<number, Shared>>()

const xCamera = (session: Session, id: number) => {
  const all = sharedOf.get(session) ?? new Map<number, Shared>()
  sharedOf.set(session, all)
  const make = (life = new AbortController()): Shared => ({
    camera: new XCamera(
      () => session.connectX(life.signal),
      () => session.x.get(),
      id,
    ),
    life,
    users: 0,
  })
  const join = Effect.sync(() => {
    const shared = all.get(id) ?? make()
    all.set(id, shared)
    shared.users++
    return shared
  })
  const leave = (shared: Shared) => Effect.sync(() => --shared.users === 0 && all.delete(id) && shared.life.abort())
  return Effect.map(Effect.acquireRelease(join, leave), ({ camera }) => camera)
}

const repaintsOf = ({ listeners }: XCamera) =>
  Stream.asyncPush<Bounds | undefined>(
    (emit) => {
      const listener = (box: Bounds | undefined) => emit.single(box)
      return Effect.acquireRelease(
        Effect.sync(() => listeners.add(listener) && listener(undefined)),
        () => Effect.sync(() => listeners.delete(listener)),
      )
    },
    { bufferSize: 64, strategy: "sliding" },
  )

export const open = (session: Session, of: WindowFacts): Effect.Effect<Camera, never, Scope.Scope> => {
  const checked =
    (camera: Pick<XCamera, "take">): Camera["take"] =>
    (window, withinMs) =>
      within(withinMs, async (deadline: Deadline) => {
        const gaps = await lockGaps(session, deadline)
        if (gaps.length > 0) return { value: undefined, gaps }
        // A stopped process draws nothing, so its unchanging picture must not be taken for a window that has settled.
        if (Processes.isStopped(window.pid)) return Unseen.none("unresponsive", `pid ${window.pid} is stopped`)
        return camera.take(window, deadline)
      })
  return isWayland(of)
    ? Effect.sync(() => ({ take: checked(WaylandCamera.make(session)) }))
    : Effect.map(xCamera(session, of.id), (camera) => ({ take: checked(camera), repaints: repaintsOf(camera) }))
}
