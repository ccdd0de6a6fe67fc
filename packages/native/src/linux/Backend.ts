import { type ActionsService, DesktopError, type DesktopService, type Gap } from "deskwait/port"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import * as Pictures from "../pictures/index.js"
import { Apps } from "./apps/Apps.js"
import type * as Inside from "./Inside.js"
import { type Deadline, within } from "./io/Deadline.js"
import * as Faults from "./io/Faults.js"
import type { Session } from "./Session.js"
import { variables } from "./session/Env.js"

const cameras = Effect.promise(() => import("./windows/Cameras.js"))

const connectWithinMs = 5_000

/** Either server is enough: X alone gives windows, and the bus alone gives the apps that publish a tree. */
const ready = (session: Session) =>
  Effect.suspend(() => {
    if (session.isConnected) return Effect.void
    const connect = async (deadline: Deadline) => {
      const refusal = await session.locate(deadline)
      const x = await session.x.use(deadline, async () => {})
      const bus = x.problem === undefined ? x : await session.bus.use(deadline, async () => {})
      return bus.problem && `${x.problem}, and ${bus.problem}${refusal ? `; ${refusal}` : ""}`
    }
    return Effect.flatMap(within(connectWithinMs, connect), (problem) => {
      if (problem === undefined) return Effect.void
      const next = `Pass on those of ${variables.join(", ")} that are set in your desktop session; deskwait doctor prints them.`
      return new DesktopError({ reason: "desktop_unavailable", message: `There is no desktop: ${problem}. ${next}` })
    })
  })

/** /proc fails only when this process is out of descriptors or memory, which shows nothing about any app. */
const orGap = <A>(read: Promise<{ value: ReadonlyArray<A>; gaps: ReadonlyArray<Gap> }>) =>
  read.catch((error) => ({
    value: [],
    gaps: [{ reason: "partial_inventory", detail: Faults.messageOf(error) } as const],
  }))

export const make = (session: Session, options: { readonly hints: boolean }) => {
  const apps = new Apps(session)

  // A wait for an app needs none of the code for windows, so that is set up on first use, for a quicker start.
  let loading: Promise<Inside.Parts> | undefined
  const inside = () => (loading ??= import("./Inside.js").then(({ make }) => make(session, apps)))

  const desktop: DesktopService = {
    ready: ready(session),
    apps: (ms) => within(ms, (deadline) => orGap(apps.list(deadline))),
    processes: (sought, ms) => within(ms, (deadline) => orGap(apps.processes(sought, deadline))),
    windows: (of, ms, query) =>
      within(ms, async (deadline) => orGap((await inside()).windows.list(of, deadline, query))),
    tree: (window, query) => within(query.withinMs, async (deadline) => (await inside()).tree(window, query, deadline)),
    capture: (window, ms) => within(ms, async (deadline) => (await inside()).capture(window, deadline)),
    camera: (window) => Effect.flatMap(cameras, ({ open }) => open(session, window)),
    recognize: Pictures.recognize(session.given),
    changes: (topic) =>
      options.hints ? Stream.unwrap(Effect.promise(async () => (await inside()).changes(topic))) : Stream.never,
    idleMs: options.hints ? (window) => Effect.promise(async () => (await inside()).idleMs(window)) : undefined,
    // A ref is the app's own name for an object, and lasts as long as the object does, so there is nothing to retain.
    retain: () => Effect.void,
  }

  const actions: ActionsService = {
    perform: (action, sending) =>
      Effect.flatMap(
        Effect.promise(() => Promise.all([import("./input/Perform.js"), inside()])),
        ([{ perform }, { frameFinder, windows }]) => perform({ session, apps, windows, frameFinder }, action, sending),
      ),
    turn: Effect.flatMap(
      Effect.promise(() => import("./input/devices/Turn.js")),
      ({ take }) => take(session),
    ),
  }

  return { desktop, actions }
}
