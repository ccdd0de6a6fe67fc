/** Pages that change while they are searched. */
import { Desktop } from "deskwait/port"
import * as Effect from "effect/Effect"
import { expect, it } from "vitest"
import { aButton, gone, patience, patiently } from "../Room.js"
import type { Tab } from "./Tab.js"

const buttons = Array.from({ length: 100 }, (_, index) => `<button>Seat ${index}.</button>`).join("")

const rotate = `setInterval(() => {
  const all = [...document.querySelectorAll("button")]
  const labels = all.map((each) => each.textContent)
  all.forEach((each, index) => (each.textContent = labels[(index + 37) % all.length]))
}, 20)`

export const movingCases = (tab: Tab) => {
  const searchesOnce = () =>
    tab.room.asker.runtime.runPromise(
      Effect.gen(function* () {
        const desktop = yield* Desktop
        const apps = yield* desktop.apps(patience)
        const windows = yield* desktop.windows(
          apps.value.filter(({ pid }) => pid === tab.app.pid),
          patience,
        )
        const query = { roles: ["button"], fields: ["title"], withinMs: patience } as const
        return (yield* desktop.tree(windows.value[0], query)).wasRechecked
      }),
    )

  it("trusts one search only while its finds keep their labels, and never loses a label that moves", async () => {
    await tab.show(buttons)
    await expect.poll(searchesOnce, patiently).toBe(true)
    await tab.browser.run(rotate)
    await expect.poll(searchesOnce, patiently).toBe(false)
    const result = await tab.room.wait({ ...tab.app, ...gone(aButton("Seat 99.")), timeout_ms: 1_500 })
    expect(result.status).toBe("timed_out")
  })
}
