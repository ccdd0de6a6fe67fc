/** Pages so long that a search asks for titles first, and reads the rest only of what could match. */
import { Desktop } from "deskwait/port"
import * as Effect from "effect/Effect"
import { beforeAll, describe, expect, it } from "vitest"
import { aButton, appears, patience } from "../Room.js"
import type { Tab } from "./Tab.js"

const buttons = (count: number, label: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => `<div><button>${label(index)}</button></div>`).join("")

const page = `
  <div style="height:0;overflow:hidden"><button>Pay</button><button>Folded</button></div>
  <button id="first">Pay</button>
  <button hidden>Pay</button>
  <a href="#">Pay</a>
  <button role="switch" aria-checked="true">Pay</button>
  <iframe title="Pay" srcdoc="<button id='framed'>Pay</button>"></iframe>
  ${buttons(300, (index) => `Seat ${index}.`)}
  ${buttons(40, () => "Remove")}
  <button id="last" aria-label="  Pay " disabled>$</button>`

export const longCases = (tab: Tab) =>
  describe("on a long page", () => {
    beforeAll(async () => {
      await tab.show(page)
      await tab.has({ role: "button", identifier: "framed" })
    })

    const candidatesFor = (roles) =>
      tab.room.asker.runtime.runPromise(
        Effect.gen(function* () {
          const desktop = yield* Desktop
          const apps = (yield* desktop.apps(patience)).value.filter(({ pid }) => pid === tab.app.pid)
          const [window] = (yield* desktop.windows(apps, patience)).value
          const query = { roles, fields: ["title"], mayMiss: true, titlesFirst: true, withinMs: patience } as const
          return (yield* desktop.tree(window, query)).candidates
        }),
      )

    it("gives only the titles of very many elements, and a tree of a few", async () => {
      expect((await candidatesFor(["button"])).map(({ title }) => title)).toContain("Seat 299.")
      expect(await candidatesFor(["link"])).toBeUndefined()
    })

    it.each([
      ["a title that hidden elements and other roles share", aButton("Pay"), 4],
      ["a title and a state", { ...aButton("Pay"), enabled: false }, 1],
      ["a part of a title", { role: "button", title_contains: "Seat 29" }, 11],
      ["a title that many have", aButton("Remove"), 40],
    ])("finds by %s just what a whole search finds", async (_, element, count) => {
      const ask = async (timeout_ms) => {
        const { match } = await tab.room.matches({ ...tab.app, ...appears(element), inspect: false, timeout_ms })
        return match
      }
      // A wait with no time has only its last look, which takes no shortcut.
      const [quick, whole] = [await ask(patience), await ask(0)]
      expect(quick).toEqual(whole)
      expect(quick.match_count).toBe(count)
    })

    it("does not find what a folded panel holds", async () => {
      const result = await tab.room.wait({ ...tab.app, ...appears(aButton("Folded")), timeout_ms: 500 })
      expect(result.status).toBe("timed_out")
    })
  })
