import { readdirSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { aButton, appears, patiently } from "../../packages/native/test/linux/Room.js"
import { call } from "../../scripts/lib/desktops/buses.mjs"
import { deskwait, finished, start } from "../e2e/Product.js"
import { fromCompositor } from "./compositors.js"
import { aMenuItem, Desk, textArea } from "./Desk.js"
import { everywhere } from "./everywhere.js"

const desk = new Desk({ display: "kwin" })

const askKwin = (path: string, ...message: Array<string>) =>
  call(desk.desktop, desk.desktop.env.DBUS_SESSION_BUS_ADDRESS, "org.kde.KWin", path, ...message)

const scriptsLoaded = async () =>
  (await askKwin("/Scripting", "org.freedesktop.DBus.Introspectable.Introspect")).match(/<node name="Script/g)
    ?.length ?? 0

const minimize = async (pid: number) => {
  const file = join(desk.desktop.home, `minimize-${pid}.js`)
  writeFileSync(file, `workspace.windowList().find((window) => window.pid === ${pid}).minimized = true`)
  await askKwin("/Scripting", "org.kde.kwin.Scripting.loadScript", `string:${file}`, "string:minimize")
  await askKwin("/Scripting", "org.kde.kwin.Scripting.start")
  desk.afterTest(() => askKwin("/Scripting", "org.kde.kwin.Scripting.unloadScript", "string:minimize"))
}

everywhere(desk)
fromCompositor(desk, minimize)

it("a whole job in KWrite", async () => {
  const app = "org.kde.kwrite"
  const file = join(desk.desktop.home, "draft.txt")
  writeFileSync(file, "")
  desk.start("kwrite", [file])
  await desk.saveAs(app, {
    choose: () => desk.click({ app }, aMenuItem("Save As..."), { app, until: "dialog_appears" }),
    nameField: { role: "text_field", title: "File name:" },
    closer: aMenuItem("Quit"),
  })
})

it("the portal's file dialog is the asking app's, and no other's", async () => {
  const other = await desk.launch("gtk3", "Other")
  const app = desk.start("mousepad", ["--disable-server"], { GTK_USE_PORTAL: "1" })
  await desk.matches({ ...app, ...appears(textArea) })
  const [dialog] = (await desk.click(app, aMenuItem("Save As..."), { ...app, until: "dialog_appears" })).match.dialogs
  expect(dialog.target.pid).toBe(app.pid)
  await desk.matches({ pid: other.pid, until: "dialog_gone" })
  await desk.click(dialog.target, aButton("Cancel"), { ...app, until: "dialog_gone" })
})

it("an element is placed on the screen whatever shadow its window has, and a covered window has no picture", async () => {
  const app = await desk.openSwatch()
  expect((await desk.ask("desktop_inspect", app)).note).toContain("doctor --grant")
  desk.start("python3", [
    "-c",
    "from PyQt6.QtWidgets import *; app = QApplication([]); cover = QWidget(); cover.showMaximized(); app.exec()",
  ])
  await expect.poll(async () => (await desk.ask("desktop_inspect", app)).note, patiently).toContain("cover")
})

it("a wait that is killed leaves no script in KWin, and no file", async () => {
  const waiting = start(desk.desktop.env, ["wait", "app_running", "--app", "absent", "--timeout", "40s"])
  // Once the script that watches is loaded, a still desktop costs KWin no more of those that list.
  const counts: Array<number> = []
  const lately = async () => {
    counts.push(await scriptsLoaded())
    return counts.slice(-10)
  }
  await expect.poll(lately, { ...patiently, interval: 100 }).toEqual(Array(10).fill(1))
  waiting.kill("SIGKILL")
  await finished(waiting)
  await expect.poll(scriptsLoaded, patiently).toBe(0)
  expect(readdirSync(String(desk.desktop.env.XDG_RUNTIME_DIR)).filter((name) => name.endsWith(".js"))).toEqual([])
})

it("doctor --live drives KWrite", async () => {
  const { code, stdout } = await deskwait({ ...desk.desktop.env, PATH: desk.pathWith("kwrite") }, "doctor --live")
  expect(code, stdout).toBe(0)
  expect(stdout).toMatch(/✓ windows: KWin lists them all.*✓ A window of kwrite appears.*✓ The app quits/s)
})
