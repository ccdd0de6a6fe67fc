/** On a scaled screen, each engine measures its pages, its own controls and its hit tests in different pixels. */
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { aButton, appears, end, patiently, Room } from "../Room.js"
import { Browser } from "./Browser.js"

const paragraphs = (length) => Array.from({ length }, (_, index) => `<p>Line ${index}.</p>`).join("")

const target = `
  <div role="img" aria-label="A backdrop far larger than the view" style="width: 6000px; height: 6000px"></div>
  <button id="go" style="position: absolute; left: 200px; top: 100px; width: 80px; height: 40px">Go</button>
  <script>
    var hits = []
    addEventListener("contextmenu", (event) => (event.preventDefault(), hits.push(event.target.id)))
  </script>`

describe.each([
  ["X11", ["Chromium", "Firefox", "WebKit in GTK 4"]],
  ["sway", ["Chromium", "Firefox"]],
] as const)("at a scale of 2 on %s", (display, engines) => {
  const isWayland = display === "sway"
  const room = new Room(isWayland ? { display } : {})
  // Sway counts in scaled pixels, as a page's own styles do.
  const pixelsPerUnit = isWayland ? 1 : 2
  if (isWayland) beforeAll(() => room.desktop.run("swaymsg", ["output * scale 2"], { debian13: true }))

  describe.each(engines)("%s", (engine) => {
    let browser: Browser
    const app = () => ({ pid: browser.pid })
    const show = async (html, mark) => {
      await browser.show(`${html}<p>${mark}</p>`)
      await room.matches({ ...app(), until: "text_contains", text: mark })
      await expect.poll(() => browser.run("devicePixelRatio"), patiently).toBe(2)
      await browser.takesInput()
    }

    beforeAll(async () => {
      browser = await Browser.start(room.desktop, engine, isWayland ? {} : { GDK_SCALE: "2" })
    })
    afterAll(() => browser && end(browser.child))

    it("places an element of a page, and puts the pointer on it", async () => {
      await show(target, "A target.")
      const [page, button] = await Promise.all(
        [{ role: "document", title: "Page" }, aButton("Go")].map(
          async (element) => (await room.matches({ ...app(), ...appears(element) })).match.matches[0].bounds,
        ),
      )
      const place = [button.x - page.x, button.y - page.y, button.width, button.height]
      expect(place.map((length) => length / pixelsPerUnit)).toEqual([200, 100, 80, 40])
      await room.ask("desktop_click", { ...app(), element: aButton("Go"), button: "right" })
      await expect.poll(() => browser.run("hits"), patiently).toEqual(["go"])
    })

    it("scrolls by a page without skipping a line", async () => {
      await show(paragraphs(200), "The last line.")
      const element = { role: "document", title: "Page" }
      await room.ask("desktop_act", { ...app(), do: "scroll", element, direction: "down" })
      expect(await browser.run("scrollY / innerHeight")).toSatisfy((share) => share > 0.4 && share <= 1)
    })

    it("has a gap for a list that draws only some of its rows", async () => {
      await show(`<div role="group" aria-label="Rows" style="height: 25000px">${paragraphs(20)}</div>`, "A list.")
      await room.timesOut({ ...app(), until: "text_gone", text: "Line 900." }, ["virtualized"])
    })

    it("is decisive on an ordinary page", async () => {
      await show(paragraphs(200), "An ordinary page.")
      await room.matches({ ...app(), until: "text_gone", text: "Absent" })
    })
  })
})
