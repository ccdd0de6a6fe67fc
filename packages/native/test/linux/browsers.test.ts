import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { expect, it } from "vitest"
import { openInChromium, openInFirefox } from "../../../../scripts/lib/private-desktop.mjs"
import { aButton, appears, button, fixture, gone, patience, patiently, Room } from "./Room.js"

const room = new Room()
const gallery = fixture("gallery.html")

const page = (html: string) => {
  const file = join(room.desktop.home, "page.html")
  writeFileSync(file, `<!doctype html><title>Page</title>${html}`)
  return file
}

it("a dormant Chromium is woken by reading it, and nothing in it is gone meanwhile", async () => {
  const app = room.own(openInChromium(room.desktop, gallery, { dormant: true }))
  await room.matches({ ...app, until: "window_appears", title_contains: "Gallery" })
  expect((await room.wait({ ...app, ...gone(aButton("Last")), timeout_ms: 1_500 })).status).toBe("timed_out")
  await room.matches({ ...app, ...appears(aButton("Last")) })
  await room.matches({ ...app, until: "text_contains", text: "Read the terms first" })
})

it("a Chromium with accessibility off has windows, and says how to turn its tree on", async () => {
  const app = room.own(
    openInChromium(room.desktop, gallery, {
      env: { ACCESSIBILITY_ENABLED: undefined, GNOME_ACCESSIBILITY: undefined },
    }),
  )
  await room.matches({ ...app, until: "window_appears", title_contains: "Gallery" })
  const { note } = await room.timesOut({ ...app, ...gone(aButton("Last")) }, ["no_accessibility"])
  expect(note).toContain("ACCESSIBILITY_ENABLED=1")
  await room.timesOut({ ...app, until: "settled", settle_ms: 50 }, ["no_accessibility"])
})

it.each(["chromium", "firefox"] as const)(
  "a minimized %s is obscured, and is read afresh once restored",
  async (name) => {
    const app = await room.launch(name, "Shy", [button("Old")])
    const { pid } = app
    const [{ window_id }] = (await room.ask("desktop_windows", { pid })).windows
    await room.desktop.run("xdotool", ["windowminimize", `${window_id}`])
    await expect
      .poll(async () => (await room.ask("desktop_windows", { pid })).windows[0].is_minimized, patiently)
      .toBe(true)
    await app.remove("Old")
    await app.add("main", button("New"))
    await room.timesOut({ pid, ...appears(aButton("Old")) }, ["obscured"])
    await room.timesOut({ pid, ...gone(aButton("New")) }, ["obscured"])
    await room.desktop.run("wmctrl", ["-i", "-a", `${window_id}`])
    await room.matches({ pid, ...appears(aButton("New")) })
  },
)

it("a long page is searched to its end, and proves an absence", async () => {
  const rows = Array.from({ length: 1_000 }, (_, row) => `<p>Order ${row} <button>Open ${row}</button></p>`)
  const app = room.own(openInChromium(room.desktop, page(rows.join(""))))
  await room.matches({ ...app, ...appears(aButton("Open 999")) })
  await room.matches({ ...app, ...gone(aButton("Open 1000")) })
  await room.matches({ ...app, until: "text_contains", text: "Order 999" })
})

it("Chromium's file chooser is a dialog that says it can't be read", async () => {
  const app = room.own(openInChromium(room.desktop, page('<input type="file" aria-label="Pick">')))
  await room.ask("desktop_click", { ...app, element: { role: "button", title_contains: "Pick" }, timeout_ms: patience })
  const { gaps, match } = await room.matches({ ...app, until: "dialog_appears" })
  expect(match.dialogs).toMatchObject([{ title: "Open File", buttons: [] }])
  expect(gaps).toContainEqual(expect.objectContaining({ reason: "no_accessibility" }))
})

it("Firefox's first read has all the page's text and values, and a background tab is not shown", async () => {
  const html =
    '<div><p>Read the terms first</p><input value="Ada"><progress max="100" value="40"></progress><button>Last</button></div>'
  const app = room.own(openInFirefox(room.desktop, page(html)))
  await room.matches({ ...app, until: "window_appears", title_contains: "Page" })
  const hasPage = async () => {
    const { gaps, text } = await room.ask("desktop_read", app)
    if (gaps.length > 0 || !text.includes("Last")) return false
    for (const piece of ["Read the terms first", "Ada", "40"]) expect(text).toContain(piece)
    return true
  }
  while (!(await hasPage()));
  await room.desktop.run("xdotool", ["key", "ctrl+t"])
  // A wait that saw the button before the tab changed would rightly take it for out of sight.
  await room.matches({ ...app, until: "window_gone", title_contains: "Page" })
  await room.matches({ ...app, ...gone(aButton("Last")) })
})

it("a field that Chromium rebuilds while it is read never looks emptied", async () => {
  const script = `setInterval(() => (box.innerHTML = '<input aria-label="Code" value="constant">'), 25)`
  const app = room.own(openInChromium(room.desktop, page(`<div id="box"></div><script>${script}</script>`)))
  const element = { role: "text_field", title: "Code" }
  await room.matches({ ...app, ...appears(element) })
  const results = await Promise.all([
    room.wait({ ...app, until: "text_changes", element, from: "constant", timeout_ms: 6_000 }),
    room.wait({ ...app, ...appears({ ...element, value: "" }), timeout_ms: 6_000 }),
  ])
  expect(results).toMatchObject([{ status: "timed_out" }, { status: "timed_out" }])
})
