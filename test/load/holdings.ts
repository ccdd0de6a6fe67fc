import { once } from "node:events"
import { readdirSync } from "node:fs"
import type { PrivateDesktop } from "../support/linux-apps.js"

const matchRulesOn = async (desktop: PrivateDesktop, bus: string, pid: number) => {
  const askBus = (method: string, ...values: Array<string>): Promise<string> => {
    const message = ["--dest=org.freedesktop.DBus", "/org/freedesktop/DBus", `org.freedesktop.DBus.${method}`]
    return desktop.run("dbus-send", [`--bus=${bus}`, "--print-reply", ...message, ...values])
  }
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

/** The registry lists a registration for one app to that app alone, so they are tallied from its announcements. */
const watchRegistrations = async (desktop: PrivateDesktop) => {
  const args = ["--address", desktop.accessibilityBusAddress, "type='signal',interface='org.a11y.atspi.Registry'"]
  const monitor = desktop.spawn("dbus-monitor", args, { stdio: ["ignore", "pipe", "ignore"] })
  const byListener = new Map<string, Array<string>>()
  let unread = ""
  monitor.stdout.setEncoding("utf8").on("data", (chunk: string) => {
    unread += chunk
    let end = 0
    for (const found of unread.matchAll(/member=EventListener(\w+)\n\s+string "(.*)"\n\s+string "(.*)"\n/g)) {
      const [whole, change, listener = "", event = ""] = found
      const events = byListener.get(listener) ?? []
      // Deregistering takes every event that begins so; a listener that leaves the bus deregisters "".
      const left = change === "Registered" ? [...events, event] : events.filter((each) => !each.startsWith(event))
      if (left.length > 0) byListener.set(listener, left)
      else byListener.delete(listener)
      end = found.index + whole.length
    }
    unread = unread.slice(end)
  })
  await once(monitor.stdout, "data")
  return { count: () => [...byListener.values()].flat().length, stop: () => monitor.kill() }
}

/** Counts what a process holds, by the kernel, the buses and the registry. Start it before anything listens to events. */
export const watchHoldings = async (desktop: PrivateDesktop) => {
  const registrations = await watchRegistrations(desktop)
  const buses = [desktop.accessibilityBusAddress, `${desktop.env.DBUS_SESSION_BUS_ADDRESS}`]
  return {
    async of(pid: number) {
      let matchRules = 0
      for (const bus of buses) matchRules += await matchRulesOn(desktop, bus, pid)
      return { descriptors: readdirSync(`/proc/${pid}/fd`).length, matchRules, registrations: registrations.count() }
    },
    stop: registrations.stop,
  }
}

export type Holdings = Awaited<ReturnType<typeof watchHoldings>>
