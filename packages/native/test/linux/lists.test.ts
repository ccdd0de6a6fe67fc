import { setTimeout as sleep } from "node:timers/promises"
import { describe, expect, it } from "vitest"
import { aButton, appears, aText, button, fixture, gone, patiently, python, Room, reasonsOf } from "./Room.js"

const room = new Room()

const gallery = async (...args: Array<string>) => {
  const app = room.own(room.desktop.spawn(python, args))
  await room.matches({ ...app, ...appears(aButton("Last")) })
  return app
}

describe("a list of 100,000 rows", () => {
  it("in GTK 4 has rows that are found, and the rest are virtualized", async () => {
    const app = await gallery(fixture("gallery-gtk.py"), "4", "100000")
    await room.matches({ ...app, ...appears(aText("Row 100")) })
    await room.timesOut({ ...app, ...gone(aText("Row 99999")) }, ["virtualized"])
  })

  it.each([
    ["GTK 3", "cell", [fixture("gallery-gtk.py"), "3", "100000"]],
    ["Qt", "list_item", [fixture("gallery-qt.py"), "100000"]],
  ])("in %s hides rows, but nothing else", async (_, role, args) => {
    const app = await gallery(...args)
    await room.matches({ ...app, ...gone(aButton("Absent")) })
    await room.matches({ ...app, ...appears({ role, title: "Row 100" }) })
    const result = await room.wait({ ...app, ...gone({ role, title: "Row 99999" }), timeout_ms: 0 })
    expect(result.status).toBe("timed_out")
    expect(`${reasonsOf(result)}`).toMatch(/^truncated_/)
  })
})

it("2,000 slow rows leave a read cut short with what it has", async () => {
  const app = await gallery(fixture("gallery-qt.py"), "2000", "slow")
  const result = await room.wait({ ...app, until: "text_gone", text: "Row 1999", timeout_ms: 0 })
  expect(result).toMatchObject({ status: "timed_out", gaps: [{ reason: "truncated_deadline" }] })
  expect(result.last_observation.text).toContain("Ada")
})

describe.each(["gtk3", "gtk4", "qt", "chromium"] as const)("in %s", (toolkit) => {
  it("a button that is rebuilt, or handed from one group to another, is never gone", async () => {
    const groups = ["left", "right"].map((id) => ({ id, kind: "group" as const, label: id }))
    const app = await room.launch(toolkit, "Restless", [button("Rebuilt"), ...groups])
    await app.add("left", { ...button("Handed"), id: "0" })
    await room.matches({ pid: app.pid, ...appears(aButton("Handed")) })
    const waits = Promise.all(
      ["Rebuilt", "Handed"].map((title) => room.wait({ pid: app.pid, ...gone(aButton(title)), timeout_ms: 2_500 })),
    )
    for (let turn = 1; (await Promise.race([waits, sleep(20)])) === undefined; turn++) {
      await app.rebuild("Rebuilt")
      await app.add(turn % 2 === 1 ? "right" : "left", { ...button("Handed"), id: `${turn}` })
      await app.remove(`${turn - 1}`)
    }
    expect((await waits).map(({ status }) => status)).toEqual(["timed_out", "timed_out"])
  })

  it("adding and removing a widget each bring a hint, announced or not", async () => {
    const app = await room.launch(toolkit, "Quiet")
    const { hints } = await room.listen({ kind: "elements", pid: app.pid })
    for (const change of [() => app.add("main", button("New")), () => app.remove("New")]) {
      await room.ask("desktop_read", { pid: app.pid })
      await sleep(200)
      hints.length = 0
      await change()
      await expect.poll(() => hints.some(({ near }) => near !== undefined), patiently).toBe(true)
    }
  })
})

it("in Qt, a button that takes over a deleted label's path is found", async () => {
  const app = await room.launch("qt", "Reused", [button("Ready"), { id: "label", kind: "label", label: "Old" }])
  await app.remove("label")
  await app.add("main", button("New"))
  await room.matches({ pid: app.pid, ...appears(aButton("New")) })
})
