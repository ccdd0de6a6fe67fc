import type { ChildProcess } from "node:child_process"
import { beforeAll, describe, expect, it } from "vitest"
import { openInChromium, openInFirefox } from "../../../../scripts/lib/private-desktop.mjs"
import type { PrivateDesktop } from "../../../../test/support/linux-apps.js"
import { aButton, appears, fixture, gone, type Json, python, Room } from "./Room.js"

const galleries: Record<string, (desktop: PrivateDesktop) => ChildProcess> = {
  gtk3: (desktop) => desktop.spawn(python, [fixture("gallery-gtk.py"), "3", "30"]),
  gtk4: (desktop) => desktop.spawn(python, [fixture("gallery-gtk.py"), "4", "30"]),
  qt: (desktop) => desktop.spawn(python, [fixture("gallery-qt.py"), "30"]),
  chromium: (desktop) => openInChromium(desktop, fixture("gallery.html")),
  firefox: (desktop) => openInFirefox(desktop, fixture("gallery.html")),
}

describe.each(Object.entries(galleries))("the gallery in %s", (toolkit, open) => {
  const room = new Room()
  const isWeb = toolkit === "chromium" || toolkit === "firefox"
  let pid: number
  const shows = (element: object) => room.matches({ pid, ...appears(element) })
  const lacks = (element: object) => room.matches({ pid, ...gone(element) })
  const click = (element: object, more = {}) => room.ask("desktop_click", { pid, element, ...more })

  beforeAll(async () => {
    pid = open(room.desktop).pid as number
    await shows(aButton("Last"))
    // A page shows its last button before it has loaded, and proves an absence only afterwards.
    await lacks(aButton("Absent"))
  })

  it("reads each piece of text once, with no gap, password or placeholder character", async () => {
    const { gaps, text } = await room.ask("desktop_read", { pid })
    expect(gaps).toEqual([])
    expect(text.match(/\b(Name|Ada|Agree|Disabled|Far below|Last)\b/g)).toEqual([
      "Name",
      "Ada",
      "Agree",
      "Disabled",
      "Far below",
      "Last",
    ])
    expect(text).not.toMatch(/hunter2|[●•]{3}|\ufffc|\ufeff|Gtk[A-Z]/)
    if (isWeb) expect(text).toContain("Read the terms first 😀.")
  })

  it("titles a field by its label, and gives each control's value", async () => {
    await shows({ role: "text_field", title: "Name", value: "Ada" })
    await shows({ role: "progress_bar", value: "40" })
    await shows({ role: "spin_button", value: "7" })
    await shows({ ...aButton("Disabled"), enabled: false })
    await shows({ role: "password_field", any: true })
    // Qt 5 does not publish a placeholder, nor GTK 4 the choice of this kind of drop-down.
    if (toolkit !== "qt") await shows({ role: "text_field", title: "Search", value: "" })
    if (toolkit !== "gtk4") await shows({ role: "combo_box", value: "Red" })
    if (isWeb)
      await room.matches({
        pid,
        until: "text_equals",
        element: { role: "entry", title: "Rich" },
        text: "rich text\nmore",
      })
  })

  it("takes what is scrolled out of view for shown, and what is folded away for absent", async () => {
    await shows(aButton("Far below"))
    await room.matches({ pid, until: "text_contains", text: isWeb ? "Framed" : "Row 29" })
    for (const title of ["Folded", "Unrevealed", "Bottom card"]) await lacks(aButton(title))
    for (const text of ["Green", "Filtered out"]) await room.matches({ pid, until: "text_gone", text })
  })

  if (!isWeb) {
    it("shows only the page of the chosen tab", async () => {
      await lacks(aButton("On Second"))
      await click({ role: "tab", title: "Second" })
      await shows(aButton("On Second"))
      await lacks(aButton("On First"))
    })
  }

  if (toolkit !== "gtk4") {
    it("picks an item of a closed drop-down", async () => {
      await click({ role: toolkit === "qt" ? "list_item" : "menu_item", title: "Green" })
      await shows({ role: "combo_box", value: "Green" })
    })
  }

  it("sets a number", async () => {
    await room.ask("desktop_type", { pid, element: { role: "spin_button", any: true }, text: "42" })
    await shows({ role: "spin_button", value: "42" })
  })

  if (isWeb) {
    it("types lines into a text area, and no line break into a field", async () => {
      await room.ask("desktop_type", { pid, element: { role: "text_area", title: "Notes" }, text: "first\nsecond" })
      await shows({ role: "text_area", value: "first\nsecond" })
      const element = { role: "text_field", title: "Name" }
      await expect(room.ask("desktop_type", { pid, element, text: "a\nb" })).rejects.toThrow("nothing was sent")
      await shows({ ...element, value: "Ada" })
    })
  }

  it.each(isWeb ? ["Ask", "Alert"] : ["Ask"])(
    "returns from a click on %s, whose modal dialog can be read and answered",
    async (title) => {
      await room.matches({ pid, until: "dialog_gone" })
      await click(aButton(title))
      await room.matches({ pid, until: "dialog_appears" })
      await room.matches({ pid, ...appears(aButton("OK")) }, room.newcomer())
      const { dialogs } = await room.ask("desktop_dialog", { pid })
      expect(dialogs.map((dialog: Json) => dialog.static_texts)).toEqual([
        expect.arrayContaining([title === "Ask" ? "Really?" : "Alerted"]),
      ])
      expect((await room.wait({ pid, ...gone(aButton("Last")), timeout_ms: 200 })).status).toBe("timed_out")
      await click(aButton("OK"))
      await room.matches({ pid, until: "dialog_gone" })
    },
  )
})
