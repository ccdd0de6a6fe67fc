import { existsSync } from "node:fs"
import { userInfo } from "node:os"
import { resolve } from "node:path"
import { attempt } from "../apps/Processes.js"
import * as Address from "../dbus/Address.js"

export type Env = Readonly<Record<string, string | undefined>>

/** The variables that lead to a desktop. */
export const variables = [
  "DISPLAY",
  "XAUTHORITY",
  "WAYLAND_DISPLAY",
  "XDG_RUNTIME_DIR",
  "DBUS_SESSION_BUS_ADDRESS",
  "AT_SPI_BUS_ADDRESS",
] as const

/**
 * Whether the places that belong to the account, /run/user and logind, may be looked at without being named. A
 * process that was given another HOME, such as a test, was meant to be kept apart from the user's desktop.
 */
export const isAccountsOwn = ({ HOME }: Env) =>
  HOME !== undefined && HOME.replace(/(.)\/$/, "$1") === attempt(() => userInfo().homedir)

export const waylandSocket = ({ WAYLAND_DISPLAY, XDG_RUNTIME_DIR = "/" }: Env) => {
  const path = WAYLAND_DISPLAY && resolve(XDG_RUNTIME_DIR, WAYLAND_DISPLAY)
  return path && existsSync(path) ? path : undefined
}

export const sessionBusAddress = ({ DBUS_SESSION_BUS_ADDRESS, XDG_RUNTIME_DIR }: Env) =>
  DBUS_SESSION_BUS_ADDRESS || (XDG_RUNTIME_DIR && Address.ofPath(`${XDG_RUNTIME_DIR}/bus`))

/** Undefined where there is no system bus, as in most containers. */
export const systemBusAddress = (env: Env) => {
  const usual = "/run/dbus/system_bus_socket"
  const address = env.DBUS_SYSTEM_BUS_ADDRESS || (existsSync(usual) && isAccountsOwn(env) ? Address.ofPath(usual) : "")
  return address !== "" && Address.paths(address).every(existsSync) ? address : undefined
}
