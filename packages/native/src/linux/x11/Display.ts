import { readFileSync } from "node:fs"
import type { NetConnectOpts } from "node:net"
import { hostname } from "node:os"
import * as Log from "../io/Log.js"

export const cookieScheme = "MIT-MAGIC-COOKIE-1"
const Family = { local: 256, any: 65_535 }

export interface Display {
  readonly number: string
  readonly screen: number
  readonly sockets: ReadonlyArray<NetConnectOpts>
}

/** Reads the value of DISPLAY, in the forms that libxcb takes: `[protocol/][host]:number[.screen]`, or a path. */
export const parse = (name: string): Display => {
  // A socket's own path may stand for the display, which is then the number that ends it.
  const [, path, ownNumber, ownScreen = "0"] = /^(?:unix:)?(\/.*?(\d*))(?:\.(\d+))?$/.exec(name) ?? []
  if (path !== undefined) return { number: ownNumber || "0", screen: Number(ownScreen), sockets: [{ path }] }

  const [, protocol, host, number, screen = "0"] = /^(?:(\w+)\/)?(.*):(\d{1,5})(?:\.(\d+))?$/.exec(name) ?? []
  if (host === undefined || number === undefined) throw new Error('it is not of the form ":0"')
  const isLocal = protocol === undefined ? host === "" || host === "unix" : protocol === "unix" || protocol === "local"
  const remote = { host: host.replace(/^\[(.*)\]$/, "$1") || "localhost", port: 6000 + Number(number) }
  return { number, screen: Number(screen), sockets: [isLocal ? { path: `/tmp/.X11-unix/X${number}` } : remote] }
}

/** The cookie for a display in an Xauthority file. An entry for this host wins, since the file may be shared. */
export const cookieIn = (file: Buffer, number: string) => {
  let at = 0
  let fallback: Buffer | undefined
  const counted = () => {
    const start = at + 2
    at = start + (start <= file.length ? file.readUInt16BE(at) : 0)
    return file.subarray(start, at)
  }
  while (at + 2 <= file.length) {
    const family = file.readUInt16BE(at)
    at += 2
    const [host, display, scheme, cookie] = [`${counted()}`, `${counted()}`, `${counted()}`, counted()] as const
    if (at > file.length || scheme !== cookieScheme || (display !== number && display !== "")) continue
    if (family === Family.any || (family === Family.local && host === hostname())) return cookie
    fallback ??= cookie
  }
  return fallback
}

export const cookie = (file: string | undefined, { number }: Display) => {
  try {
    return file === undefined ? undefined : cookieIn(readFileSync(file), number)
  } catch (error) {
    // Many X servers let their own user in without a cookie.
    return Log.swallowed("reading the X cookie", error)
  }
}
