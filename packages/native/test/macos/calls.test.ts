/** The figures in docs/macos.md: how many messages an app is sent. */
import { beforeEach, expect, it } from "vitest"
import { button, group, label, node } from "./support/App.js"
import { Desk } from "./support/Desk.js"

const desk = new Desk()

const callsOf = async (look: () => Promise<unknown>) => {
  desk.mac.calls = []
  await look()
  return desk.mac.calls.length
}

/** The first time, and every time after. */
const costs = async (look: () => Promise<unknown>) => [await callsOf(look), await callsOf(look)]

beforeEach(() => {
  // With the window and its two title-bar buttons, 39 elements.
  const row = () => group(label("Name"), node("AXTextField", { AXValue: "Ada" }), button("Clear"))
  desk.app.open("Form", Array.from({ length: 9 }, row))
})

it("apps and processes cost an app nothing", async () => {
  expect(await costs(() => desk.ask("desktop_apps"))).toEqual([0, 0])
})

it("a list of windows costs one call, and one a window", async () => {
  expect(await costs(() => desk.windows())).toEqual([3, 2])
})

/** The window and its nine groups, which a first read lists a second time. */
const containers = 10

it("a search for a button costs one call an element, and at first one more for each container", async () => {
  const window = await desk.front()
  expect(await costs(() => desk.tree(window, { roles: ["button"], fields: ["title"] }))).toEqual([39 + containers, 39])
})

it("a read of every field costs one call an element, and at first one more for each value", async () => {
  const window = await desk.front()
  const fields = ["title", "description", "value", "identifier", "bounds"] as const
  expect(await costs(() => desk.tree(window, { fields }))).toEqual([39 + containers + 18, 39])
})

it("one element by itself costs one call", async () => {
  const window = await desk.front()
  const root = (await desk.tree(window)).root?.children[2]?.ref
  expect(await costs(() => desk.tree(window, { root, rootOnly: true }))).toEqual([1, 1])
})

it("a table is counted before its rows are fetched, and its columns are not entered", async () => {
  const cell = node("AXCell")
  const table = node("AXTable", {}, node("AXRow", {}, cell), node("AXColumn", { AXChildren: [cell] }))
  desk.app.open("Table", [node("AXScrollArea", {}, table)])
  await desk.tree(await desk.front(), { fields: [] })
  const asked = desk.mac.calls.filter(({ names, token }) => token === table.token && names?.includes("AXChildren"))
  expect(asked.map(({ call }) => call)).toEqual(["count", "range", "count", "range"])
  await callsOf(async () => desk.tree(await desk.front(), { fields: [] }))
  expect(desk.mac.calls.filter(({ token }) => token === cell.token)).toHaveLength(1)
})
