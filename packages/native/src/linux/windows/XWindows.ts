import type { AppFacts } from "deskwait/port"
import * as Clients from "../x11/Clients.js"
import type { Server } from "../x11/Server.js"
import * as Window from "../x11/Window.js"

/** The programs that show dialogs on behalf of other apps, by their windows' class. */
const portalHost = /portal|nautilus/i

const describeAll = async (x: Server, clients: Clients.Clients, wanted: ReadonlyArray<Clients.Client>) =>
  (await Promise.all(wanted.map((client) => Window.describe(x, clients, client)))).filter(
    (window) => window !== undefined,
  )

export const describe = (x: Server, clients: Clients.Clients, isWanted: (pid: number) => boolean) =>
  describeAll(
    x,
    clients,
    clients.all.filter(({ pid }) => pid !== undefined && isWanted(pid)),
  )

/** These apps' X windows with those of the portals, front first, and the apps that don't draw through X. */
export const list = async (server: Server, apps: ReadonlyArray<AppFacts>) => {
  const clients = await Clients.list(server)
  const wanted = clients.all.filter(
    ({ ids, pid }) => apps.some((app) => app.pid === pid) || ids.some((id) => portalHost.test(id)),
  )
  const windows = await describeAll(server, clients, wanted)
  const without = apps.filter(({ pid }) => !windows.some(({ facts }) => facts.pid === pid))
  const draws = await Promise.all(without.map(({ pid }) => Clients.drawsHere(server, clients, pid)))
  // GNOME Shell is the window manager, so it has X resources, but its own interface is not an X window.
  const elsewhere = without.filter(({ ids }, index) => !draws[index] || ids.includes("gnome-shell"))
  // A sandboxed app may be on the bus under another pid than the one that its windows have.
  const strangers = elsewhere.length > 0 ? await describe(server, clients, () => true) : []
  return { server, windows: windows.map(({ facts }) => facts), strangers, elsewhere }
}
