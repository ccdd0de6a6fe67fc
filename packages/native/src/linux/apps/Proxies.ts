/** A Flatpak reaches each bus through xdg-dbus-proxy, so the bus gives the proxy's pid for it. */
import { readdirSync, readlinkSync, statSync } from "node:fs"
import * as Address from "../dbus/Address.js"
import * as Processes from "./Processes.js"

/** Identifies a file by its device and inode, since a sandbox sees it under another path. */
const identityOf = (pid: number, path: string) => {
  const stat = Processes.attempt(() => statSync(`/proc/${pid}/root${path}`))
  return stat && `${stat.dev} ${stat.ino}`
}

const socketsServedBy = (pid: number) => {
  const descriptors = Processes.attempt(() => readdirSync(`/proc/${pid}/fd`)) ?? []
  const held = new Set(descriptors.map((each) => Processes.attempt(() => readlinkSync(`/proc/${pid}/fd/${each}`))))
  const named = [...Processes.file(pid, "net/unix").matchAll(/ (\d+) (\/.*)$/gm)]
  return named.flatMap(([, inode, path = ""]) => (held.has(`socket:[${inode}]`) && identityOf(pid, path)) || [])
}

const socketsGivenTo = (pid: number) => {
  const value = Processes.variables(pid)
  const places = ["AT_SPI_BUS_ADDRESS", "DBUS_SESSION_BUS_ADDRESS"].flatMap((name) => Address.paths(value(name) ?? ""))
  return places.flatMap((path) => identityOf(pid, path) ?? [])
}

/**
 * If `pid` is a proxy, gives the pid of the app behind it, and otherwise `pid` itself. The launcher, the app and its
 * helpers are all given the proxy's socket, so the app is taken to be the oldest of them that has loaded a toolkit.
 */
export const appBehind = (pid: number) => {
  if (Processes.find(pid)?.command !== "xdg-dbus-proxy") return pid
  const served = socketsServedBy(pid)
  const app = Processes.own()
    .filter((each) => each.pid !== pid && socketsGivenTo(each.pid).some((socket) => served.includes(socket)))
    .sort((a, b) => Number(a.startedAt) - Number(b.startedAt) || a.pid - b.pid)
    .find((each) => /\/lib(gtk-|Qt\dGui|atk-|wayland-client|xcb\.)/.test(Processes.file(each.pid, "maps")))
  return app?.pid ?? pid
}
