import type { AppFacts, Gap, Reading, WindowFacts } from "deskwait/port"
import { CallBatch } from "../atspi/CallBatch.js"
import * as Frames from "../atspi/Frames.js"
import type { Peer } from "../atspi/Peer.js"
import type { Deadline } from "../io/Deadline.js"
import type { Session } from "../Session.js"
import { toolkitOf } from "../toolkits/index.js"
import { howToTurnOn } from "../toolkits/TurnOn.js"
import * as Clients from "../x11/Clients.js"
import type { Server } from "../x11/Server.js"
import * as Window from "../x11/Window.js"
import * as Pairing from "./Pairing.js"

const oneOfManyMs = 500

export const describe = async (x: Server, clients: Clients.Clients, isWanted: (pid: number) => boolean) => {
  const wanted = clients.all.filter(({ pid }) => pid !== undefined && isWanted(pid))
  const windows = await Promise.all(wanted.map((client) => Window.describe(x, clients, client)))
  return windows.filter((window) => window !== undefined)
}

/** An app's frames that are windows to the user, with a gap if there may be more. */
export const framesOf = (peer: Peer, deadline: Deadline): Promise<Reading<ReadonlyArray<Frames.Frame>>> =>
  CallBatch.run(peer, deadline, async (calls) => {
    // Until it has said what it is, its frames can't be told from its helpers. It answers in order.
    const { frames, isWhole } = await Frames.list(calls)
    const unlisted: Gap = { reason: "partial_inventory", detail: `${peer.label} did not list all its windows` }
    const value = frames.filter((frame) => toolkitOf(peer).helper?.(frame) === undefined)
    return { value, gaps: isWhole ? [] : [calls.gap ?? unlisted] }
  })

export const noTree = ({ ids, name, pid }: AppFacts): Gap => ({
  reason: "no_accessibility",
  detail: `${name} (pid ${pid}) is not on the accessibility bus; ${howToTurnOn(ids)}`,
})

const fromFrame = (pid: number, frame: Frames.Frame): WindowFacts => ({
  id: Frames.windowId(frame.at),
  pid,
  title: frame.name,
  bounds: null,
  isOnScreen: !frame.states.has("iconified"),
  isMinimized: frame.states.has("iconified"),
  isKey: frame.states.has("active"),
  dialog: Frames.isDialog(frame) ? { isModal: frame.states.has("modal") } : undefined,
})

const askX = async (server: Server, apps: ReadonlyArray<AppFacts>) => {
  const clients = await Clients.list(server)
  const windows = await describe(server, clients, (pid) => apps.some((app) => app.pid === pid))
  const without = apps.filter(({ pid }) => !windows.some(({ facts }) => facts.pid === pid))
  const draws = await Promise.all(without.map(({ pid }) => Clients.drawsHere(server, clients, pid)))
  // A sandboxed app is on the bus under another pid than the one that its windows have.
  const strangers = draws.includes(false) ? await describe(server, clients, () => true) : []
  return { server, windows, strangers, elsewhere: without.filter((_, index) => !draws[index]) }
}

/** X knows the windows of the apps that draw through it. Any other app has to be asked for its own. */
export const list = async (
  session: Session,
  apps: ReadonlyArray<AppFacts>,
  deadline: Deadline,
): Promise<Reading<ReadonlyArray<WindowFacts>>> => {
  const x = await session.x.use(deadline, (server) => askX(server, apps))
  // Without X, an X window would be listed under another id, and so seem to have closed.
  if (session.env.DISPLAY && x.problem) return { value: [], gaps: [{ reason: "partial_inventory", detail: x.problem }] }
  const { elsewhere = apps, strangers = [], windows = [] } = x.value ?? {}
  const value = windows.map(({ facts }) => facts)
  if (elsewhere.length === 0) return { value, gaps: [] }

  const hasWayland = session.hasWayland(x.value?.server)
  const bus = await session.bus.use(deadline, (server) => server.list(deadline))
  const gaps: Array<Gap> = hasWayland && bus.problem ? [{ reason: "partial_inventory", detail: bus.problem }] : []
  // One app that hangs must not hold back the windows of many.
  const patience = elsewhere.length > 1 ? deadline.atMost(oneOfManyMs) : deadline
  const native = elsewhere.map(async (app) => {
    const peers = bus.value?.filter(({ pid }) => pid === app.pid) ?? []
    if (hasWayland && bus.value && peers.length === 0) gaps.push(noTree(app))
    const readings = await Promise.all(peers.map((peer) => framesOf(peer, patience)))
    gaps.push(...readings.flatMap((reading) => reading.gaps))
    return readings
      .flatMap((reading) => reading.value)
      .filter((frame) => !strangers.some((window) => Pairing.areOne(window, frame)))
      .map((frame) => fromFrame(app.pid, frame))
      .reverse()
  })
  const found = (await Promise.all(native)).flat()
  return { value: [...found.filter(({ isKey }) => isKey), ...value, ...found.filter(({ isKey }) => !isKey)], gaps }
}
