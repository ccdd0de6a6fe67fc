/** What was seen can go beside gaps that stood elsewhere, and what is only out of sight has not gone. */
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { openInChromium } from "../../../../scripts/lib/private-desktop.mjs"
import { aButton, appears, aText, fixture, gone, patience, python, Room, reasonsOf } from "./Room.js"

const room = new Room()

const click = async (app: object, title: string, expected: object) =>
  (await room.ask("desktop_click", { ...app, element: aButton(title), expect: expected })).expect

const expectGone = async (app: object, title: string, request: object) => {
  const result = await click(app, title, { timeout_ms: patience, ...request })
  expect(result, JSON.stringify(result)).toMatchObject({ status: "matched", match: { seen: true } })
}

const loadingGone = [[{ until: "text_gone", text: "Loading" }], [gone({ role: "progress_bar", any: true })]]

describe.each([
  ["GTK 4.8", {}],
  ["GTK 4.18", { debian13: true }],
])("in %s, beside a canvas and a long list", (_, options) => {
  const open = async () => {
    const app = room.own(room.desktop.spawn(python, [fixture("beside.py")], options))
    await room.matches({ ...app, ...appears(aText("Row 0.")) })
    return app
  }

  it.each(loadingGone)("what was seen goes: %j", async (request) => {
    await expectGone(await open(), "Stop", request)
  })

  it("the window settles, and a row that is scrolled away has not gone", async () => {
    const app = await open()
    expect(reasonsOf(await room.matches({ ...app, until: "settled" }))).toContain("virtualized")
    const result = await click(app, "Scroll", { until: "text_gone", text: "Row 5.", timeout_ms: 2_000 })
    expect(result.status).toBe("timed_out")
    expect(reasonsOf(result)).toContain("virtualized")
  })
})

describe("in Chromium", () => {
  const open = async (html: string) => {
    const file = join(room.desktop.home, "page.html")
    writeFileSync(file, `<!doctype html><title>Page</title>${html}`)
    const app = room.own(openInChromium(room.desktop, file))
    await room.matches({ ...app, ...appears(aButton("Start")) })
    return app
  }

  it("beside a canvas and a long grid, a field is filled and what was seen goes", async () => {
    const app = await open(`
      <input aria-label=Name><progress id=bar></progress><p id=note>Loading</p>
      <button onclick=bar.remove()>Start</button><button onclick=note.remove()>Finish</button>
      <button onclick=row.remove()>Scroll</button><canvas width=500 height=300></canvas>
      <div role=grid aria-rowcount=1000>
        <div role=row id=row><div role=gridcell>First</div></div><div role=row><div role=gridcell>Second</div></div>
      </div>`)
    const name = { role: "text_field", title: "Name" }
    await room.ask("desktop_type", { ...app, element: name, text: "Ada" })
    await room.matches({ ...app, until: "text_equals", element: name, text: "Ada" })
    await expectGone(app, "Start", gone({ role: "progress_bar", any: true }))
    await expectGone(app, "Finish", { until: "text_gone", text: "Loading" })
    const scrolled = await click(app, "Scroll", { ...gone({ role: "cell", title: "First" }), timeout_ms: 2_000 })
    expect([scrolled.status, ...reasonsOf(scrolled)]).toEqual(["timed_out", "virtualized"])
  })

  it("a second modal dialog goes while the first stays, and the first is not gone for being covered", async () => {
    const app = await open(`
      <button onclick=first.showModal()>Start</button>
      <dialog id=first aria-label=First>
        <progress id=bar></progress><button onclick=bar.remove()>Stop</button><button onclick=second.showModal()>More</button>
      </dialog>
      <dialog id=second aria-label=Second><button onclick=second.close()>OK</button></dialog>`)
    await click(app, "Start", { until: "dialog_appears", title: "First", timeout_ms: patience })
    await expectGone(app, "Stop", gone({ role: "progress_bar", any: true }))
    const covered = await click(app, "More", { until: "dialog_gone", title: "First", timeout_ms: 2_000 })
    expect(covered.status).toBe("timed_out")
    await room.timesOut({ ...app, until: "dialog_gone", title: "First" }, ["obscured"])
    await expectGone(app, "OK", { until: "dialog_gone", title: "Second" })
  })
})
