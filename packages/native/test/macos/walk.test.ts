import { setTimeout as sleep } from "node:timers/promises"
import { type Element, readLimits } from "deskwait/port"
import * as Effect from "effect/Effect"
import { describe, expect, it } from "vitest"
import * as Attributes from "../../src/macos/Attributes.js"
import * as Connection from "../../src/macos/Connection.js"
import * as Protocol from "../../src/macos/Protocol.js"
import * as Trees from "../../src/macos/Trees.js"
import { button, group, label, type Node, node } from "./support/App.js"
import { aButton, all, appears, Desk, gone, patience } from "./support/Desk.js"
import { helperPath } from "./support/platform.js"

const desk = new Desk()

const gapsIn = (root: Element | undefined) => all(root).flatMap(({ gaps = [] }) => gaps.map(({ reason }) => reason))
const times = <A>(length: number, make: (index: number) => A) => Array.from({ length }, (_, index) => make(index))

describe("a tree that changes under the walk", () => {
  it("a button that is rebuilt just before it is read is found", async () => {
    const old = button("Stop")
    desk.app.open("Notes", [group(old)])
    desk.mac.beforeCall = (_, target) => target === old && old.replaceWith(button("Stop"))
    const { root } = await desk.tree(await desk.front())
    expect(all(root).map(({ title }) => title)).toContain("Stop")
    expect(gapsIn(root)).toEqual([])
  })

  it("a button that is always rebuilt first is never gone", async () => {
    let current = button("Stop")
    desk.app.open("Notes", [group(current)])
    desk.mac.beforeCall = (_, target) => {
      if (target === current) current = current.replaceWith(button("Stop"))
    }
    await desk.timesOut(gone(aButton("Stop")), ["incomplete_read"])
  })

  it("a button that outlives its container is found in the next one", async () => {
    const [stop, doomed] = [button("Stop"), label("Doomed")]
    const container = group(stop, doomed)
    desk.app.open("Notes", [container])
    desk.mac.beforeCall = (_, target) => target === doomed && container.replaceWith(group(stop.detach()))
    expect(all((await desk.tree(await desk.front())).root).map(({ title }) => title)).toContain("Stop")
  })

  it("a button that moves to a part already read is found", async () => {
    const stop = button("Stop")
    const [early, late] = [group(), group(stop)]
    desk.app.open("Notes", [early, late])
    const window = await desk.front()
    await desk.tree(window)
    desk.mac.beforeCall = (_, target) => target === late && stop.parent === late && early.add(stop.detach())
    expect(all((await desk.tree(window)).root).map(({ title }) => title)).toContain("Stop")
  })
})

describe("bounds on a read", () => {
  const gapsOf = async (...content: ReadonlyArray<Node>) => {
    desk.app.open("Large", content)
    const { gaps, root } = await desk.tree(await desk.front())
    expect(gaps).toEqual([])
    return gapsIn(root)
  }

  it("names a cycle", async () => {
    const loop = group()
    loop.attributes.AXChildren = [group(), loop]
    expect(await gapsOf(loop)).toEqual(["incomplete_read"])
  })

  it("names the depth", async () => {
    expect(await gapsOf(times(2_000, () => group()).reduce((inner, outer) => outer.add(inner)))).toEqual([
      "truncated_depth",
    ])
  })

  it("names the text", async () => {
    expect(await gapsOf(label("é".repeat(readLimits.textBytes)))).toEqual(["truncated_text"])
  })

  /** Asks the helper itself, which takes any limits, and whose reply is then awaited however late it is. */
  const readWithin = async (withinMs: number, limits: Partial<Protocol.TreeQuery["limits"]>) => {
    const window = await desk.front()
    const query = { fields: ["title"], withinMs } as const
    const asked = { ...Attributes.query(window, query), limits: { ...readLimits, ...limits } }
    const reply = await Connection.open(helperPath).pipe(
      Effect.flatMap(({ ask }) => ask(Protocol.tree({ pid: window.pid, query: asked }), withinMs)),
      Effect.scoped,
      Effect.provide(desk.system.platform),
      Effect.runPromise,
    )
    return (await Trees.assemble(window, query, reply)).root
  }

  it.each([
    ["truncated_count", { elements: 10 }, 10],
    ["truncated_children", { children: 10 }, 14],
  ])("names the limit behind %s", async (reason, limits, length) => {
    desk.app.open("Large", [node("AXList", {}, ...times(30, () => label("Row")))])
    const root = await readWithin(patience, limits)
    expect(gapsIn(root)).toEqual([reason])
    expect(all(root)).toHaveLength(length)
  })

  it("names the deadline, and keeps what it read", async () => {
    const slow = times(2_000, () => label("Slow"))
    desk.app.open("Large", [button("First"), ...slow])
    desk.mac.beforeCall = (_, target) => slow.includes(target as Node) && sleep(20)
    const root = await readWithin(2_000, {})
    expect(gapsIn(root)).toEqual(["truncated_deadline"])
    expect(all(root).map(({ title }) => title)).toContain("First")
  })

  it("a table that exposes only some of its rows is virtualized", async () => {
    const rows = times(5, (index) => node("AXRow", {}, button(`Row ${index}`)))
    desk.app.open("Orders", [node("AXTable", { AXARIARowCount: 100_000 }, ...rows)])
    await desk.matches(appears(aButton("Row 4")))
    await desk.timesOut(gone(aButton("Row 5")), ["virtualized"])
  })

  it("a window that never published anything proves nothing, and one that was emptied does", async () => {
    const title = label("Terminal")
    const { node: window } = desk.app.open("Terminal", [title], { AXTitleUIElement: title })
    await desk.timesOut(gone(aButton("Stop")), ["no_accessibility"])
    const stop = button("Stop")
    window.add(stop)
    await desk.timesOut(gone(aButton("Stop")))
    await desk.matches(gone(aButton("Stop")), () => stop.destroy())
  })
})
