import { expect, it } from "vitest"
import { aGroup, label, type Scene } from "../Scene.js"

export const settlingCases = (scene: Scene) => {
  // Far longer than the pause between ticks, even on a busy machine.
  const settle_ms = 1000

  it("settled matches a still window after the quiet period", async () => {
    await scene.show(label("status", "All done"))
    const result = await scene.matches({ until: "settled", settle_ms: 200 })
    expect(result.elapsed_ms).toBeGreaterThanOrEqual(200)
    expect(result.match.element_count).toBeGreaterThanOrEqual(3)
  })

  it("settled times out while a label changes, though a scope beside it settles", async () => {
    await scene.show(label("clock", "Tick 0"), {
      id: "still",
      kind: "group",
      label: "Still",
      children: [label("a", "A")],
    })
    scene.tick("clock")
    const [result] = await Promise.all([
      scene.ask("desktop_wait", { until: "settled", settle_ms, timeout_ms: 1300 }),
      scene.matches({ until: "settled", settle_ms: 200, scope: aGroup("Still") }),
    ])
    expect(result.status).toBe("timed_out")
  })

  it("get_app_state with settle_ms reads the window as it is once it stops changing", async () => {
    await scene.show(label("clock", "Tick 0"))
    const stop = scene.tick("clock")
    const reading = scene.ask("get_app_state", { settle_ms, scope: aGroup("Case") })
    await scene.matches({ until: "text_gone", text: "Tick 0", stable_ms: 300 })
    const lastLabel = await stop()
    const { state, settle } = await reading
    expect(settle.settled).toBe(true)
    expect(settle.waited_ms).toBeGreaterThanOrEqual(settle_ms)
    expect(state).toContain(lastLabel)
  })

  it("settle_ms on another condition lets the window settle after the match", async () => {
    const request = { until: "text_contains", text: "Results are in", settle_ms: 200 }
    const { settle } = await scene.matches(request, () => scene.add(label("status", "Results are in")))
    expect(settle.settled).toBe(true)
    expect(settle.waited_ms).toBeGreaterThanOrEqual(200)
  })
}
