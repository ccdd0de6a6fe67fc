import { Desktop, readLimits, type WindowFacts } from "deskwait/port"
import { expect, it } from "vitest"
import { seeded } from "../../../../test/support/random.js"
import * as Types from "../../src/linux/dbus/Types.js"
import { impostor, type Made, type Reply, references, variant } from "./Impostor.js"
import { aButton, appears, gone, patience, Room, reasonsOf } from "./Room.js"

const room = new Room()
const pid = process.pid

const start = async (objects: (name: string) => Made) => {
  const app = await impostor(room.desktop.accessibilityBusAddress, objects)
  room.afterTest(async () => {
    app.quit()
    await room.matches({ pid, until: "window_gone" })
  })
  await room.matches({ pid, until: "window_appears" })
  return app
}

const frame = (...children: Array<string>): Made => ({ role: "frame", name: "Made up", children })
const numbered = (prefix: string, count: number) => Array.from({ length: count }, (_, index) => `${prefix}${index}`)
const form = (name: string): Made =>
  ({
    window: frame("ok", "field", "secret"),
    ok: { role: "push button", name: "OK" },
    field: { role: "entry", name: "Field" },
  })[name] ?? { role: "password text", text: "hunter2" }

const read = () => room.ask("desktop_read", { pid })

it("a tree that holds itself is read once, with a gap", async () => {
  await start((name) =>
    name === "window" ? frame("loop") : name === "loop" ? { role: "panel", children: ["ok", "window"] } : form("ok"),
  )
  expect((await room.matches({ pid, ...appears(aButton("OK")) })).match.match_count).toBe(1)
  await room.timesOut({ pid, ...gone(aButton("Absent")) }, ["truncated_depth"])
})

it("a child that stays null is a lasting gap with a place, and not a failed read", async () => {
  const tabs = { role: "page tab list", name: "Files", children: ["field", "null"] }
  await start((name) => (name === "window" ? frame("tabs", "ok") : name === "tabs" ? tabs : form(name)))
  const { gaps } = await room.timesOut({ pid, ...gone(aButton("Absent")) }, ["no_accessibility"])
  expect(gaps[0].detail).toContain('the tab_list "Files"')
  await room.matches({ pid, until: "settled" })
})

it("a bottomless tree is read to the depth limit", async () => {
  const app = await start((name) =>
    name === "window" ? frame("0") : { role: "panel", children: [`${Number(name) + 1}`] },
  )
  await room.timesOut({ pid, ...gone(aButton("Absent")) }, ["truncated_depth"])
  expect(Math.max(...app.calls.map(({ object }) => Number(object) || 0))).toBe(readLimits.depth - 1)
})

it("a node with too many children is never asked for them all", async () => {
  const children = numbered("row", readLimits.children + 1)
  const app = await start((name) =>
    name === "window" ? frame("list") : name === "list" ? { role: "list", children } : { role: "separator" },
  )
  expect(`${reasonsOf(await read())}`).toMatch(/^truncated_(children|deadline)/)
  expect(app.calls.filter(({ member, object }) => object === "list" && member === "GetChildren")).toEqual([])
})

it("text past the budget is cut, and proves no absence", async () => {
  const text = `needle${"é".repeat(readLimits.textBytes / 2)}haystack`
  await start((name) => (name === "window" ? frame("editor") : { role: "text", text }))
  await room.matches({ pid, until: "text_contains", text: "needle" })
  await room.timesOut({ pid, until: "text_gone", text: "haystack" }, ["truncated_text"])
})

it("a window with too many elements is read to the limit", async () => {
  await start((name) => {
    if (name === "window") return frame(...numbered("list", 5))
    return name.startsWith("list") ? { role: "list", children: numbered(`of_${name}_`, 4_500) } : { role: "separator" }
  })
  const { runPromise } = room.asker.runtime
  const desktop = await runPromise(Desktop)
  const [window] = (
    await runPromise(desktop.windows((await runPromise(desktop.processes({ pid }, patience))).value, patience))
  ).value
  const { root } = await runPromise(desktop.tree(window as WindowFacts, { fields: [], withinMs: patience }))
  const lists = root?.children ?? []
  expect(1 + lists.length + lists.flatMap(({ children }) => children).length).toBe(readLimits.elements)
  expect(lists.flatMap(({ gaps }) => gaps ?? [])).toMatchObject([{ reason: "truncated_count" }])
})

it("a password field is never asked for its text", async () => {
  const app = await start(form)
  await read()
  await room.ask("desktop_inspect", { pid })
  const asked = app.calls.filter(({ object }) => object === "secret").map(({ member }) => member)
  expect(asked).toContain("GetRole")
  expect(asked.filter((member) => /Text|Character/.test(member))).toEqual([])
})

it("an app that falls silent is unresponsive, and is read again when it answers", async () => {
  const app = await start(form)
  await room.matches({ pid, ...appears(aButton("OK")) })
  app.tamper = () => undefined
  await room.timesOut({ pid, ...gone(aButton("OK")) }, ["unresponsive"])
  app.tamper = (reply) => reply
  await room.matches({ pid, ...appears(aButton("OK")) })
})

it("an action that gets no answer is sent once, and one that is refused says so", async () => {
  const app = await start(form)
  const sent = () => app.calls.filter(({ member }) => member === "DoAction").length
  app.tamper = (reply, member) => (member === "DoAction" ? Types.ints("b", 0) : reply)
  await expect(room.ask("desktop_click", { pid, element: aButton("OK") })).rejects.toThrow("refused")
  app.tamper = (reply) => (sent() > 1 ? undefined : reply)
  const unanswered = await room.ask("desktop_click", { pid, element: aButton("OK") })
  expect(unanswered).toMatchObject({ confirmed: false, note: expect.stringContaining("did not answer") })
  expect(sent()).toBe(2)
})

it("any text reaches the app, and comes back, unchanged", async () => {
  let text = ""
  const app = await start((name) => ({ ...form(name), text }))
  app.tamper = (reply, member) => {
    if (member === "SetTextContents") text = String(app.calls.at(-1)?.args[0])
    return reply
  }
  const random = seeded("marshalling")
  for (let length = 1; length <= 17; length++) {
    const typed = Array.from({ length }, () => random.pick(["a", "'", "$", "ß", "語", "😀"])).join("")
    await room.ask("desktop_type", { pid, element: { role: "text_field", title: "Field" }, text: typed })
    expect(text).toBe(typed)
  }
})

it("replies of the wrong type, or with impossible values, never make a present button gone", async () => {
  const app = await start(form)
  const random = seeded("replies")
  const nonsense: ReadonlyArray<Reply> = [
    Types.strings(""),
    Types.ints("iii", 1, 2, 3),
    Types.ints("u", 0),
    variant(Types.ints("b", 1)),
    variant(Types.ints("i", 2 ** 31 - 1)),
    references("not a bus name", ["/made/ok"]),
    references(":9.999", ["/nobody"]),
    references("", ["/org/a11y/atspi/null"]),
  ]
  app.tamper = (reply) => (random.below(12) === 0 ? random.pick(nonsense) : reply)
  const verdicts = new Set<string>()
  for (let look = 0; look < 150; look++) {
    const result = await room.wait({ pid, ...gone(aButton("OK")), timeout_ms: 0 })
    expect(result.status, JSON.stringify(result)).toBe("timed_out")
    verdicts.add(result.gaps.length > 0 ? "unknown" : "present")
  }
  expect(verdicts).toEqual(new Set(["unknown", "present"]))
  app.tamper = (reply) => reply
  await room.matches({ pid, ...gone(aButton("Absent")) })
})
