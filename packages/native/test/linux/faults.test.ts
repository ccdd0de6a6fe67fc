import { readdirSync, readlinkSync } from "node:fs"
import { setTimeout as sleep } from "node:timers/promises"
import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import { signal } from "../../../../scripts/lib/processes.mjs"
import { diagnose } from "../../src/linux/index.js"
import { aButton, appears, button, gone, patiently, Room } from "./Room.js"

const room = new Room({ each: true })

type Server = keyof Room["desktop"]["pids"]
const send = (server: Server, name: string) => signal(room.desktop.pids[server], name)

/** Starts every wait that a fault might wrongly end, and gives a check that none has ended. */
const temptFate = async (app: { readonly name: string }) => {
  const cancel = new AbortController()
  const requests = [gone(aButton("Ready")), { until: "window_gone" }, { until: "app_quit" }, { until: "text_changes" }]
  const waits = requests.map((request) =>
    room.asker.ask("desktop_wait", { app: app.name, timeout_ms: 45_000, ...request }, cancel).catch((error) => error),
  )
  room.afterTest(() => cancel.abort())
  await room.timesOut({ app: app.name, ...gone(aButton("Ready")) })
  return async () => expect(await Promise.race([...waits, sleep(500, "all waiting")])).toBe("all waiting")
}

describe("mid-wait", () => {
  it("the window manager is killed, and another starts", async () => {
    const app = await room.launch("gtk3", "Orphan")
    const noneHasEnded = await temptFate(app)
    send("windowManager", "SIGKILL")
    await noneHasEnded()
    await app.open({ id: "second", title: "Unmanaged", widgets: [] })
    await room.matches({ pid: app.pid, until: "window_appears", title: "Unmanaged" }, room.newcomer())
    await app.close("second")
    await room.matches({ pid: app.pid, until: "window_gone", title: "Unmanaged" })
  })

  it("a window manager takes over the windows that were there", async () => {
    send("windowManager", "SIGKILL")
    const noneHasEnded = await temptFate(await room.launch("gtk3", "Adopted"))
    room.desktop.spawn("openbox", ["--sm-disable"])
    await expect.poll(() => room.desktop.run("wmctrl", ["-l"]).catch(() => ""), patiently).toContain("Adopted")
    await noneHasEnded()
  })

  it.each(["SIGKILL", "SIGSTOP"])("the registry gets %s, and apps that it forgets are still read", async (name) => {
    const app = await room.launch("qt", "Forgotten")
    const noneHasEnded = await temptFate(app)
    send("registry", name)
    await noneHasEnded()
    await room.matches({ app: app.name, ...appears(aButton("Ready")) }, room.newcomer())
    await room.matches({ app: app.name, ...gone(aButton("Absent")) })
  })

  it("the accessibility bus is killed: its apps can't be read, and one started later can", async () => {
    const app = await room.launch("gtk3", "Stranded")
    const noneHasEnded = await temptFate(app)
    send("accessibilityBus", "SIGKILL")
    await room.timesOut({ app: app.name, ...gone(aButton("Ready")) }, ["no_accessibility"])
    await noneHasEnded()
    await room.launch("gtk3", "Later")
  })

  it("the session bus is killed", async () => {
    const app = await room.launch("qt", "Stranded")
    const noneHasEnded = await temptFate(app)
    send("sessionBus", "SIGKILL")
    await noneHasEnded()
    await room.matches({ pid: app.pid, until: "window_appears" })
  })

  it.each(["accessibilityBus", "xServer"] as const)("%s is stopped, and resumes", async (server) => {
    const app = await room.launch("gtk4", "Paused")
    const noneHasEnded = await temptFate(app)
    send(server, "SIGSTOP")
    const result = await room.wait({ app: app.name, ...gone(aButton("Ready")), timeout_ms: 100 })
    expect(result).toMatchObject({ status: "timed_out", gaps: expect.arrayContaining([expect.anything()]) })
    send(server, "SIGCONT")
    await room.matches({ app: app.name, ...appears(aButton("Ready")) })
    await noneHasEnded()
  })

  it("the X server is killed under an app that lives on", async () => {
    const app = await room.launch("gtk3", "Blind")
    const noneHasEnded = await temptFate(app)
    // It would end with its server, and then be gone indeed.
    await app.freeze()
    send("xServer", "SIGKILL")
    await room.timesOut({ pid: app.pid, until: "window_gone" }, ["partial_inventory"])
    await noneHasEnded()
    await app.quit()
    await room.matches({ pid: app.pid, until: "app_quit" })
  })

  it("the app is killed while it is being read", async () => {
    const rows = Array.from({ length: 1_000 }, (_, row) => button(`Row ${row}`))
    const app = await room.launch("gtk3", "Doomed", rows)
    const reading = room.ask("desktop_read", { pid: app.pid }).catch(({ reason }) => ({ gaps: [reason] }))
    const waiting = room.matches({ pid: app.pid, ...gone(aButton("Row 999")) })
    await sleep(20)
    await app.quit()
    const { gaps, text } = await reading
    expect(gaps.length > 0 || text.includes("Row 999")).toBe(true)
    expect(["app_not_running", "window_closed"]).toContain((await waiting).match.reason)
  })
})

it("an app that was stopped before it was ever seen is unresponsive, and hides no other", async () => {
  const [stopped, healthy] = [await room.launch("gtk3", "Stopped"), await room.launch("gtk3", "Healthy")]
  await stopped.freeze()
  const asker = room.newcomer()
  await room.timesOut({ app: stopped.name, ...gone(aButton("Ready")) }, ["unresponsive"], asker)
  await room.matches({ app: healthy.name, ...gone(aButton("Absent")) }, asker)
  await room.matches({ app: stopped.name, until: "window_appears" }, asker)
})

it("a wait leaves no socket behind, and neither does a dead app or a closed layer", async () => {
  const app = await room.launch("qt", "Tidy")
  const other = await room.launch("gtk3", "Brief")
  const isSocket = (fd: string) => {
    try {
      return readlinkSync(`/proc/self/fd/${fd}`).startsWith("socket:")
    } catch {
      return false
    }
  }
  const sockets = () => readdirSync("/proc/self/fd").filter(isSocket).length
  await room.asker.dispose()
  await sleep(100)
  const before = sockets()

  const asker = room.newcomer()
  for (const { pid } of [app, other]) await room.timesOut({ pid, ...gone(aButton("Ready")) }, [], asker)
  // The X server, the bus, and the GTK 3 app's own.
  await expect.poll(sockets, patiently).toBe(before + 3)
  await other.quit()
  // The scripted app's three pipes close too.
  await expect.poll(sockets, patiently).toBe(before + 2 - 3)
  await asker.dispose()
  await expect.poll(sockets, patiently).toBe(before - 3)
})

it("with no desktop, a call names the variables to pass", async () => {
  const nowhere = room.newcomer(Object.fromEntries(Object.keys(room.desktop.env).map((name) => [name, undefined])))
  await expect(room.wait({ app: "anything", until: "window_gone" }, nowhere)).rejects.toMatchObject({
    reason: "desktop_unavailable",
    message: expect.stringMatching(/DISPLAY is not set.*DBUS_SESSION_BUS_ADDRESS/),
  })
})

it("the display alone, or the session bus alone, leads to the apps", async () => {
  const app = await room.launch("gtk3", "Reachable")
  for (const env of [{ DISPLAY: undefined }, { DBUS_SESSION_BUS_ADDRESS: undefined, XDG_RUNTIME_DIR: undefined }]) {
    await room.matches({ app: app.name, ...appears(aButton("Ready")) }, room.newcomer(env))
  }
})

it("diagnose checks the display and the bus, and gives the variables that lead to them", async () => {
  const { DISPLAY, DBUS_SESSION_BUS_ADDRESS, XDG_RUNTIME_DIR } = room.desktop.env
  const healthy = await Effect.runPromise(diagnose({ env: room.desktop.env }))
  expect(healthy.checks.map(({ ok }) => ok)).toEqual([true, true])
  expect(healthy.env).toEqual({ DISPLAY, DBUS_SESSION_BUS_ADDRESS, XDG_RUNTIME_DIR })
  expect((await Effect.runPromise(diagnose({ env: {} }))).checks).toMatchObject([
    { ok: false, detail: expect.stringContaining("DISPLAY") },
    { ok: false, detail: expect.stringContaining("DBUS_SESSION_BUS_ADDRESS") },
  ])
})
