import { expect, it } from "vitest"
import { aButton, aField, aGroup, button, field, group, label, type Scene } from "../Scene.js"

export const textCases = (scene: Scene) => {
  it("text_contains times out with the window's text, and matches once it changes", async () => {
    await scene.show(label("status", "Uploading photos"))
    const request = { until: "text_contains", text: "Upload complete" }
    expect((await scene.timesOut(request)).last_observation.text).toContain("Uploading photos")
    const { match } = await scene.matches(request, () => scene.app.set("status", { label: "Upload complete." }))
    expect(match.text).toContain("Upload complete.")
  })

  it("text_equals compares the whole value of one element", async () => {
    await scene.show(field("name", "Full name", "Ada Lovelace"))
    const request = { until: "text_equals", element: aField("Full name"), text: "Ada" }
    expect((await scene.timesOut(request)).last_observation.text).toBe("Ada Lovelace")
    const { match } = await scene.matches(request, () => scene.app.set("name", { value: "Ada" }))
    expect(match.text).toBe("Ada")
  })

  it("text_equals sees a field become empty", async () => {
    await scene.show(field("name", "Full name", "Ada"))
    const request = { until: "text_equals", element: aField("Full name"), text: "" }
    expect((await scene.matches(request, () => scene.app.set("name", { value: "" }))).match.text).toBe("")
  })

  it("text_equals reads a progress bar as a percentage, or says that it can't", async () => {
    await scene.show({ id: "upload", kind: "progress", label: "Upload", value: "29" })
    const request = { until: "text_equals", element: { role: "progress_bar", title: "Upload" }, text: "100" }
    if (scene.traits.valuelessProgress) return void (await scene.timesOut(request, ["no_accessibility"]))
    expect((await scene.timesOut(request)).last_observation.text).toBe("29")
    await scene.matches(request, () => scene.app.set("upload", { value: "100" }))
  })

  it("text_equals accepts what desktop_read gave for a scope", async () => {
    await scene.show(group("card", "Card", label("who", "Grace"), field("city", "City", "Arlington")))
    const scope = aGroup("Card")
    const { text } = await scene.ask("desktop_read", { scope })
    expect((await scene.matches({ until: "text_equals", scope, text })).match.text).toContain("Arlington")
  })

  it("text_equals cannot tell when two elements match", async () => {
    await scene.show(field("one", "Amount", "1"), field("two", "Amount", "2"))
    await scene.timesOut({ until: "text_equals", element: aField("Amount"), text: "1" }, ["ambiguous"])
  })

  it("text_changes times out on still text, and reports what the text was before", async () => {
    await scene.show(button("count", "Tick 0"))
    const request = { until: "text_changes", element: { role: "button", title_contains: "Tick" } }
    expect((await scene.timesOut(request)).last_observation.text).toBe("Tick 0")
    // It keeps changing, because a busy machine may take its baseline after the first change.
    const { match } = await scene.matches(request, async () => void scene.tick("count", 100))
    expect(match.before).toMatch(/^Tick \d+$/)
    expect(Number(match.text.slice(5))).toBeGreaterThan(Number(match.before.slice(5)))
  })

  it("text_changes takes an explicit baseline", async () => {
    await scene.show(field("name", "Full name", "Ada"))
    const request = { until: "text_changes", element: aField("Full name"), from: "Ada" }
    const { match } = await scene.matches(request, () => scene.app.set("name", { value: "Grace" }))
    expect(match).toMatchObject({ before: "Ada", text: "Grace" })
  })

  it("text_gone times out while the text shows, and matches once it is hidden", async () => {
    await scene.show(label("status", "Loading results"))
    const request = { until: "text_gone", text: "Loading results" }
    expect((await scene.timesOut(request)).last_observation.text).toContain("Loading results")
    await scene.matches(request, () => scene.app.set("status", { hidden: true }))
  })

  it("matches typographic and decomposed text with its plain form", async () => {
    await scene.show(label("status", "Can\u2019t reach the cafe\u0301\u2026"), button("ok", "\u200fGot\u00a0it"))
    await scene.matches({ until: "text_contains", text: "Can't reach the caf\u00e9..." })
    await scene.matches({ until: "text_equals", element: aButton("Got it"), text: "Got it" })
    await scene.timesOut({ until: "text_gone", text: "Got it" })
  })
}
