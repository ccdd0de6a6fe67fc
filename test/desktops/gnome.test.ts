import { existsSync, readdirSync, readFileSync } from "node:fs"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { expect, it } from "vitest"
import { aButton, appears, gone, patiently } from "../../packages/native/test/linux/Room.js"
import { signal } from "../../scripts/lib/processes.mjs"
import { deskwait, finished } from "../e2e/Product.js"
import { aMenuItem, Desk, offBus } from "./Desk.js"
import { everywhere } from "./everywhere.js"

const desk = new Desk({ display: "gnome" })
const shell = { app: "org.gnome.Shell" }

const displayNamed = `
from PyQt6.QtWidgets import QApplication, QWidget
app = QApplication(["ledger"])
app.setApplicationDisplayName("Ledger Pro")
window = QWidget(windowTitle="Report")
window.show()
app.exec()`

const maximized = `
import gi
gi.require_version("Gtk", "3.0")
from gi.repository import Gtk
window = Gtk.Window(title="Cover")
window.maximize()
window.show_all()
Gtk.main()`

everywhere(desk)

it("a whole job in Text Editor, whose file dialog Nautilus shows", async () => {
  const app = "org.gnome.TextEditor"
  desk.start("gnome-text-editor", ["--ignore-session"])
  await desk.saveAs(app, {
    choose: async () => {
      await desk.click({ app }, { role: "toggle_button", title: "Main Menu" })
      return desk.click({ app }, aMenuItem("Save As..."), { app, until: "dialog_appears" })
    },
    nameField: { role: "text_field", title: "File Name" },
    closer: aButton("Close"),
  })
})

it("a stopped Nautilus has not quit, under the name that is listed for it", async () => {
  desk.start("nautilus")
  const { match } = await desk.matches({ app: "nautilus", until: "window_appears" })
  const { pid } = match.windows[0]
  const [{ name }] = (await desk.ask("desktop_apps", { pid })).apps
  desk.afterTest(() => signal(pid, "SIGKILL"))
  signal(pid, "SIGSTOP")
  await desk.timesOut({ app: name, until: "app_quit" }, [], desk.newcomer())
  await desk.timesOut({ app: name, until: "window_gone" }, ["unresponsive"], desk.newcomer())
})

it("the list of windows says that it is partial while an app that is off the bus has one, and only then", async () => {
  const gaps = async () => (await desk.ask("desktop_windows")).gaps
  await desk.open("zenity", ["--info"])
  await expect.poll(gaps, patiently).toEqual([])
  desk.start("kcalc", [], offBus)
  await expect
    .poll(gaps, patiently)
    .toContainEqual({ reason: "no_accessibility", detail: expect.stringContaining("kcalc") })
})

it.each(["gnome-calculator", "kcalc", "mousepad"])("%s has bounds, and is known to be minimized", async (program) => {
  const app = await desk.open(program)
  await expect
    .poll(() => desk.windowOf(app), patiently)
    .toMatchObject({ is_key: true, is_minimized: false, bounds: { x: expect.any(Number) } })
  desk.desktop.press("Super_L+h")
  await expect.poll(() => desk.windowOf(app), patiently).toMatchObject({ is_minimized: true, is_on_screen: false })
  await desk.timesOut({ ...app, until: "window_gone" })
})

it.each(["qt6", "firefox"] as const)("%s has bounds when it is maximized, and when it is not", async (toolkit) => {
  const { pid } = await desk.launch(toolkit, "Sized", undefined, { env: { MOZ_ENABLE_WAYLAND: "1" } })
  const width = async () => (await desk.windowOf({ pid }))?.bounds?.width
  await expect.poll(() => desk.windowOf({ pid }), patiently).toMatchObject({ is_key: true })
  desk.desktop.press("Super_L+Up")
  await expect.poll(width, patiently).toBe(1280)
  desk.desktop.press("Super_L+Down")
  await expect.poll(width, patiently).toBeLessThan(1280)
})

it("a window on another workspace is not called minimized", async () => {
  const app = await desk.open("gnome-calculator")
  await expect.poll(() => desk.windowOf(app), patiently).toMatchObject({ is_key: true, is_on_screen: true })
  desk.desktop.press("Super_L+Page_Down")
  desk.afterTest(() => desk.desktop.press("Super_L+Page_Up"))
  await expect.poll(() => desk.windowOf(app), patiently).toMatchObject({ is_on_screen: false })
  expect(await desk.windowOf(app)).toMatchObject({ is_minimized: false })
})

it("a maximized Firefox is obscured behind another maximized window, though neither can be placed", async () => {
  const { pid } = await desk.launch("firefox", "Shy", undefined, { env: { MOZ_ENABLE_WAYLAND: "1" } })
  await expect.poll(() => desk.windowOf({ pid }), patiently).toMatchObject({ is_key: true })
  desk.desktop.press("Super_L+Up")
  await expect.poll(() => desk.windowOf({ pid }), patiently).toMatchObject({ bounds: { x: 0 } })
  await desk.open("python3", ["-c", maximized])
  await expect.poll(() => desk.windowOf({ pid }), patiently).toMatchObject({ is_key: false, bounds: null })
  await desk.timesOut({ pid, ...gone(aButton("Absent")) }, ["obscured"])
})

it("a Qt window is not gone under the longer title that its title bar may have", async () => {
  const app = await desk.open("python3", ["-c", displayNamed])
  await desk.matches({ ...app, until: "window_appears", title: "Report" })
  for (const title of [{ title: "Report — Ledger Pro" }, { title_contains: "port — Led" }])
    await desk.timesOut({ ...app, until: "window_gone", ...title }, ["incomplete_read"])
  for (const title of [{ title: "Reports" }, { title: "Settings — Ledger Pro" }, { title_contains: "Settings" }])
    await desk.matches({ ...app, until: "window_gone", ...title })
})

it("kdialog has just the title that it was given", async () => {
  const app = await desk.open("kdialog", ["--title", "Ask me", "--yesno", "Proceed?"])
  expect(await desk.windowOf(app)).toMatchObject({ window_title: "Ask me" })
})

it("a GTK window with no title is not gone under its app's name, which the desktop shows for it", async () => {
  const app = await desk.open("gnome-clocks")
  await desk.timesOut({ ...app, until: "window_gone", title: "Clocks" }, ["incomplete_read"])
  await desk.matches({ ...app, until: "window_gone", title: "Preferences" })
})

it("the shell's notifications and dialogs are found, and gone when they are", async () => {
  await desk.matches({ ...shell, until: "text_gone", text: "Backup done" })
  // The headless shell can leave a banner in its queue until the next one comes, so this one is sent until it shows.
  let id = "0"
  const notify = async () => {
    const args = ["--print-id", `--replace-id=${id}`, "Backup done", "All 12 files"]
    id = (await desk.desktop.run("notify-send", args, { debian13: true })).trim()
    return (await desk.wait({ ...shell, until: "text_contains", text: "All 12 files", timeout_ms: 3_000 })).status
  }
  await expect.poll(notify, patiently).toBe("matched")

  await desk.matches({ ...shell, until: "dialog_gone" })
  desk.desktop.press("Alt_L+F2")
  const { match } = await desk.matches({ ...shell, until: "dialog_appears" })
  expect(match.dialogs).toMatchObject([{ is_modal: true, static_texts: expect.arrayContaining(["Run a Command"]) }])
  await desk.timesOut({ ...shell, until: "dialog_gone" })
  for (const key of "zqx") desk.desktop.press(key)
  await desk.matches({ ...shell, until: "text_contains", text: "zqx" })
  desk.desktop.press("Escape")
  await desk.matches({ ...shell, until: "dialog_gone" })
})

it("with the cookie file of an earlier login, the session's own is found, and doctor prints none", async () => {
  const { pid } = await desk.launch("gtk3", "Reachable", undefined, { env: { GDK_BACKEND: "x11" } })
  const { target } = await desk.windowOf({ pid })
  const { XDG_RUNTIME_DIR } = desk.desktop.env
  const stale = [
    { XAUTHORITY: `${XDG_RUNTIME_DIR}/.mutter-Xwaylandauth.EARLIER`, DISPLAY: ":29999" },
    { XAUTHORITY: "/nowhere" },
    { XAUTHORITY: undefined, DISPLAY: undefined, WAYLAND_DISPLAY: undefined, DBUS_SESSION_BUS_ADDRESS: undefined },
  ]
  for (const env of stale) {
    const asker = desk.newcomer(env)
    await desk.matches({ pid, ...gone(aButton("Absent")) }, asker)
    expect((await asker.ask("desktop_windows", { pid })).windows).toMatchObject([{ target }])
  }
  const { mcp } = JSON.parse((await deskwait(desk.desktop.env, "doctor --json")).stdout)
  expect(mcp.mcpServers.deskwait.env).toEqual({ XDG_RUNTIME_DIR })
})

it("a read raises no prompt; after doctor --grant it has a picture of just the window, and leaves no file", async () => {
  const { env, home } = desk.desktop
  const app = await desk.openSwatch()
  expect((await desk.ask("desktop_inspect", app)).note).toContain("doctor --grant")
  expect((await deskwait(env, "doctor")).stdout).toContain("screenshots: this desktop gives screenshots only with")
  await desk.matches({ ...shell, until: "dialog_gone", stable_ms: 500 })

  const granting = deskwait(env, "doctor --grant --json")
  await desk.matches({ ...shell, ...appears({ ...aButton("Deny"), focused: true }) })
  desk.desktop.press("Tab")
  await desk.matches({ ...shell, ...appears({ ...aButton("Allow"), focused: true }) })
  desk.desktop.press("Return")
  const portal = { app: "xdg-desktop-portal-gnome" }
  // The row and the switch in it have one name, and only the switch can be pressed.
  const { inspection } = await desk.matches({
    ...portal,
    until: "element_appears",
    element: { role: "switch", any: true },
  })
  await desk.ask("desktop_click", { snapshot: inspection.snapshot_id, element_id: inspection.elements.at(-1).id })
  await desk.click(portal, aButton("Share"))
  const { code, stdout } = await granting
  expect(JSON.parse(stdout).grant).toMatchObject([
    { name: "screenshots", ok: true },
    { name: "input", ok: true },
  ])
  expect(code).toBe(0)
  expect(readFileSync(join(home, ".local/state/deskwait/remote-desktop-token"), "utf8")).not.toBe("")

  await desk.expectPictureOf(app)
  const pictures = [home, join(home, "Pictures")].filter(existsSync).flatMap((folder) => readdirSync(folder))
  expect(pictures.filter((name) => name.endsWith(".png"))).toEqual([])
  await desk.open("gnome-calculator")
  await expect.poll(() => desk.windowOf(app), patiently).toMatchObject({ is_key: false })
  desk.desktop.press("Super_L+Up")
  await expect.poll(async () => (await desk.ask("desktop_inspect", app)).note, patiently).toContain("cover")

  // Windows of one size have no bounds.
  const twin = await desk.open("zenity", ["--info"])
  await desk.open("zenity", ["--info"])
  await expect
    .poll(async () => (await desk.ask("desktop_inspect", twin)).note, patiently)
    .toContain("of the whole screen")
  // The answers are remembered, so nobody has to be there the second time.
  expect((await deskwait(env, "doctor --grant")).code).toBe(0)
})

it("doctor --live and the demonstration drive Text Editor", async () => {
  const PATH = desk.pathWith("gnome-text-editor")
  const live = await deskwait({ ...desk.desktop.env, PATH }, "doctor --live")
  expect(live.code, live.stdout).toBe(0)
  expect(live.stdout).toContain("✓ A window of gnome-text-editor appears")

  const script = fileURLToPath(new URL("../../scripts/demo.mjs", import.meta.url))
  const demo = await finished(desk.desktop.spawn(process.execPath, [script], { stdio: "pipe", env: { PATH } }))
  expect(demo.code, demo.stdout + demo.stderr).toBe(0)
  expect(demo.stdout).toContain("--app gnome-text-editor")
})
