import { setTimeout as sleep } from "node:timers/promises"
import { beforeEach, expect, it } from "vitest"
import { aButton, aField, aGroup, briefly, button, field, group, patience, type Scene } from "../Scene.js"

export const actionCases = (scene: Scene) => {
  let earlier = 0
  beforeEach(async () => {
    earlier = (await scene.app.presses()).length
  })
  const presses = async () => (await scene.app.presses()).slice(earlier)
  const pressed = (...ids: Array<string>) => expect.poll(presses, { timeout: patience, interval: 10 }).toEqual(ids)

  const idOf = async (element: object) => {
    const { inspection } = await scene.matches({ until: "element_appears", element })
    return { snapshot: inspection.snapshot_id, element_id: inspection.elements[0].id }
  }

  /** Presses arrive in order, so if a later one is the only one, the refused click pressed nothing. */
  const expectRefusal = async (request: Record<string, unknown>, reason: string, why: RegExp) => {
    await expect(scene.ask("desktop_click", request)).rejects.toMatchObject({
      reason,
      message: expect.stringMatching(why),
    })
    await scene.add(button("witness", "Witness"))
    await scene.ask("desktop_click", { element: aButton("Witness") })
    await pressed("witness")
  }

  it("clicks by the id that element_appears gave", async () => {
    await scene.show(button("keep", "Keep"), button("discard", "Discard"))
    const { element } = await scene.ask("desktop_click", await idOf(aButton("Discard")))
    expect(element).toMatchObject({ role: "button", title: "Discard" })
    await pressed("discard")
  })

  it("clicks by matcher, once exactly one enabled element in the scope matches", async () => {
    await scene.show(
      group("one", "First", button("a", "Ship")),
      group("two", "Second", button("b", "Ship", { enabled: false })),
    )
    const click = scene.ask("desktop_click", {
      element: aButton("Ship"),
      scope: aGroup("Second"),
      timeout_ms: patience,
    })
    await sleep(briefly)
    await scene.app.set("b", { enabled: true })
    await click
    await pressed("b")
  })

  it("toggles a check box with a click", async () => {
    await scene.show({ id: "agree", kind: "checkbox", label: "Agree" })
    const element = { role: "check_box", title: "Agree" }
    await scene.ask("desktop_click", { element })
    await scene.matches({ until: "element_appears", element: { ...element, checked: true }, inspect: false })
  })

  it("types by matcher and by id, replacing the value", async () => {
    await scene.show(field("name", "Full name", "Someone else"))
    const element = aField("Full name")
    await scene.ask("desktop_type", { element, text: "Ada Lovelace" })
    await scene.matches({ until: "text_equals", element, text: "Ada Lovelace" })
    await scene.ask("desktop_type", { ...(await idOf(element)), text: "Zo\u00eb" })
    await scene.matches({ until: "text_equals", element, text: "Zo\u00eb" })
    await scene.ask("desktop_type", { element, text: "" })
    await scene.matches({ until: "text_equals", element, text: "" })
  })

  it("types a password without repeating it", async () => {
    await scene.show({ id: "secret", kind: "password", label: "Passphrase" })
    const result = await scene.ask("desktop_type", { element: scene.aPassword("Passphrase"), text: "hunter2" })
    expect(result.element.role).toBe("password_field")
    expect(JSON.stringify([result, await scene.ask("desktop_read")])).not.toContain("hunter2")
  })

  it("refuses an id whose element has gone", async () => {
    await scene.show(button("discard", "Discard"))
    const id = await idOf(aButton("Discard"))
    await scene.app.remove("discard")
    await scene.caughtUp()
    await expectRefusal(id, "stale_snapshot", /Discard/)
  })

  it("refuses an id whose element has another label now", async () => {
    await scene.show(button("toggle", "Follow"))
    const id = await idOf(aButton("Follow"))
    await scene.app.set("toggle", { label: "Block" })
    await scene.matches({ until: "element_appears", element: aButton("Block"), inspect: false })
    await expectRefusal(id, "stale_snapshot", /Follow/)
  })

  it("refuses a matcher that fits two elements", async () => {
    await scene.show(button("a", "Delete"), button("b", "Delete"))
    await expectRefusal({ element: aButton("Delete"), timeout_ms: briefly }, "action_failed", /\b2\b/)
  })

  it("refuses a disabled element, by id and by matcher", async () => {
    await scene.show(button("next", "Next step", { enabled: false }))
    const why = /disabled|not enabled/
    await expect(scene.ask("desktop_click", await idOf(aButton("Next step")))).rejects.toThrow(why)
    await expectRefusal({ element: aButton("Next step"), timeout_ms: briefly }, "action_failed", why)
  })

  it("expect takes its baseline before the action", async () => {
    await scene.show(field("name", "Full name", "Before"))
    const element = aField("Full name")
    const result = await scene.ask("desktop_type", { element, text: "X", expect: { until: "text_changes", element } })
    expect(result.expect).toMatchObject({ status: "matched", match: { before: "Before" } })
  })

  it("expect waits out a spinner that shows 150 ms after the click", async () => {
    await scene.show(button("submit", "Submit"))
    const spinner = { role: "progress_bar", title: "Working" }
    const click = scene.ask("desktop_click", {
      element: aButton("Submit"),
      expect: { until: "element_gone", element: spinner, appear_ms: 10_000, timeout_ms: patience },
    })
    await pressed("submit")
    await sleep(150)
    await scene.add({ id: "spinner", kind: "progress", label: "Working", value: "10" })
    await scene.matches({ until: "element_appears", element: spinner, inspect: false, stable_ms: 600 })
    expect(await Promise.race([click, "still waiting"])).toBe("still waiting")
    await scene.app.remove("spinner")
    expect((await click).expect).toMatchObject({ status: "matched", match: { seen: true } })
  })

  it("runs a workflow that types, clicks and picks the branch that holds", async () => {
    await scene.show(field("name", "Full name"), button("submit", "Submit"))
    const steps = [
      { name: "form", until: "window_appears", pid: scene.app.pid },
      { do: "type", in: "form", element: aField("Full name"), text: "Grace" },
      { do: "click", in: "form", element: aButton("Submit") },
      {
        any: [
          { name: "thanked", until: "text_contains", in: "form", text: "Thanks, Grace" },
          { name: "refused", until: "dialog_appears", in: "form", fail: true },
        ],
      },
    ]
    const running = scene.asker.ask("desktop_workflow", { steps })
    await pressed("submit")
    await scene.add({ id: "thanks", kind: "label", label: "Thanks, Grace" })
    const result = await running
    expect(result.status, JSON.stringify(result)).toBe("matched")
    expect(result.steps.at(-1).branch).toBe("thanked")
  })
}
