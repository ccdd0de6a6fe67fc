import { decode } from "fast-png"
import { expect, it, vi } from "vitest"
import type { Json } from "../../support/ask.js"
import { aButton, aGroup, button, field, group, label, mainTitle, patience, type Scene } from "../Scene.js"

export const readCases = (scene: Scene) => {
  it("desktop_apps lists the app, with a target for the next call", async () => {
    const { apps } = await scene.asker.ask("desktop_apps")
    const app = apps.find((each: Json) => each.pid === scene.app.pid)
    expect(app).toMatchObject({ name: expect.stringMatching(/./), target: { pid: scene.app.pid } })
    expect(await scene.ask("desktop_apps", app.target)).toMatchObject({ apps: [app], gaps: [] })
  })

  it("desktop_windows lists the one window, with a target for the next call", async () => {
    const { windows, gaps } = await scene.ask("desktop_windows")
    const { pid } = scene.app
    expect(gaps).toEqual([])
    expect(windows).toMatchObject([
      { pid, window_title: scene.titled(mainTitle), is_on_screen: true, is_minimized: false },
    ])
    const [{ target, window_id, bounds }] = windows
    expect(target).toEqual({ pid, window: window_id })
    if (scene.traits.hiddenScreen) expect(bounds).toBeNull()
    else expect(Math.min(bounds.width, bounds.height)).toBeGreaterThan(0)
    expect((await scene.ask("desktop_read", target)).text).toContain("Beat")
  })

  it("desktop_read gives each shown piece once, in reading order", async () => {
    await scene.show(
      label("first", "Alpha"),
      field("second", "Second", "Bravo"),
      group("inner", "Inner", button("third", "Charlie"), button("unseen", "Unseen", { hidden: true })),
      { id: "fourth", kind: "checkbox", label: "Delta" },
    )
    for (const request of [{}, { scope: aGroup("Case") }]) {
      const { text, gaps } = await scene.ask("desktop_read", request)
      expect(gaps).toEqual([])
      expect(text.match(/Alpha|Bravo|Charlie|Unseen|Delta/g)).toEqual(["Alpha", "Bravo", "Charlie", "Delta"])
      expect(text.includes("Beat")).toBe(!("scope" in request))
    }
  })

  it("a read of a window that is not there is not_found", async () => {
    await expect(scene.ask("desktop_read", { title: "No such window" })).rejects.toMatchObject({ reason: "not_found" })
  })

  it("desktop_inspect gives elements with ids, states and places", async () => {
    await scene.show(button("upper", "Upper"), button("lower", "Lower", { enabled: false }))
    const inspect = async () => {
      const result = await scene.ask("desktop_inspect", { scope: aGroup("Case"), screenshot: false })
      const [upper, lower] = ["Upper", "Lower"].map((title) =>
        result.elements.find((each: Json) => each.role === "button" && each.title === title),
      )
      if (!scene.traits.hiddenScreen) expect(upper.bounds.y).toBeLessThan(lower.bounds.y)
      return { ...result, upper, lower }
    }
    // A toolkit publishes a widget at once, and gives it its place only with the next frame.
    const { snapshot_id, elements, gaps, upper, lower } = await vi.waitFor(inspect, { timeout: patience })
    expect(gaps).toEqual([])
    expect(snapshot_id).toBeTruthy()
    expect(new Set(elements.map((each: Json) => each.id)).size).toBe(elements.length)
    expect(upper).toMatchObject({ is_enabled: true, native_role: expect.stringMatching(/button/i) })
    expect(lower).toMatchObject({ is_enabled: false })
    expect(upper.identifier ?? undefined).toEqual(scene.identifierOf("upper"))
    if (scene.traits.hiddenScreen) return expect(upper.bounds).toBeNull()

    const [{ bounds: frame }] = (await scene.ask("desktop_windows")).windows
    const widestPadding = 20
    for (const { x, y, width, height } of [upper.bounds, lower.bounds]) {
      const margins = [x - frame.x, y - frame.y, frame.x + frame.width - x - width, frame.y + frame.height - y - height]
      expect(Math.min(...margins), JSON.stringify({ frame, x, y, width, height })).toBeGreaterThanOrEqual(
        scene.traits.shiftedBounds ? -widestPadding : 0,
      )
    }
  })

  it("desktop_inspect adds a PNG of the window where the system allows one, unless told not to", async () => {
    const { pid } = scene.app
    expect((await scene.asker.askWithImage("desktop_inspect", { pid, screenshot: false })).image).toBeUndefined()
    const { result, image } = await scene.asker.askWithImage("desktop_inspect", { pid })
    expect(result.elements.length).toBeGreaterThan(0)
    expect(image === undefined).toBe(scene.traits.hiddenScreen === true)
    if (image) expect(decode(image).width).toBeGreaterThan(0)
  })

  it("element_appears gives the id of a match that lies past the 200th element", async () => {
    const rows = Array.from({ length: 210 }, (_, index) => label(`row${index}`, `Row ${index}`))
    await scene.show(group("rows", "Rows", ...rows, button("last", "Load more")))
    const unscoped = await scene.ask("desktop_inspect", { screenshot: false })
    expect(unscoped.elements).toHaveLength(200)

    const { inspection } = await scene.matches({ until: "element_appears", element: aButton("Load more") })
    expect(inspection.elements).toMatchObject([{ title: "Load more" }])
    await scene.ask("desktop_click", { snapshot: inspection.snapshot_id, element_id: inspection.elements[0].id })
    await expect.poll(async () => (await scene.app.presses()).at(-1), { timeout: 10_000 }).toBe("last")
  })

  it("a snapshot's element serves as a scope, even after it is rebuilt", async () => {
    await scene.show(group("inbox", "Inbox", button("a", "Archive")), group("drafts", "Drafts", label("b", "Empty")))
    const { inspection } = await scene.matches({ until: "element_appears", element: aGroup("Drafts") })
    const scope = { snapshot: inspection.snapshot_id, element: inspection.elements[0].id }
    const request = { until: "element_appears", element: aButton("Archive"), scope, inspect: false }
    await scene.timesOut(request)
    await scene.matches(request, async () => {
      await scene.app.remove("drafts")
      await scene.add(group("drafts", "Drafts", button("b", "Archive")))
    })
  })

  it("get_app_state gives one element a line, which no label can forge", async () => {
    await scene.show(button("plain", "Plain"), field("tricky", "Tricky", "red \u001b[31m"), {
      id: "lines",
      kind: "area",
      label: "Lines",
      value: "first\nforged",
    })
    const { state, snapshot_id } = await scene.ask("get_app_state", { scope: aGroup("Case") })
    const lines: Array<string> = state.split("\n")
    expect(snapshot_id).toBeTruthy()
    expect(lines.find((line) => line.includes("Plain"))).toContain("button")
    expect(lines.find((line) => line.includes("forged"))).toContain("Lines")
    expect(state).not.toContain("\u001b")
  })
}
