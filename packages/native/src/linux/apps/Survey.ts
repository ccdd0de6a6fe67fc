/** Which processes are on the desktop now, by what X and the bus say. */
import type { Gap } from "deskwait/port"
import { CallBatch } from "../atspi/CallBatch.js"
import * as Frames from "../atspi/Frames.js"
import type { Peer } from "../atspi/Peer.js"
import { type Deadline, silenceMs } from "../io/Deadline.js"
import type { Session } from "../Session.js"
import * as Clients from "../x11/Clients.js"
import * as Processes from "./Processes.js"

/** Only a native Wayland app knows whether it is in front, and one that is slow to say must not hold up the list. */
const activeWithinMs = 150

const hasActiveFrame = async (peer: Peer, deadline: Deadline) => {
  if (peer.kind !== "app" || peer.silentMs > activeWithinMs) return undefined
  const { frames, isWhole } = await CallBatch.run(peer, deadline.atMost(activeWithinMs), Frames.list)
  return frames.some(({ states }) => states.has("active")) || (isWhole ? false : undefined)
}

/** One that has hung for good goes by its process's names, so that it leaves no other app in doubt. */
const mayYetAnswer = (peer: Peer) =>
  peer.kind === "asked" && performance.now() - peer.askedAt < silenceMs && !Processes.isStopped(peer.pid)

export const take = async (session: Session, deadline: Deadline) => {
  const [x, bus] = await Promise.all([
    session.x.use(deadline, async (server) => ({ server, ...(await Clients.list(server)) })),
    session.bus.use(deadline, (server) => server.list(deadline)),
  ])
  const hasWayland = session.hasWayland(x.value?.server)
  const windows = x.value?.all ?? []
  const apps = bus.value?.filter(({ isRegistered, kind }) => kind === "app" || isRegistered) ?? []
  const windowsOf = (pid: number) => windows.filter((window) => window.pid === pid)
  const peersOf = (pid: number) => apps.filter((peer) => peer.pid === pid)

  const unnamed = (hasWayland ? (bus.value ?? []) : apps).filter(
    (peer) => mayYetAnswer(peer) && windowsOf(peer.pid).length === 0,
  )
  const problems = [
    session.env.DISPLAY && x.problem,
    // An X11 desktop need not have the bus at all.
    (hasWayland || session.bus.isOpen) && bus.problem,
    ...unnamed.map(({ pid }) => `the app with pid ${pid} has yet to say its name`),
  ]

  const isActive = async (pid: number) => {
    const own = windowsOf(pid)
    if (x.value && (!hasWayland || own.length > 0)) return own.some(({ id }) => id === x.value.active)
    const answers = await Promise.all(peersOf(pid).map((peer) => hasActiveFrame(peer, deadline)))
    return answers.includes(true) || (answers.length > 0 && !answers.includes(undefined) ? false : undefined)
  }

  return {
    pids: new Set([...windows, ...apps].flatMap(({ pid }) => pid ?? [])),
    gaps: problems.flatMap((detail): Array<Gap> => (detail ? [{ reason: "partial_inventory", detail }] : [])),
    windowsOf,
    peersOf,
    isActive,
  }
}

export type Survey = Awaited<ReturnType<typeof take>>
