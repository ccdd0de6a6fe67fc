/** Patterns, counts and what has changed, on real apps. Core's own tests have the rules in full. */
import { createInterface } from "node:readline"
import { describe, expect, it } from "vitest"
import { finished, start } from "../e2e/Product.js"
import type { Json } from "../support/ask.js"
import { type LinuxStage, linuxStage } from "../support/linux-stage.js"
import { aButton, aGroup, button, field, group, label, Scene } from "./Scene.js"

const linesOf = ({ state }: Json) => state.split("\n").filter(Boolean)

describe.each(["gtk3", "qt6", "chromium"] as const)("on %s", { timeout: 120_000 }, (toolkit) => {
  const scene = new Scene(() => linuxStage(toolkit), {})
  const freeze = async () => {
    await scene.app.freeze()
    return scene.afterwards(() => scene.app.thaw())
  }

  it("a pattern gives its groups, and a timeout tells what the content read", async () => {
    await scene.show(label("status", "Preparing"), field("total", "Total", "EUR 12.50"))
    const copied = { until: "text_matches", pattern: "^Copied (?<done>\\d+) of (\\d+)$" }
    const { history, note } = await scene.timesOut(copied)
    // A browser's window begins with its toolbar, which would fill the quotation.
    for (const told of [note, history.at(-1)]) expect(told).toMatch(/it reads ".*Preparing/)

    const { match } = await scene.matches(copied, () => scene.app.set("status", { label: "Copied 3 of 17" }))
    expect(match).toEqual({ text: "Copied 3 of 17", groups: { 1: "3", 2: "17", done: "3" } })
    const amount = await scene.matches({ until: "element_appears", element: { value_matches: "^EUR ([\\d.]+)$" } })
    expect(amount.match).toMatchObject({ match_count: 1, groups: { 1: "12.50" } })
    await scene.matches({ until: "text_gone", pattern: "Copied \\d" }, () => scene.app.remove("status"))
  })

  it("a count follows the app, nth picks by place, and no upper bound holds while the app hangs", async () => {
    await scene.show(...["a", "b", "c"].map((id) => button(id, "Remove")))
    const removes = { until: "element_appears", element: aButton("Remove"), inspect: false }
    await scene.matches({ ...removes, min_count: 4 }, () => scene.add(button("d", "Remove")))
    await scene.matches({ ...removes, max_count: 3 }, () => scene.app.remove("a"))
    await scene.ask("desktop_click", { element: aButton("Remove", { nth: 2 }) })
    await expect.poll(() => scene.app.presses(), { timeout: 30_000 }).toEqual(["c"])

    await freeze()
    await scene.timesOut({ ...removes, min_count: 0, max_count: 9 }, ["unresponsive"])
  })

  it("of 500 elements, the few that changed are listed, with ids to act on", async () => {
    const filler = Array.from({ length: 500 }, (_, index) => button(`filler${index}`, `Line ${index}`))
    await scene.show({ id: "agree", kind: "checkbox", label: "Agree" }, group("long", "Long", ...filler))
    const { changes } = await scene.ask("desktop_click", { element: { title: "Agree" }, changes: true })
    expect(linesOf(changes)).toContainEqual(expect.stringMatching(/^~ \[\d+\] check_box "Agree" .*not checked/))
    // The focus may have moved to it, from something else.
    expect(linesOf(changes).length, changes.state).toBeLessThanOrEqual(3)

    await scene.app.remove("filler300")
    await scene.app.set("filler400", { label: "Changed" })
    await scene.show(button("undo", "Undo"))
    const since = await scene.ask("get_app_state", { since: changes.snapshot_id })
    expect(linesOf(since).filter((line: string) => !line.includes("Beat"))).toEqual([
      expect.stringMatching(/^- \[\d+\] button "Line 300"/),
      expect.stringMatching(/^~ \[\d+\] button "Changed".*, was "Line 400"$/),
      expect.stringMatching(/^\+ \[\d+\] button "Undo"/),
    ])
    expect(since.state).not.toContain("Application.")
    await scene.ask("desktop_click", { snapshot: since.snapshot_id, element_id: since.added[0] })
    await expect.poll(() => scene.app.presses(), { timeout: 30_000 }).toContain("undo")
  })

  it("nothing is removed while the app hangs, and a removal is listed once it answers", async () => {
    await scene.show(button("going", "Going"))
    const whole = await scene.ask("get_app_state", { scope: aGroup("Case"), screenshot: false })
    await scene.app.remove("going")
    await scene.caughtUp()
    const thaw = await freeze()
    const blind = await scene.ask("get_app_state", { since: whole.snapshot_id })
    expect([blind.removed, blind.gaps[0].reason]).toEqual([[], "unresponsive"])
    await thaw()
    await scene.caughtUp()
    const seeing = await scene.ask("get_app_state", { since: blind.snapshot_id })
    expect(linesOf(seeing)).toEqual([expect.stringMatching(/^- \[\d+\] button "Going"/)])
  })

  it("deskwait watch prints each change, and ends when nobody reads on", async () => {
    await scene.show(label("status", "Idle"))
    const args = ["watch", "--pid", `${scene.app.pid}`, "--scope", JSON.stringify(aGroup("Case")), "--json"]
    const watch = start((scene.stage as LinuxStage).desktop.env, args)
    scene.afterwards(async () => watch.kill())
    const lines = createInterface({ input: watch.stdout })[Symbol.asyncIterator]()
    const next = async () => JSON.parse((await lines.next()).value)

    expect((await next()).added).toContainEqual(expect.objectContaining({ title: "Idle" }))
    await scene.add(button("stop", "Stop"))
    expect(await next()).toMatchObject({ added: [{ title: "Stop" }], removed: [], changed: [], gaps: [] })
    await scene.app.set("stop", { enabled: false })
    expect((await next()).changed).toMatchObject([{ before: { is_enabled: true }, after: { is_enabled: false } }])
    await scene.app.remove("stop")
    expect((await next()).removed).toMatchObject([{ title: "Stop" }])

    watch.stdout.destroy()
    scene.tick("status")
    expect(await finished(watch)).toMatchObject({ code: 0, stderr: "" })
  })
})
