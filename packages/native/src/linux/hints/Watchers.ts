import type { Topic } from "deskwait/port"
import * as Processes from "../apps/Processes.js"
import * as Events from "../atspi/Events.js"
import type { Peer } from "../atspi/Peer.js"
import { rootPath } from "../atspi/Protocol.js"
import { Deadline, silenceMs } from "../io/Deadline.js"
import * as Log from "../io/Log.js"
import type { Session } from "../Session.js"
import * as Clients from "../x11/Clients.js"
import * as Requests from "../x11/Requests.js"
import { properties } from "../x11/Server.js"
import { elements } from "./ElementEvents.js"
import { listPeers, type Watcher } from "./Watcher.js"

const Event = { focusIn: 9, destroy: 17, unmap: 18, map: 19, reparent: 21, property: 28 }

/** A new window is followed after the look that it brings, which would otherwise share X and the CPU with that. */
const followAfterMs = 10

const xWindows: Watcher = async (session, hint, signal) => {
  const x = await session.connectX(signal)
  const { focus, property, structure, substructure } = Requests.Events
  const telling = new Set(properties.map((name) => x.atoms[name]))
  const lists = [x.atoms._NET_CLIENT_LIST, x.atoms._NET_CLIENT_LIST_STACKING, x.atoms._NET_SUPPORTING_WM_CHECK]
  let watched = new Set<number>()
  let isQueued = false
  let latest: Promise<unknown> = Promise.resolve()

  // A new window's title may change after a look has read it and before its events are asked for. So this says whether
  // it found any new window, and the caller then hints again.
  const watchNew = async () => {
    isQueued = false
    const ids = (await Clients.list(x)).all.map(({ id }) => id)
    const added = ids.filter((id) => !watched.has(id))
    watched = new Set(ids)
    for (const id of added) x.connection.tell(Requests.selectEvents(id, property | structure | focus))
    await x.connection.ask(Requests.focus)
    return added.length > 0
  }
  x.connection.onEvent = (event) => {
    const kind = event.readUInt8(0) & 0x7f
    const name = event.readUInt32LE(8)
    if (kind === Event.property ? !telling.has(name) : !Object.values(Event).includes(kind)) return
    if (kind === Event.destroy) watched.delete(name)
    hint()
    if (isQueued || (kind === Event.property ? !lists.includes(name) : kind !== Event.map)) return
    isQueued = true
    latest = latest
      .then(async () => (await Deadline.none(signal).pause(followAfterMs)) && watchNew())
      .then((hasNew) => hasNew && hint(), Log.ignoring("following new windows"))
  }
  x.connection.tell(Requests.selectEvents(x.root, property | substructure))
  await watchNew()
  hint()
  await x.connection.closed
}

const busApps: Watcher = async (session, hint, signal) => {
  const [bus, x] = await Promise.all([
    session.bus.get(),
    session.x.use(new Deadline(silenceMs, signal), async (x) => x),
  ])
  const hasWayland = session.hasWayland(x.value)
  let apps = new Set<string>()
  const follow = async () => {
    const peers = await listPeers(bus, signal)
    apps = new Set(peers.map(({ name }) => name))
    for (const peer of peers) if (peer.kind === "asked") peer.introduction.then(() => hint())
  }
  const { connection, match, register } = await Events.listen(bus, signal, (message) => {
    if (message.member === "NameOwnerChanged" || message.member === "NameAcquired") {
      if (apps.has(Events.departed(message) ?? "")) hint()
      return
    }
    hint()
    if (message.path === rootPath && !apps.has(message.sender)) follow().catch(Log.ignoring("following new apps"))
  })
  const { activity, names, roots, titles, windows } = Events.Rules
  await Promise.all([match(names, roots, ...(hasWayland ? [windows, titles, activity] : [])), follow()])
  if (hasWayland) await register([...Events.ofWindows, "object:state-changed:active"])
  hint()
  await connection.closed
}

/** The watcher of something that is not there, or is no more. */
const nothing: Watcher = (_, hint, signal) => {
  hint()
  return new Promise((resolve) => (signal.aborted ? resolve(undefined) : signal.addEventListener("abort", resolve)))
}

const exitPollMs = 25

/**
 * Hints when a process exits. Node can't wait on a process that is not its child, so this polls. While the process is
 * on the bus it waits for the bus to announce its leaving instead. An exit can't be missed, so it gives no other hint.
 */
const processExit =
  (pid: number): Watcher =>
  async (session, hint, signal) => {
    const startedAt = Processes.find(pid)?.startedAt
    const forever = Deadline.none(signal)
    const leaves = async () => {
      const bus = await session.bus.get()
      const peer = (await listPeers(bus, signal)).find((each) => each.pid === pid && each.kind === "app")
      if (peer === undefined) return
      const { connection, match } = await Events.listen(bus, signal, (message) => {
        if (Events.departed(message) === peer.name) connection.close()
      })
      await match(Events.Rules.name(peer.name))
      if (!(await listPeers(bus, signal)).includes(peer)) connection.close()
      await connection.closed
    }
    await leaves().catch(Log.ignoring(`waiting for pid ${pid} to leave the bus`))
    const lives = () => startedAt !== undefined && Processes.find(pid)?.startedAt === startedAt
    while (lives() && (await forever.pause(exitPollMs)));
    await nothing(session, hint, signal)
  }

const compositor: Watcher = async (session, hint, signal) => {
  const deadline = new Deadline(silenceMs, signal)
  const x = await session.x.use(deadline, async (server) => server)
  const { problem, value } = (await (await session.wayland(x.value))?.compositor(deadline)) ?? {}
  if (problem !== undefined) throw new Error(problem)
  return value ? value.watch(hint, signal) : nothing(session, hint, signal)
}

const lock: Watcher = async (session, hint, signal) => ((await session.lock())?.watch ?? nothing)(session, hint, signal)

export const of = (topic: Topic, session: Session, peerBehind: (pid: number) => Peer | undefined): Array<Watcher> => {
  if (topic.kind === "desktop") return [...(session.env.DISPLAY ? [xWindows] : []), busApps, compositor, lock]
  return [topic.kind === "process" ? processExit(topic.pid) : elements(topic.pid, () => peerBehind(topic.pid))]
}
