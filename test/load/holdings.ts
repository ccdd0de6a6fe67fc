import { readdirSync } from "node:fs"
import type { PrivateDesktop } from "../support/linux-apps.js"

const call = (desktop: PrivateDesktop, bus: string, name: string, ...message: Array<string>): Promise<string> =>
  desktop.run("dbus-send", [`--bus=${bus}`, "--print-reply", `--dest=${name}`, ...message])

const matchRulesOn = async (desktop: PrivateDesktop, bus: string, pid: number) => {
  const askBus = (method: string, ...values: Array<string>) =>
    call(desktop, bus, "org.freedesktop.DBus", "/org/freedesktop/DBus", `org.freedesktop.DBus.${method}`, ...values)
  let count = 0
  for (const entry of (await askBus("Debug.Stats.GetAllMatchRules")).split("dict entry").slice(1)) {
    const [name, ...rules] = Array.from(entry.matchAll(/string "(.*)"/g), ([, text]) => text)
    if (rules.length === 0) continue
    // A connection that has closed since holds no rules.
    const owner = await askBus("GetConnectionUnixProcessID", `string:${name}`).catch(() => "")
    if (owner.endsWith(`uint32 ${pid}\n`)) count += rules.length
  }
  return count
}

/** What a process holds, as the kernel, the buses and the registry count it. No one else may be listening to events. */
export const holdingsOf = async (desktop: PrivateDesktop, pid: number) => {
  const { accessibilityBusAddress: bus, env } = desktop
  const registry = "org.a11y.atspi.Registry"
  const events = await call(desktop, bus, registry, "/org/a11y/atspi/registry", `${registry}.GetRegisteredEvents`)
  return {
    descriptors: readdirSync(`/proc/${pid}/fd`).length,
    matchRules:
      (await matchRulesOn(desktop, bus, pid)) + (await matchRulesOn(desktop, `${env.DBUS_SESSION_BUS_ADDRESS}`, pid)),
    registrations: events.split("struct {").length - 1,
  }
}
