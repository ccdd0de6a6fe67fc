/** A Wayland app does not know where it is, and each toolkit counts from another corner of what it draws. */
import { describe, expect, it } from "vitest"
import { appears, button, patiently, Room } from "./Room.js"
import { Browser } from "./web/Browser.js"
import { element, page } from "./web/Bullseye.js"

const room = new Room({ display: "sway" })

const order = (pid, command) => room.desktop.run("swaymsg", [`[pid=${pid}] ${command}`], { debian13: true })

const engines = ["Chromium", "Firefox", "WebKit in GTK 3", "WebKit in GTK 4"] as const

describe("on sway", () => {
  it.each(engines)("the pointer lands in the middle of a button in %s, tiled and floating", async (engine) => {
    const browser = await Browser.start(room.desktop, engine)
    const app = room.own(browser.child)
    await browser.show(page)
    await room.matches({ ...app, ...appears(element) })
    // The app lays itself out some time after sway has moved it, and a click that comes before is refused or misses.
    const click = async () => {
      await room.ask("desktop_click", { ...app, element, button: "right" }).catch(() => {})
      return (await browser.run("offCentre.splice(0)")).at(-1) ?? Number.POSITIVE_INFINITY
    }
    await expect.poll(click, patiently).toBeLessThan(2)

    const tiledWidth = await browser.run("innerWidth")
    await order(app.pid, "floating enable")
    await expect.poll(() => browser.run("innerWidth"), patiently).toBeLessThan(tiledWidth)
    await browser.run("offCentre.splice(0)")
    await expect.poll(click, patiently).toBeLessThan(2)
  })

  it("Qt's widgets are placed below the title bar that it draws", async () => {
    const { pid } = await room.launch("qt6", "Framed", [button("Go")])
    await order(pid, "floating enable, border csd")
    const insets = async () => {
      const [{ bounds: outer }] = (await room.ask("desktop_windows", { pid })).windows
      const [{ bounds: inner }] = (await room.ask("desktop_inspect", { pid })).elements
      const [left, top] = [inner.x - outer.x, inner.y - outer.y]
      return {
        hasTitleBar: top > 20,
        right: outer.width - inner.width - 2 * left,
        bottom: outer.height - inner.height - top - left,
      }
    }
    await expect.poll(insets, patiently).toEqual({ hasTitleBar: true, right: 0, bottom: 0 })
  })
})
