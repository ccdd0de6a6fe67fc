import { expect, it } from "vitest"
import type { Json } from "../../support/ask.js"
import { aButton, aGroup, button, field, group, label, mainTitle, type Scene } from "../Scene.js"

export const elementCases = (scene: Scene) => {
  const appears = (element: object, more = {}) => ({ until: "element_appears", element, inspect: false, ...more })
  const gone = (element: object, more = {}) => ({ until: "element_gone", element, ...more })

  it("element_appears matches once the element is added", async () => {
    const { match } = await scene.matches(appears(aButton("Publish")), () => scene.add(button("publish", "Publish")))
    expect(match).toMatchObject({ match_count: 1, matches: [{ role: "button", title: "Publish" }] })
  })

  it("element_appears times out with certainty, and names a near miss", async () => {
    await scene.show(button("publish", "Publish"))
    const { last_observation } = await scene.timesOut(appears(aButton("publish")))
    expect(last_observation).toMatchObject({ matches: [], match_count: 0 })
    expect(JSON.stringify(last_observation.near_misses)).toContain("Publish")
  })

  it("element_gone times out while the element is there, and matches once it is removed", async () => {
    await scene.show(button("cancel", "Cancel upload"))
    const { last_observation } = await scene.timesOut(gone(aButton("Cancel upload")))
    expect(last_observation).toMatchObject({ match_count: 1, matches: [{ title: "Cancel upload" }] })
    await scene.matches(gone(aButton("Cancel upload")), () => scene.app.remove("cancel"))
  })

  it("element_gone matches beside a label that never stops changing", async () => {
    await scene.show(label("clock", "Tick 0"), button("cancel", "Cancel upload"))
    scene.tick("clock")
    await scene.matches(gone(aButton("Cancel upload")), () => scene.app.remove("cancel"))
  })

  it("element_gone keeps its window when the title that picked it changes", async () => {
    await scene.show(button("cancel", "Cancel upload"))
    const waiting = scene.matches(gone(aButton("Cancel upload"), { title_contains: mainTitle }), async () => {
      // Looks that begin after the wait's first one, so it has picked its window by the time they end.
      await scene.timesOut(gone(aButton("Cancel upload"), { title_contains: mainTitle }))
      await scene.app.retitle("main", "Another name")
      scene.afterwards(async () => {
        await scene.app.retitle("main", mainTitle)
        await scene.matches({ until: "window_appears", title_contains: mainTitle })
      })
      await scene.matches({ until: "window_appears", title_contains: "Another name" })
      await scene.timesOut(gone(aButton("Cancel upload")))
      await scene.timesOut(gone(aButton("Cancel upload")))
      expect(await Promise.race([waiting, "still waiting"])).toBe("still waiting")
      await scene.app.remove("cancel")
    })
    await waiting
  })

  it("finds each kind of widget by its portable role, with its value", async () => {
    await scene.show(
      label("greeting", "Good morning"),
      field("name", "Full name", "Ada"),
      { id: "notes", kind: "area", label: "Notes", value: "one\ntwo" },
      { id: "agree", kind: "checkbox", label: "Agree" },
      { id: "upload", kind: "progress", label: "Upload", value: "40" },
    )
    const area = { role: "text_area", title: "Notes", value: "one\ntwo" }
    if (scene.traits.unmarkedAreas) await scene.timesOut(appears(area), ["no_accessibility"])
    for (const element of [
      { role: "static_text", title: "Good morning" },
      { role: "text_field", title: "Full name", value: "Ada" },
      scene.traits.unmarkedAreas ? { ...area, role: "text_field" } : area,
      { role: "check_box", title: "Agree" },
      { role: "progress_bar", title: "Upload", ...(!scene.traits.valuelessProgress && { value: "40" }) },
    ]) {
      const { match } = await scene.matches(appears(element))
      expect(match).toMatchObject({ match_count: 1, matches: [element] })
    }
  })

  it("accepts AX and AT-SPI role names, and parts of titles and values", async () => {
    await scene.show(button("publish", "Publish draft"), field("name", "Full name", "Ada Lovelace"))
    for (const element of [
      { role: "AXButton", title: "Publish draft" },
      { role: "push button", title_contains: "sh dra" },
      { role: "text_field", value_contains: "Lovel" },
    ]) {
      expect((await scene.matches(appears(element))).match.match_count).toBe(1)
    }
  })

  it("finds an element by identifier where the toolkit has them", async () => {
    await scene.show(button("publish", "Publish"))
    const [found] = (await scene.matches(appears(aButton("Publish")))).match.matches
    expect(found.identifier ?? undefined).toEqual(scene.identifierOf("publish"))
    const request = appears({ role: "button", identifier: found.identifier ?? "publish" })
    if (scene.traits.noIdentifiers) expect((await scene.timesOut(request)).last_observation.match_count).toBe(0)
    else expect((await scene.matches(request)).match.matches).toMatchObject([{ title: "Publish" }])
  })

  it("counts every match and lists twenty, also those scrolled out of view", async () => {
    const rows = Array.from({ length: 60 }, (_, index) => button(`row${index}`, `Row ${index}`))
    await scene.show(group("rows", "Rows", ...rows))
    const { match } = await scene.matches(appears({ role: "button", title_contains: "Row " }))
    expect(match.match_count).toBe(60)
    expect(match.matches.map((each: Json) => each.title)).toEqual(rows.slice(0, 20).map((row) => row.label))
    await scene.timesOut(gone(aButton("Row 59")))
  })

  it("waits for a button to be enabled", async () => {
    await scene.show(button("next", "Next step", { enabled: false }))
    await scene.matches(appears(aButton("Next step", { enabled: false })))
    await scene.timesOut(appears(aButton("Next step", { enabled: true })))
    await scene.matches(appears(aButton("Next step", { enabled: true })), () =>
      scene.app.set("next", { enabled: true }),
    )
  })

  it("waits for a box to be checked", async () => {
    await scene.show({ id: "agree", kind: "checkbox", label: "Agree" })
    const checked = appears({ role: "check_box", title: "Agree", checked: true })
    await scene.timesOut(checked)
    await scene.matches(checked, () => scene.app.set("agree", { checked: true }))
  })

  it("takes a hidden element, and one in a hidden group, for absent", async () => {
    await scene.show(button("retry", "Retry", { hidden: true }), group("extras", "Extras", button("more", "More")))
    await scene.timesOut(appears(aButton("Retry")))
    await scene.matches(appears(aButton("Retry")), () => scene.app.set("retry", { hidden: false }))
    await scene.matches(gone(aButton("More")), () => scene.app.set("extras", { hidden: true }))
  })

  it("looks only inside a scope, which survives being rebuilt", async () => {
    await scene.show(group("inbox", "Inbox", button("a", "Archive")), group("drafts", "Drafts", label("b", "Empty")))
    const scope = aGroup("Drafts")
    await scene.timesOut(appears(aButton("Archive"), { scope }))
    await scene.matches(gone(aButton("Archive"), { scope }))
    const { match } = await scene.matches(appears(aButton("Archive"), { scope }), async () => {
      await scene.app.remove("drafts")
      await scene.add(group("drafts", "Drafts", button("b", "Archive")))
    })
    expect(match.match_count).toBe(1)
  })

  it("does not take a missing or ambiguous scope for absence", async () => {
    await scene.show(group("one", "Twin", label("a", "First")), group("two", "Twin", label("b", "Second")))
    await scene.timesOut(gone(aButton("Archive"), { scope: aGroup("Nowhere") }), ["scope_missing"])
    await scene.timesOut(gone(aButton("Archive"), { scope: aGroup("Twin") }), ["ambiguous"])
  })

  it("tells rows apart by the text inside them", async () => {
    await scene.show(
      group("one", "Order", label("a", "Apples"), button("shipA", "Ship", { enabled: false })),
      group("two", "Order", label("b", "Pears"), button("shipB", "Ship")),
    )
    const shippable = (text: string) =>
      appears(aButton("Ship", { enabled: true }), { scope: { ...aGroup("Order"), contains_text: text } })
    await scene.matches(shippable("Pears"))
    await scene.timesOut(shippable("Apples"))
  })

  it("matches plain text against invisible marks and no-break spaces", async () => {
    await scene.show(button("five", "\u200e5"), button("size", "10\u00a0MB left"))
    for (const title of ["5", "10 MB left"]) {
      await scene.matches(appears(aButton(title)))
      await scene.timesOut(gone(aButton(title)))
    }
  })

  it("never shows or matches a password", async () => {
    const secret = "hunter2-secret"
    await scene.show({ id: "secret", kind: "password", label: "Passphrase", value: secret })
    const found = await scene.matches({ until: "element_appears", element: scene.aPassword("Passphrase") })
    expect(found.match.matches).toMatchObject([{ role: "password_field" }])
    const answers = [
      found,
      await scene.timesOut(appears({ role: "text_field", value_contains: "hunter2" })),
      await scene.timesOut({ until: "text_contains", text: "hunter2" }),
      await scene.ask("desktop_read"),
      await scene.ask("desktop_inspect", { scope: aGroup("Case"), screenshot: false }),
      await scene.ask("get_app_state", { scope: aGroup("Case") }),
    ]
    expect(JSON.stringify(answers)).not.toContain(secret)
  })

  it("holds out for stable_ms", async () => {
    await scene.show(button("publish", "Publish"))
    const { elapsed_ms } = await scene.matches(appears(aButton("Publish"), { stable_ms: 250 }))
    expect(elapsed_ms).toBeGreaterThanOrEqual(250)
  })

  it("with appear_ms, counts absence only after that long, and says that nothing was seen", async () => {
    const result = await scene.matches(gone(aButton("Never shown"), { appear_ms: 250 }))
    expect(result.elapsed_ms).toBeGreaterThanOrEqual(250)
    expect(result.match.seen).toBe(false)
  })
}
