// Locators on an app that was looked up beforehand, with the waits that ask least of an element.
import { App, TimeoutError } from "@crowecawcaw/xa11y"
import { serve } from "./serve.js"

const roles = { button_appears: "button", button_gone: "button", window_appears: "window", dialog_appears: "dialog" }
const apps = new Map<number, App>()

serve({
  attach: async (pid) => void apps.set(pid, await App.byPid(pid, { timeout: 30_000 })),
  async wait({ pid, until, title, timeoutMs }) {
    const locator = (apps.get(pid) as App).locator(`${roles[until]}[name="${title}"]`)
    try {
      await locator[until === "button_gone" ? "waitDetached" : "waitAttached"](timeoutMs / 1000)
      return true
    } catch (error) {
      if (error instanceof TimeoutError) return false
      throw error
    }
  },
})
