/** What the real pointer does in a page, as the page itself reports it. */
import { describe, expect, it, vi } from "vitest"
import { CallBatch } from "../../../src/linux/atspi/CallBatch.js"
import { Component } from "../../../src/linux/atspi/Protocol.js"
import { aButton, appears, patiently, Room } from "../Room.js"
import { Browser } from "./Browser.js"
import { element, page } from "./Bullseye.js"

const open = async (room, engine, env = {}) => {
  const browser = await Browser.start(room.desktop, engine, env)
  const app = room.own(browser.child)
  await browser.show(page)
  await room.matches({ ...app, ...appears(element) })
  await browser.takesInput()
  const landsInTheMiddle = async (asker = room.asker) => {
    await asker.ask("desktop_click", { ...app, element, button: "right" })
    await expect.poll(() => browser.run("offCentre.length"), patiently).toBe(1)
    expect(await browser.run("offCentre.pop()")).toBeLessThan(2)
  }
  return { app, browser, landsInTheMiddle }
}

describe.each(["x11", "sway"])("on %s", (display) => {
  const room = new Room({ display })

  it("Chromium takes each double click for one", async () => {
    const { app, browser } = await open(room, "Chromium")
    for (let sent = 1; sent <= 8; sent++) {
      await room.ask("desktop_click", { ...app, element, clicks: 2 })
      await expect.poll(() => browser.run("doubles"), patiently).toBe(sent)
    }
  })
})

describe("on X11", () => {
  const room = new Room()

  it("a page is hit rightly in a GTK 4 window that draws its own border", async () => {
    const { landsInTheMiddle } = await open(room, "WebKit in GTK 4", { OWN_TITLE_BAR: "1" })
    await landsInTheMiddle()
  })

  it.each(["WebKit in GTK 3", "WebKit in GTK 4"])(
    "%s is hit rightly far down a page, and in a frame",
    async (engine) => {
      const { app, browser } = await open(room, engine)
      const lines = "<p>Line</p>".repeat(80)
      const target = (id) => `<button id=${id} oncontextmenu="top.hits.push(id); return false">${id}</button>`
      await browser.show(`${lines}${target("Far")}${lines}<iframe srcdoc='${lines}${target("Framed")}'></iframe>
      <script>var hits = []</script>`)
      await room.matches({ ...app, ...appears(aButton("Framed")) })
      const click = (title) => room.ask("desktop_click", { ...app, element: aButton(title), button: "right" })
      const corner = async (role) => {
        const { x, y } = (await room.ask("desktop_inspect", app)).elements.find((each) => each.role === role).bounds
        return { x, y }
      }
      const unscrolled = await corner("document")
      await click("Far")
      expect(await corner("scroll_area")).toEqual(unscrolled)
      await click("Framed")
      // This puts the button just above the view, where the app has a button of its own.
      await browser.run("scrollBy(0, Far.getBoundingClientRect().bottom + 2)")
      await click("Far")
      await expect.poll(() => browser.run("hits"), patiently).toEqual(["Far", "Framed", "Far"])
    },
  )

  it("the preview of a tab in Firefox does not keep the pointer from the page", async () => {
    const { app, landsInTheMiddle } = await open(room, "Firefox")
    const secondTab = { role: "tab", title: "New Tab" }
    await room.ask("desktop_act", { do: "key", ...app, keys: "ctrl+t" })
    await room.matches({ ...app, ...appears(secondTab) })
    await room.ask("desktop_act", { do: "select", ...app, element: { role: "tab", any: true, nth: 1 } })
    await room.matches({ ...app, ...appears(element) })
    await room.ask("desktop_act", { do: "hover", ...app, element: secondTab })
    const shown = () => room.desktop.run("xdotool", ["search", "--onlyvisible", "--pid", `${app.pid}`])
    await expect.poll(async () => (await shown()).match(/\d+/g), patiently).toHaveLength(2)
    await landsInTheMiddle()
  })

  describe("a window that is first met while it grows, and keeps its shape", () => {
    /** The next box that is asked for is the frame's. It is given as an app that trails X would give it. */
    const trailOnce = () => {
      const { ask } = CallBatch.prototype
      let hasTrailed = false
      room.afterTest(() => vi.restoreAllMocks())
      vi.spyOn(CallBatch.prototype, "ask").mockImplementation(async function (at, method) {
        const box = await ask.call(this, at, method)
        if (method !== Component.onScreen || hasTrailed) return box
        hasTrailed = true
        return { ...box, width: Math.round(box.width * 0.9), height: Math.round(box.height * 0.9) }
      })
    }

    it("is not taken for a scaled one afterwards", async () => {
      const { app, landsInTheMiddle } = await open(room, "WebKit in GTK 3")
      const asker = room.newcomer()
      const width = async () =>
        (await room.matches({ ...app, ...appears(element) }, asker)).match.matches[0].bounds.width
      trailOnce()
      await width()
      expect(await width()).toBe(80)
      await landsInTheMiddle(asker)
    })

    it.each([
      [{ do: "click", button: "right" }, "The action failed: the window is changing its size, so nothing was sent."],
      [{ do: "hover" }, "the pointer may be on another element"],
    ])("does not confirm %j, if that was aimed by the wrong scale", async (action, message) => {
      const { app, browser } = await open(room, "WebKit in GTK 3")
      const { ask } = CallBatch.prototype
      const asker = room.newcomer()
      let isTrailing = true
      room.afterTest(() => vi.restoreAllMocks())
      const [{ bounds }] = (await room.ask("desktop_inspect", app)).elements
      // The app catches up only once the pointer is being aimed, which a hit test shows.
      vi.spyOn(CallBatch.prototype, "ask").mockImplementation(async function (at, method) {
        const box = await ask.call(this, at, method)
        isTrailing &&= !Buffer.from(method.fields).includes("GetAccessibleAtPoint")
        const isFrame = method === Component.onScreen && box?.height === bounds.height
        return isTrailing && isFrame ? { ...box, width: box.width * 0.9, height: box.height * 0.9 } : box
      })
      await expect(asker.ask("desktop_act", { ...app, element, ...action })).rejects.toThrow(message)
      expect(await browser.run("offCentre")).toEqual([])
    })
  })
})
