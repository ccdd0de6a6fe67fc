/** Which processes are on the desktop now, by what X, the bus and Wayland say. */
import type { Gap } from "deskwait/port"
import { CallBatch } from "../atspi/CallBatch.js"
import * as Frames from "../atspi/Frames.js"
import type { Peer } from "../atspi/Peer.js"
import { type Deadline, silenceMs } from "../io/Deadline.js"
import type { Session } from "../Session.js"
import * as Clients from "../x11/Clients.js"
import * as Processes from "./Processes.js"

/**
 * Where no compositor tells, a native Wayland app has to be asked whether it is active. One that is slow to answer must
 * not hold up the list of apps.
 */
const activeWithinMs = 150

const hasActiveFrame = async (peer: Peer, deadline: Deadline) => {
  if (peer.kind !== "app" || peer.silentMs > activeWithinMs) return undefined
  const { frames, isWhole } = await CallBatch.run(peer, deadline.atMost(activeWithinMs), Frames.list)
  return frames.some(({ states }) => states.has("active")) || (isWhole ? false : undefined)
}

/**
 * Whether an app that has not said its name may still do so. While it may, the whole list of apps has a gap. Once it
 * counts as hung, only a search by name has one.
 */
const mayYetAnswer = (peer: Peer) => performance.now() - peer.askedAt < silenceMs && !Processes.isStopped(peer.pid)

export const take = async (session: Session, deadline: Deadline) => {
  const askingX = session.x.use(deadline, async (server) => ({ server, ...(await Clients.list(server)) }))
  const isUnseen = async (pid: number) => {
    const { value } = await askingX
    return value !== undefined && !session.hasWayland(value.server) && !value.all.some((window) => window.pid === pid)
  }
  const [x, bus, wayland] = await Promise.all([
    askingX,
    session.bus.use(deadline, (server) => server.list(deadline, isUnseen)),
    askingX.then(async ({ value }) => (await session.wayland(value?.server))?.survey(deadline)),
  ])
  const hasWayland = wayland !== undefined
  const windows = x.value?.all ?? []
  const apps = bus.value?.filter(({ isRegistered, kind }) => kind === "app" || isRegistered) ?? []
  const windowsOf = (pid: number) => windows.filter((window) => window.pid === pid)
  const peersOf = (pid: number) => apps.filter((peer) => peer.pid === pid)

  // The apps that have not said their names. One with an X window is left out, because the window's class gives its
  // name.
  const silent = (hasWayland ? (bus.value ?? []) : apps).filter(
    ({ kind, pid }) => kind === "asked" && windowsOf(pid).length === 0,
  )
  const problems = [
    session.env.DISPLAY && x.problem,
    // An X11 desktop need not have the bus at all.
    (hasWayland || session.bus.isOpen) && bus.problem,
    wayland?.problem,
    ...silent.filter(mayYetAnswer).map(({ pid }) => `the app with pid ${pid} has yet to say its name`),
  ]

  const isActive = async (pid: number) => {
    const own = windowsOf(pid)
    if (wayland?.isActive) return wayland.isActive(pid) || own.some(({ id }) => id === x.value?.active)
    if (x.value && (!hasWayland || own.length > 0)) return own.some(({ id }) => id === x.value.active)
    const answers = await Promise.all(peersOf(pid).map((peer) => hasActiveFrame(peer, deadline)))
    return answers.includes(true) || (answers.length > 0 && !answers.includes(undefined) ? false : undefined)
  }

  const published = new Set([...windows, ...apps].flatMap(({ pid }) => pid ?? []))
  const clients = wayland?.clients(published) ?? []
  return {
    pids: new Set([...published, ...clients]),
    gaps: problems.flatMap((detail): Array<Gap> => (detail ? [{ reason: "partial_inventory", detail }] : [])),
    /**
     * The silent connections that are known to be apps. Some other clients of the bus never answer either, but those
     * neither register nor draw.
     */
    unnamed: silent.filter(({ isRegistered, pid }) => isRegistered || clients.includes(pid)),
    windowsOf,
    peersOf,
    waylandIdsOf: (pid: number) => wayland?.idsOf(pid) ?? [],
    isActive,
  }
}

export type Survey = Awaited<ReturnType<typeof take>>
