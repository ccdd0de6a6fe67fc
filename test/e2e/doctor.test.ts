import { readdirSync } from "node:fs"
import { fileURLToPath } from "node:url"
import { expect, it, onTestFinished } from "vitest"
import { end, python } from "../../packages/native/test/linux/Room.js"
import { launchApp } from "../support/linux-apps.js"
import { deskwait, finished, patience, usingDesktop } from "./Product.js"

const stage = usingDesktop()

const leftovers = async () => ({
  apps: JSON.parse((await deskwait(stage.desktop.env, "apps --json")).stdout).apps,
  files: readdirSync(String(stage.desktop.env.TMPDIR)).filter((name) => name.startsWith("deskwait")),
})

it("doctor says what is missing when there is no desktop", async () => {
  const { code, stdout } = await deskwait({}, "doctor")
  expect(code).toBe(4)
  expect(stdout).toMatch(/✗ .*DISPLAY/)
})

it("doctor --live passes on Mousepad, and leaves nothing behind", async () => {
  const { code, stdout } = await deskwait(stage.desktop.env, "doctor --live")
  expect(code, stdout).toBe(0)
  expect(stdout.split("Live checks")[1]?.match(/✓/g)).toHaveLength(7)
  expect(await leftovers()).toEqual({ apps: [], files: [] })
})

it("doctor --live names the check that failed", async () => {
  const { code, stdout } = await deskwait({ ...stage.desktop.env, PATH: "/nowhere" }, "doctor --live --json")
  expect(code).toBe(1)
  expect(JSON.parse(stdout).live).toEqual([
    { name: "A window of mousepad appears", ok: false, detail: 'Could not start "mousepad": it was not found.' },
  ])
})

it("the demonstration runs to its end, and leaves nothing behind", async () => {
  const demo = fileURLToPath(new URL("../../scripts/demo.mjs", import.meta.url))
  const { code, stderr, stdout } = await finished(stage.desktop.spawn(process.execPath, [demo], { stdio: "pipe" }))
  expect(code, stdout + stderr).toBe(0)
  expect(stdout).toMatch(/✓ window_appears.*✓ dialog_gone.*\? element_gone.*✓ app_quit/s)
  expect(await leftovers()).toEqual({ apps: [], files: [] })
})

it("doctor tells the apps that can be read from those that can't", async () => {
  const app = await launchApp(stage.desktop, "gtk3", {
    id: "main",
    title: "Plain",
    widgets: [{ id: "ok", kind: "button", label: "OK" }],
  })
  await deskwait(stage.desktop.env, `wait element_appears --pid ${app.pid} --role button --any --timeout ${patience}`)
  await deskwait(stage.desktop.env, `wait window_appears --app xterm --timeout ${patience} -- xterm`)
  const { code, stdout } = await deskwait(stage.desktop.env, "doctor")
  expect(code, stdout).toBe(0)
  expect(stdout).toContain(`✓ ${app.name} (pid ${app.pid}): can be read`)
  expect(stdout).toMatch(/✗ xterm \(pid \d+\): .*accessib/i)
})

const gtk3 = (content: string) => [
  "-c",
  `import gi; gi.require_version("Gtk", "3.0"); from gi.repository import Gtk, GLib; GLib.set_prgname("sample")
window = Gtk.Window(title="Sample", default_width=400, default_height=300); box = Gtk.VBox(); window.add(box)
for widget in [${content}]: box.add(widget)
window.show_all(); Gtk.main()`,
]

/** Starts an app for the length of a test, and expects doctor to come to say this of it. */
const expectVerdict = async (command: string, args: Array<string>, line: RegExp, options = {}) => {
  const child = stage.desktop.spawn(command, args, options)
  onTestFinished(() => end(child))
  await deskwait(stage.desktop.env, `wait window_appears --pid ${child.pid} --timeout ${patience}`)
  const entry = async () =>
    (await deskwait(stage.desktop.env, "doctor")).stdout
      .split("\n")
      .find((each) => each.includes(`(pid ${child.pid}):`))
  await expect.poll(entry, { timeout: patience }).toMatch(line)
}

it("doctor does not call an empty window readable", async () => {
  await expectVerdict(python, gtk3(""), /✗ sample .*(empty|nothing|no content)/)
  expect((await deskwait(stage.desktop.env, "doctor --app sample")).code).toBe(1)
})

it("doctor --app says what can be proved, and names the area that can't", async () => {
  await expectVerdict(
    python,
    gtk3('Gtk.Button(label="OK"), Gtk.DrawingArea(height_request=250)'),
    /✓ .*can be read in part/,
  )
  const { code, stdout } = await deskwait(stage.desktop.env, "doctor --app sample")
  expect(code, stdout).toBe(0)
  expect(stdout).toContain("✓ that a window is not open (1 listed): can be proved")
  expect(stdout).toContain('✓ what is in "Sample": can be found')
  expect(stdout).toMatch(/\? that a text is not in "Sample": can't be proved: .*400×\d+.* a scope/)
  expect(stdout).toContain('✓ a screenshot of "Sample": can be taken')
})

it("doctor --app refuses an app that is not running, and a second task", async () => {
  expect(await deskwait(stage.desktop.env, "doctor --app nothing")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("not running"),
  })
  expect(await deskwait(stage.desktop.env, "doctor --app xterm --live")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("only one"),
  })
})

const gtk2 = `import ctypes
gtk = ctypes.CDLL("libgtk-x11-2.0.so.0"); gtk.gtk_init(None, None); gtk.gtk_window_new.restype = ctypes.c_void_p
gtk.gtk_widget_show(ctypes.c_void_p(gtk.gtk_window_new(0))); gtk.gtk_main()`

it.each([
  ["Tk", "wish", [], /uses Tk: it has none/],
  ["GTK 2", "python3", ["-c", gtk2], /uses GTK 2: .*GTK_MODULES=gail:atk-bridge/],
  ["GTK 4", "zenity", ["--info"], /uses GTK 4: .*without GTK_A11Y$/],
])("doctor's advice fits %s", async (_, command, args, advice) => {
  await expectVerdict(command, args, advice, {
    debian13: true,
    env: { GTK_A11Y: "none" },
    stdio: ["pipe", "ignore", "ignore"],
  })
})

it("doctor names AT_SPI_BUS_ADDRESS when that is what is dead", async () => {
  const { code, stdout } = await deskwait(
    { ...stage.desktop.env, AT_SPI_BUS_ADDRESS: `unix:path=${stage.desktop.home}/dead` },
    "doctor",
  )
  expect(code).toBe(1)
  expect(stdout).toMatch(/✗ accessibility bus: .*AT_SPI_BUS_ADDRESS names/)
  expect(stdout).not.toContain("Set DBUS_SESSION_BUS_ADDRESS")
})
