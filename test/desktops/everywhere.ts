/** What holds on each of the three desktops. */
import { existsSync } from "node:fs"
import { join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { expect, it } from "vitest"
import { aButton, appears, button, end, gone, type Json, patiently } from "../../packages/native/test/linux/Room.js"
import { updateSession } from "../../scripts/lib/desktops/buses.mjs"
import { signal } from "../../scripts/lib/processes.mjs"
import { deskwait } from "../e2e/Product.js"
import { type Desk, offBus, textArea } from "./Desk.js"

const modalWindow = `
import gi
gi.require_version("Gtk", "4.0")
from gi.repository import GLib, Gtk
main = Gtk.Window(title="Main", child=Gtk.Button(label="Behind"), default_width=400, default_height=300)
main.present()
GLib.timeout_add(300, Gtk.Window(title="Sure?", modal=True, transient_for=main, child=Gtk.Button(label="Yes")).present)
GLib.MainLoop().run()`

const wholeScreen = `
import gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
window = Gtk.Window(title="Cover")
window.fullscreen()
window.show_all()
Gtk.main()`

export const everywhere = (desk: Desk) => {
  it("a covered Firefox is obscured, and is read afresh once it is uncovered", async () => {
    const app = await desk.launch("firefox", "Shy", [button("Old")], { env: { MOZ_ENABLE_WAYLAND: "1" } })
    const { pid } = app
    const cover = desk.desktop.spawn("python3", ["-c", wholeScreen], { debian13: true })
    const above = desk.own(cover)
    await expect.poll(() => desk.windowOf(above), patiently).toMatchObject({ is_key: true })
    await desk.timesOut({ pid, ...appears(aButton("New")) }, ["obscured"])
    await app.remove("Old")
    await app.add("main", button("New"))
    await desk.timesOut({ pid, ...appears(aButton("Old")) }, ["obscured"])
    await desk.timesOut({ pid, ...gone(aButton("New")) }, ["obscured"])
    await end(cover)
    await desk.matches({ pid, ...appears(aButton("New")) })
    await desk.matches({ pid, ...gone(aButton("Old")) })
  })

  it("an app answers to its desktop id, its program and its name in menus, running or stopped", async () => {
    const editor = await desk.open("gnome-text-editor")
    await desk.matches({ ...editor, ...appears(textArea) })
    const names = ["org.gnome.TextEditor", "gnome-text-editor", "Text Editor"]
    for (const state of ["SIGCONT", "SIGSTOP"]) {
      signal(editor.pid, state)
      for (const app of names) {
        const { last_observation } = await desk.timesOut({ app, until: "app_quit" }, [], desk.newcomer())
        expect(last_observation.apps).toMatchObject([{ ...editor, bundle_id: "org.gnome.TextEditor" }])
      }
    }
  })

  it("an app that hangs before it has said its name has not quit, and leaves other apps decisive", async () => {
    const healthy = await desk.launch("gtk3", "Healthy")
    const hung = await desk.launch("qt6", "Hung")
    const { name } = (await desk.ask("desktop_apps")).apps.find(({ pid }: Json) => pid === hung.pid)
    await hung.freeze()
    const asker = desk.newcomer()
    expect((await desk.wait({ app: name, until: "app_quit", timeout_ms: 300 }, asker)).status).toBe("timed_out")
    await desk.timesOut({ app: "no-such-app", until: "app_quit" }, ["unresponsive"], asker)
    await desk.matches({ app: healthy.name, ...gone(aButton("Absent")) }, asker)
    await hung.thaw()
    await desk.matches({ app: "no-such-app", until: "app_quit" }, asker)
  })

  it("an app that is off the bus is listed, and doctor says how to turn it on", async () => {
    const kwrite = desk.start("kwrite", [], offBus)
    const { match } = await desk.matches({ app: "org.kde.kwrite", until: "app_running" })
    expect(match.apps).toMatchObject([kwrite])
    await expect
      .poll(async () => (await deskwait(desk.desktop.env, "doctor")).stdout, patiently)
      .toMatch(/✗ kwrite \(pid \d+\): is not on the accessibility bus; it uses Qt: start it with QT_LINUX_ACC/)
    expect((await desk.wait({ app: "kwrite", until: "window_gone", timeout_ms: 300 }, desk.newcomer())).status).toBe(
      "timed_out",
    )
  })

  it("the window of a second zenity that is off the bus is not gone", async () => {
    await desk.open("zenity", ["--info", "--title=First"])
    const second = desk.start("zenity", ["--info", "--title=Second"], offBus)
    const isGone = async () =>
      (await desk.wait({ app: "zenity", until: "window_gone", title: "Second", timeout_ms: 0 }, desk.newcomer()))
        .status === "matched"
    await expect
      .poll(async () => (await desk.ask("desktop_apps")).apps, patiently)
      .toContainEqual(expect.objectContaining(second))
    // It stays so once the window has been drawn, and the app has come to rest.
    for (let look = 0; look < 8; look++) expect(await sleep(100).then(isGone)).toBe(false)
    signal(second.pid, "SIGKILL")
    await expect.poll(isGone, patiently).toBe(true)
  })

  it("a window has the title of its title bar, though its frame has no name", async () => {
    const kcalc = await desk.open("kcalc")
    await desk.matches({ ...kcalc, title: "KCalc", ...appears({ role: "menu_bar", any: true }) })
    await desk.timesOut({ app: "kcalc", until: "window_gone", title: "KCalc" }, [], desk.newcomer())
  })

  it("a modal Gtk.Window is a dialog, and what is behind it can't be clicked", async () => {
    const app = desk.start("python3", ["-c", modalWindow])
    const { match } = await desk.matches({ ...app, until: "dialog_appears" })
    expect(match.dialogs).toMatchObject([{ title: "Sure?", is_modal: true }])
    await desk.matches({ ...app, ...appears(aButton("Behind")) })
    for (const target of [app, { ...app, title: "Main" }]) {
      await expect(
        desk.ask("desktop_click", { ...target, element: aButton("Behind"), timeout_ms: 500 }),
      ).rejects.toThrow(/dialog/)
    }
  })

  it("an app behind xdg-dbus-proxy has its own pid and its Flatpak id", async () => {
    const socket = join(desk.desktop.home, "proxied")
    desk.start("xdg-dbus-proxy", [desk.desktop.accessibilityBusAddress, socket])
    await expect.poll(() => existsSync(socket), patiently).toBe(true)
    const boxed = desk.start("zenity", ["--question"], {
      AT_SPI_BUS_ADDRESS: `unix:path=${socket}`,
      FLATPAK_ID: "org.example.Boxed",
    })
    const { match } = await desk.matches({ app: "org.example.Boxed", ...appears(aButton("Yes")) })
    expect(match.matches).toMatchObject([{ target: boxed }])
    const { apps } = await desk.ask("desktop_apps")
    expect(apps.filter(({ name }: Json) => /zenity|proxy/.test(name))).toMatchObject([
      { ...boxed, bundle_id: "org.example.Boxed" },
    ])
  })

  it("nothing is gone while the session is locked", async () => {
    const { pid } = await desk.launch("gtk3", "Private")
    const lock = (isLocked: boolean) => updateSession(desk.desktop, "c1", { LockedHint: isLocked })
    desk.afterTest(() => lock(false))
    await lock(true)
    await desk.timesOut({ pid, ...gone(aButton("Absent")) }, ["locked"], desk.newcomer({ XDG_SESSION_ID: undefined }))
    await desk.timesOut({ pid, until: "window_gone", title: "Absent" }, ["locked"])
    const { hints } = await desk.listen({ kind: "desktop" })
    const waiting = desk.matches({ pid, ...gone(aButton("Absent")) })
    await lock(false)
    await waiting
    expect(hints.length).toBeGreaterThan(1)
  })

  it("an XWayland window is listed once, under its X id", async () => {
    const { pid } = await desk.launch("gtk3", "Legacy", undefined, { env: { GDK_BACKEND: "x11" } })
    const { windows } = await desk.ask("desktop_windows", { pid })
    expect(windows).toMatchObject([{ window_title: "Legacy" }])
    expect(await desk.desktop.run("xdotool", ["getwindowname", `${windows[0].window_id}`])).toBe("Legacy\n")
  })
}
