import { once } from "node:events"
import { symlinkSync } from "node:fs"
import { connect, createServer } from "node:net"
import { join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { decode } from "fast-png"
import { describe, expect, it, vi } from "vitest"
import { call } from "../../../../scripts/lib/desktops/buses.mjs"
import { launchApp } from "../../../../test/support/linux-apps.js"
import { Bus } from "../../src/linux/atspi/Bus.js"
import { Connection } from "../../src/linux/dbus/Connection.js"
import { Deadline } from "../../src/linux/io/Deadline.js"
import { aButton, appears, button, end, fixture, gone, type Json, patience, patiently, python, Room } from "./Room.js"

describe("with a window manager", () => {
  const room = new Room()
  const windowOf = async (pid: number) => (await room.ask("desktop_windows", { pid })).windows[0]

  it("a window that is minimized, moved to another workspace and then closed is gone only at the end", async () => {
    const app = await room.launch("gtk3", "Traveller")
    const { target, window_id } = await windowOf(app.pid)
    const waiting = room.matches({ ...target, until: "window_gone" })
    await room.desktop.run("xdotool", ["windowminimize", `${window_id}`])
    await expect.poll(() => windowOf(app.pid), patiently).toMatchObject({ is_minimized: true, is_on_screen: false })
    await room.matches({ ...target, ...appears(aButton("Ready")) })
    await room.desktop.run("wmctrl", ["-i", "-a", `${window_id}`])
    await room.desktop.run("wmctrl", ["-i", "-r", `${window_id}`, "-t", "1"])
    await expect.poll(() => windowOf(app.pid), patiently).toMatchObject({ is_minimized: false, is_on_screen: false })
    expect(await Promise.race([waiting, sleep(100, "waiting")])).toBe("waiting")
    await app.close("main")
    expect((await waiting).match.reason).toBe("window_closed")
  })

  it.each(["gtk3", "gtk4", "qt"] as const)("a minimized %s window is read as it is now", async (toolkit) => {
    const app = await room.launch(toolkit, "Shy", [button("Kept"), button("Old")])
    const { pid } = app
    await room.desktop.run("xdotool", ["windowminimize", `${(await windowOf(pid)).window_id}`])
    await expect.poll(() => windowOf(pid), patiently).toMatchObject({ is_minimized: true })
    await app.add("main", button("New"))
    await app.remove("Old")
    const asker = room.newcomer()
    await room.matches({ pid, ...appears(aButton("New")) }, asker)
    await room.matches({ pid, ...gone(aButton("Old")) }, asker)
    await room.timesOut({ pid, ...gone(aButton("Kept")), timeout_ms: 500 }, [], asker)
  })

  it("xterm has a window, a picture and an exit, but no tree", async () => {
    const { hints } = await room.listen({ kind: "desktop" })
    const xterm = room.desktop.spawn("xterm", [
      "-T",
      "Zoë's shell",
      "-bg",
      "#102030",
      "-geometry",
      "40x10-0-0",
      "-e",
      "sleep",
      "300",
    ])
    const app = room.own(xterm)
    await room.matches({ app: "XTerm", until: "window_appears", title: "Zoë's shell" })
    const { note } = await room.timesOut({ ...app, until: "text_gone", text: "$" }, ["no_accessibility"])
    expect(note).toContain("only its windows")

    // Partly off the screen, which X refuses to capture whole.
    await room.desktop.run("xdotool", ["windowmove", `${(await windowOf(app.pid)).window_id}`, "1200", "100"])
    const picture = async () => {
      const { data, width } = decode((await room.asker.askWithImage("desktop_inspect", app)).image ?? new Uint8Array())
      return { isCut: width <= 80, corner: [...data.slice(-3)] }
    }
    await expect.poll(picture, patiently).toEqual({ isCut: true, corner: [0x10, 0x20, 0x30] })
    expect(hints.length).toBeGreaterThan(2)

    const exit = await room.listen({ kind: "process", ...app })
    await end(xterm)
    await expect.poll(() => exit.hints.length, patiently).toBe(1)
    await room.matches({ app: "xterm", until: "app_quit" })
  })

  it("a window that maps before its app joins the bus is waited for", async () => {
    const late = room.desktop.spawn(python, [fixture("late.py")], { stdio: "pipe" })
    const app = room.own(late)
    await room.matches({ ...app, until: "window_appears" })
    const waiting = room.matches({ ...app, ...appears(aButton("Late")) })
    await room.timesOut({ ...app, ...gone(aButton("Late")) }, ["no_accessibility"])
    late.stdin?.write("join\n")
    await waiting
  })

  it.each(["gtk3", "gtk4", "qt"] as const)(
    "twin windows in %s each have their own tree, or are called ambiguous",
    async (toolkit) => {
      const app = await room.launch(toolkit, "Twin", [button("First")])
      const { pid } = app
      const first = await windowOf(pid)
      await app.open({ id: "second", title: "Twin", widgets: [button("Second")] })
      await room.matches({ pid, ...appears(aButton("Second")) })
      await room.matches({ ...first.target, until: "text_equals", text: "First" }, room.newcomer())

      await room.launch("gtk3", "Bystander")
      const { gaps, text } = await room.newcomer().ask("desktop_read", first.target)
      expect(gaps.length === 0 ? text : gaps[0].reason).toMatch(/^(First|ambiguous)$/)
    },
  )

  it.each(["gtk3", "gtk4"] as const)(
    "on a scaled screen, %s elements are placed in the window's pixels",
    async (toolkit) => {
      const { pid } = await room.launch(toolkit, "Scaled", undefined, { env: { GDK_SCALE: "2" } })
      const share = async () => {
        const { match } = await room.matches({ pid, ...appears(aButton("Ready")) })
        return match.matches[0].bounds.width / (await windowOf(pid)).bounds.width
      }
      await expect.poll(share, patiently).toBeGreaterThan(0.85)
    },
  )

  it.each(["1.5", "1.15"])("at a scale of %s, a Qt button is placed in the middle of its window", async (scale) => {
    const { pid } = await room.launch("qt6", "Scaled", undefined, { env: { QT_SCALE_FACTOR: scale } })
    const offCentre = async () => {
      const [{ bounds: inner }] = (await room.matches({ pid, ...appears(aButton("Ready")) })).match.matches
      const { bounds: outer } = await windowOf(pid)
      return Math.abs(inner.x + inner.width / 2 - (outer.x + outer.width / 2))
    }
    await expect.poll(offCentre, patiently).toBeLessThan(3)
  })

  it.each(["unix/:N", "unix:N.0", "/tmp/.X11-unix/XN"])("DISPLAY may be written as %s", async (form) => {
    const { pid } = await room.launch("gtk3", "Local")
    const asker = room.newcomer({ DISPLAY: form.replace("N", String(room.desktop.env.DISPLAY).slice(1)) })
    expect(await asker.ask("desktop_windows", { pid })).toMatchObject({ windows: [await windowOf(pid)], gaps: [] })
  })

  it("a client of the bus that never answers is not waited for, unless it may be an app", async () => {
    const { accessibilityBusAddress: address } = room.desktop
    const life = new AbortController()
    room.afterTest(() => life.abort())
    const mute = await Connection.toBus(address, life.signal)
    Object.assign(mute, { dispatch: () => {} })
    const isWaitedFor = async (isUnseen: boolean) => {
      const deadline = new Deadline(patience, life.signal)
      const race = vi.spyOn(deadline, "race")
      const peers = await (await Bus.connect(address, life.signal)).list(deadline, async () => isUnseen)
      const { introduction } = peers.find(({ name }) => name === mute.name)
      return race.mock.calls.some(([work]) => work === introduction)
    }
    expect(await isWaitedFor(true)).toBe(false)
    // On a busy machine, its time to answer can be over before the registry has answered.
    await expect.poll(() => isWaitedFor(false), patiently).toBe(true)
  })

  it("a wait registers for events, but not where at-spi2's launcher would turn that into a setting", async () => {
    const { accessibilityBusAddress: address, home } = room.desktop
    const registry = "org.a11y.atspi.Registry"
    const registered = () =>
      call(room.desktop, address, registry, "/org/a11y/atspi/registry", `${registry}.GetRegisteredEvents`)
    const { pid } = await room.launch("gtk3", "Quiet")
    const { stop } = await room.listen({ kind: "elements", pid })
    await expect.poll(registered, patiently).toContain("ChildrenChanged")
    await stop()
    await expect.poll(registered, patiently).not.toContain("ChildrenChanged")

    // From 2.61 the launcher joins the bus. No distribution here has that version, so a namesake stands in for it.
    const launcher = join(home, "at-spi-bus-launcher")
    symlinkSync(python, launcher)
    const joins =
      "import sys, time; from gi.repository import Gio; bus = Gio.DBusConnection.new_for_address_sync(sys.argv[1], Gio.DBusConnectionFlags(9), None, None); print(flush=True); time.sleep(300)"
    const standIn = room.desktop.spawn(launcher, ["-c", joins, address], { stdio: "pipe" })
    room.own(standIn)
    await once(standIn.stdout, "data")
    await room.listen({ kind: "elements", pid })
    expect(await registered()).not.toContain("ChildrenChanged")
  })

  it("a portal's file dialog is the dialog of the app that it is for", async () => {
    const app = await room.launch("gtk3", "Asker")
    const { window_id } = await windowOf(app.pid)
    const host = room.own(
      room.desktop.spawn("zenity", ["--question", "--class=xdg-desktop-portal-gtk", `--attach=${window_id}`]),
    )
    await room.matches({ ...host, until: "window_appears" })
    const [dialog] = (await room.matches({ pid: app.pid, until: "dialog_appears" })).match.dialogs
    await room.ask("desktop_click", { ...dialog.target, element: aButton("Yes") })
    await room.matches({ pid: app.pid, until: "dialog_gone" })
  })

  it("an app that reaches the bus through a proxy gets its own tree, and lends it to no other", async () => {
    const path = join(room.desktop.home, "proxy")
    const [, bus = ""] = /path=([^,]+)/.exec(room.desktop.accessibilityBusAddress) ?? []
    const proxy = createServer((inner) => {
      const outer = connect(bus).on("error", () => inner.destroy())
      inner
        .on("error", () => outer.destroy())
        .pipe(outer)
        .pipe(inner)
    })
    await once(proxy.listen(path), "listening")
    room.afterTest(() => proxy.close())
    const app = await room.launch("gtk3", "Boxed", undefined, { env: { AT_SPI_BUS_ADDRESS: `unix:path=${path}` } })
    await room.matches({ pid: app.pid, ...gone(aButton("Absent")) })
    expect((await room.ask("desktop_windows")).windows.map((each: Json) => each.pid)).toEqual([app.pid])

    const namesake = room.own(room.desktop.spawn("xterm", ["-T", "Boxed", "-e", "sleep", "300"]))
    await room.matches({ ...namesake, until: "window_appears" })
    await room.timesOut({ ...namesake, ...appears(aButton("Ready")) }, ["no_accessibility"])
  })

  it("Mousepad's menu items are shown only while their menu is open, context menu included", async () => {
    const app = room.own(room.desktop.spawn("mousepad", ["--disable-server"]))
    const item = (title: string) => ({ role: "menu_item", title })
    await room.matches({ ...app, ...appears({ role: "text_area", any: true, focused: true }) })
    for (const [keys, title] of [
      ["alt+f", "Save As..."],
      ["shift+F10", "Select All"],
    ] as const) {
      await room.matches({ ...app, ...gone(item(title)) })
      await room.desktop.run("xdotool", ["key", keys])
      expect((await room.matches({ ...app, ...appears(item(title)) })).match.match_count).toBe(1)
      expect((await room.ask("desktop_windows", app)).windows).toHaveLength(1)
      await room.desktop.run("xdotool", ["key", "Escape"])
      await room.matches({ ...app, ...gone(item(title)) })
    }
  })

  it("a click on a button that quits its app succeeds", async () => {
    const zenity = room.desktop.spawn("zenity", ["--question", "--text=Proceed?"])
    const app = room.own(zenity)
    const exit = once(zenity, "exit")
    await room.matches({ ...app, until: "dialog_appears" })
    await room.ask("desktop_click", { ...app, element: aButton("Yes") })
    expect(await exit).toEqual([0, null])
  })
})

describe("with no window manager", () => {
  const room = new Room({ windowManager: false })

  it.each(["gtk3", "qt"] as const)("%s windows and dialogs come and go", async (toolkit) => {
    const app = await room.launch(toolkit, "Bare")
    const { pid } = app
    const dialog = room.matches({ pid, until: "dialog_appears" })
    await app.openDialog("main", { id: "ask", title: "Question", widgets: [button("Yes")] })
    await dialog
    await room.matches({ pid, title: "Question", until: "text_equals", text: "Yes" })
    await app.close("ask")
    await room.matches({ pid, until: "dialog_gone" })
    await room.timesOut({ pid, until: "window_gone" })
    await app.close("main")
    await room.matches({ pid, until: "window_gone" })
  })
})

describe("under Wayland, with XWayland beside it", () => {
  const room = new Room({ display: "xwayland" })

  it("native and X windows are each listed once, under ids that any process derives", async () => {
    const native = await room.launch("gtk3", "Native")
    const legacy = await room.launch("gtk3", "Legacy", undefined, { env: { GDK_BACKEND: "x11" } })
    const listed = async (asker = room.asker) =>
      (await asker.ask("desktop_windows")).windows
        .map(({ bounds, pid, window_id }: Json) => ({ pid, window_id, isPlaced: bounds !== null }))
        .sort((a: Json, b: Json) => a.pid - b.pid)
    const windows = await listed()
    expect(windows).toHaveLength(2)
    expect(windows).toContainEqual(expect.objectContaining({ pid: native.pid, isPlaced: false }))
    expect(windows).toContainEqual(expect.objectContaining({ pid: legacy.pid, isPlaced: true }))
    expect(await listed(room.newcomer())).toEqual(windows)

    for (const app of [native, legacy]) {
      await room.timesOut(
        { app: app.name, until: "window_gone" },
        [],
        room.newcomer({ WAYLAND_DISPLAY: undefined, XDG_SESSION_TYPE: undefined }),
      )
      await app.close("main")
      await room.matches({ app: app.name, until: "window_gone" })
    }
  })

  it("a native GTK 4 app's dialog comes and goes", async () => {
    const app = await room.launch("gtk4", "Native")
    await app.openDialog("main", { id: "ask", title: "Question", widgets: [button("Yes")] })
    expect((await room.matches({ pid: app.pid, until: "dialog_appears" })).match.dialogs).toMatchObject([
      { title: "Question" },
    ])
    await app.close("ask")
    await room.matches({ pid: app.pid, until: "dialog_gone" })
  })

  it("the windows of a native app with no tree are unknown, not gone", async () => {
    const app = await launchApp(
      room.desktop,
      "gtk3",
      { id: "main", title: "Mute", widgets: [] },
      { env: { NO_AT_BRIDGE: "1" } },
    )
    room.afterTest(() => app.quit())
    await room.timesOut({ pid: app.pid, until: "window_gone" }, ["no_accessibility"])
    const terminal = room.own(room.desktop.spawn("weston-flower"))
    await room.matches({ ...terminal, until: "app_running" })
    await room.timesOut({ app: "weston-flower", until: "window_gone" }, ["no_accessibility"])
  })
})
