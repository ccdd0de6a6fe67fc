import { expect, it } from "vitest"
import { aButton, patiently } from "../Room.js"
import type { Tab } from "./Tab.js"

/** These come last, since a browser then offers to save the password. */
export const inputCases = (tab: Tab) => {
  if (tab.isWebKit) {
    it("sends no keys while a widget outside the page has the focus", async () => {
      await tab.show('<label>Secret <input type="password" id="field"></label>')
      const { bounds } = (await tab.has(aButton("Outside"))).match.matches[0]
      await tab.room.desktop.run("xdotool", ["mousemove", `${bounds.x + 9}`, `${bounds.y + 9}`, "click", "1"])
      await tab.has({ ...aButton("Outside"), focused: true })
      const request = { ...tab.app, element: { role: "password_field", title: "Secret" }, text: "hunter2" }
      // WebKit may take the focus for its view. If it does not, the keys would go to the button.
      const isTyped = await tab.room.ask("desktop_type", request).then(
        () => true,
        () => false,
      )
      await expect.poll(() => tab.browser.run("field.value"), patiently).toBe(isTyped ? "hunter2" : "")
    })
  }

  if (tab.engine === "Chromium") {
    it("is decisive while a drop-down is open", async () => {
      await tab.show('<select aria-label="Fruit"><option>Apple</option><option>Pear</option></select>')
      const { bounds } = (await tab.has({ role: "combo_box", title: "Fruit" })).match.matches[0]
      await tab.room.desktop.run("xdotool", ["mousemove", `${bounds.x + 9}`, `${bounds.y + 9}`, "click", "1"])
      tab.room.afterTest(() => tab.room.desktop.run("xdotool", ["key", "Escape"]))
      await tab.holds("Pear")
      await tab.lacks("Absent")
    })
  }

  it("places an element on the screen, and never shows a password that was typed", async () => {
    await tab.show(
      '<label>Secret <input type="password" id="field"></label><button id="go" onclick="go.textContent = `Hit`">Aim</button>',
    )
    const { height, width, x, y } = (await tab.has(aButton("Aim"))).match.matches[0].bounds
    await tab.browser.takesInput()
    await tab.room.desktop.run("xdotool", ["mousemove", `${x + (width >> 1)}`, `${y + (height >> 1)}`, "click", "1"])
    await tab.has(aButton("Hit"))
    await tab.room.ask("desktop_type", {
      ...tab.app,
      element: { role: "password_field", title: "Secret" },
      text: "hunter3",
    })
    await expect.poll(() => tab.browser.run("field.value"), patiently).toBe("hunter3")
    expect(JSON.stringify(await tab.room.ask("get_app_state", tab.app))).not.toContain("hunter3")
  })
}
