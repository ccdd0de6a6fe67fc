/**
 * Finds which process shows a dialog for which app. An app (the borrower) asks the portal for a file dialog, and the
 * portal passes the request on to another process (the host). The portal and the host each publish an object for the
 * request, whose path has the bus name of the borrower in it.
 */
import type { AppFacts, Gap, Reading } from "deskwait/port"
import { appBehind } from "../apps/Proxies.js"
import { type Connection, unlessRefused } from "../dbus/Connection.js"
import * as Types from "../dbus/Types.js"
import type { Deadline } from "../io/Deadline.js"
import type { Session } from "../Session.js"
import type { BusNames } from "../wayland/BusNames.js"
import { portal, requestsPath } from "./Portal.js"

export interface Loan {
  readonly host: number
  readonly borrower: number
  /** The host has requests from other apps too, so a dialog that names no owner could be theirs. */
  readonly isShared: boolean
  /** The host is also an app, so only its dialogs are the portal's. */
  readonly hasOwnWindows: boolean
}

/** GNOME's portal hands file dialogs on to Nautilus. */
const nautilus = "org.gnome.Nautilus"
const answerWithinMs = 1_000

const isHost = (name: string) => name === nautilus || name.startsWith("org.freedesktop.impl.portal.desktop.")

/** The processes that have a request open at this service. */
const askersOf = async (connection: Connection, service: string) => {
  const xml = await connection.call(service, requestsPath, Types.introspect).catch(unlessRefused(""))
  const names = [...xml.matchAll(/<node name="(\d+)_(\d+)"/g)].map(([, major, minor]) => `:${major}.${minor}`)
  const pids = await Promise.all(names.map((name) => connection.pidOf(name)))
  return [...new Set(pids.flatMap((pid) => (pid === undefined ? [] : appBehind(pid))))]
}

export const find = async (
  session: Session,
  busNames: BusNames,
  apps: ReadonlyArray<AppFacts>,
  deadline: Deadline,
): Promise<Reading<ReadonlyArray<Loan>>> => {
  const isAsked = (pid: number) => apps.some((app) => app.pid === pid)
  const gaps: Array<Gap> = []
  const ask = async (connection: Connection, service: string) => {
    const askers = await deadline.race(askersOf(connection, service), answerWithinMs)
    if (askers === undefined)
      gaps.push({ reason: "partial_inventory", detail: `${service} has not said whose dialogs it shows` })
    return askers ?? []
  }
  const { problem, value = [] } = await session.sessionBus.use(deadline, async ({ connection }) => {
    if (!(await ask(connection, portal)).some(isAsked)) return []
    const hosts = [...(await busNames.owners(connection))].filter(([name]) => isHost(name))
    const loans = hosts.map(async ([name, host = 0]) => {
      const askers = (await ask(connection, name)).filter((pid) => pid !== host)
      const traits = { host, isShared: askers.length > 1, hasOwnWindows: name === nautilus }
      return askers.filter(isAsked).map((borrower) => ({ ...traits, borrower }))
    })
    return (await Promise.all(loans)).flat()
  })
  // With no session bus there is no portal either.
  if (problem !== undefined && session.sessionBus.isOpen) gaps.push({ reason: "partial_inventory", detail: problem })
  return { value, gaps: [...gaps] }
}
