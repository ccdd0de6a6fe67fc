import { join } from "node:path"
import type { PrivateDesktop } from "./PrivateDesktop.js"

/** Calls a method with dbus-send, and gives the reply as text. `message` is in the syntax of dbus-send. */
export const call = async (desktop: PrivateDesktop, bus: string, name: string, ...message: ReadonlyArray<string>) =>
  (await desktop.run(["dbus-send", `--bus=${bus}`, "--print-reply=literal", `--dest=${name}`, ...message])).trim()

export const askBus = (desktop: PrivateDesktop, bus: string, method: string, ...values: ReadonlyArray<string>) =>
  call(desktop, bus, "org.freedesktop.DBus", "/org/freedesktop/DBus", `org.freedesktop.DBus.${method}`, ...values)

/** `daemon` is the command that runs dbus-daemon, with its configuration. */
export const startBus = (desktop: PrivateDesktop, job: string, address: string, daemon: ReadonlyArray<string>) =>
  desktop.startServer(job, [...daemon, "--nofork", "--nopidfile", `--address=${address}`, "--print-address"], /^unix:/m)

/** Starts the session bus and the accessibility bus, and gives their addresses. */
export const start = async (desktop: PrivateDesktop, daemon: ReadonlyArray<string> = ["dbus-daemon"]) => {
  const path = join(desktop.folder, "run/bus").split("/").map(encodeURIComponent).join("/")
  const session = `unix:path=${path}`
  await startBus(desktop, "sessionBus", session, [...daemon, "--session"])
  desktop.env.DBUS_SESSION_BUS_ADDRESS = session
  // The launcher and the registry start by activation, as on a real desktop, wherever the distribution keeps them.
  const accessibility = await call(desktop, session, "org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus.GetAddress")
  await askBus(desktop, accessibility, "StartServiceByName", "string:org.a11y.atspi.Registry", "uint32:0")
  return { session, accessibility }
}

/**
 * Turns on the bus's IsEnabled property. Some toolkits, such as AccessKit, go by that and ignore the environment
 * variables.
 */
export const turnAccessibilityOn = (desktop: PrivateDesktop, session: string) => {
  const set = ["org.freedesktop.DBus.Properties.Set", "string:org.a11y.Status", "string:IsEnabled"]
  return call(desktop, session, "org.a11y.Bus", "/org/a11y/bus", ...set, "variant:boolean:true")
}
