/**
 * The names that programs hold on the session bus. An app's name there is its desktop id, and the bus gives it even
 * while the app hangs.
 */
import { appBehind } from "../apps/Proxies.js"
import type { Connection } from "../dbus/Connection.js"
import * as Types from "../dbus/Types.js"

/** Names that a program takes for a service that it offers, and that say nothing of what it is. */
const service = /^org\.(freedesktop|a11y|mpris|gtk)\.|\.StatusNotifier/

export class BusNames {
  private last: { readonly listed: string; readonly owners: ReadonlyMap<string, number | undefined> } | undefined

  /** The pid behind each name. The pids are asked for again only when the list of names has changed. */
  async owners(connection: Connection) {
    const all = await connection.askBus("ListNames", Types.array(Types.string))
    const listed = all.toSorted().join()
    if (this.last?.listed === listed) return this.last.owners
    const named = all.filter((name) => !name.startsWith(":"))
    const pids = await Promise.all(named.map((name) => connection.pidOf(name)))
    const apps = new Map([...new Set(pids)].map((pid) => [pid, pid && appBehind(pid)]))
    this.last = { listed, owners: new Map(named.map((name, index) => [name, apps.get(pids[index])])) }
    return this.last.owners
  }
}

/**
 * The names that may be a process's desktop id, with the shortest first, as it is the likeliest. A KDE app that can run
 * twice adds its pid to its name, which is taken off here.
 */
export const appIdsOf = (owners: ReadonlyMap<string, number | undefined>, pid: number) =>
  [...owners]
    .flatMap(([name, owner]) => (owner === pid && !service.test(name) ? name.replace(/-\d+$/, "") : []))
    .sort((a, b) => a.length - b.length)
