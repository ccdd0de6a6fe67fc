/** Each hint costs a look, so these check that the backend sends none that another makes needless. */
import { setTimeout as sleep } from "node:timers/promises"
import { Desktop } from "deskwait/port"
import * as Effect from "effect/Effect"
import { expect, it, vi } from "vitest"
import { Peer } from "../../src/linux/atspi/Peer.js"
import { Accessible } from "../../src/linux/atspi/Protocol.js"
import { button, patience, patiently, Room } from "./Room.js"

const room = new Room()

const group = (id, children) => ({ id, kind: "group", label: id, children })

const launchStill = async (toolkit, widgets) => {
  const app = await room.launch(toolkit, "Hinted", widgets)
  await room.matches({ pid: app.pid, until: "settled", pixels: true, settle_ms: 1_000 })
  const { windows } = await room.ask("desktop_windows", { pid: app.pid })
  const read = (query) =>
    room.asker.runtime.runPromise(
      Effect.flatMap(Desktop, ({ tree }) =>
        tree({ id: windows[0].window_id, pid: app.pid }, { fields: ["title"], withinMs: patience, ...query }),
      ),
    )
  return { app, read }
}

const flatten = (element) => (element ? [element, ...element.children.flatMap(flatten)] : [])

it("tells once that it is listening to the desktop, however many sources that takes", async () => {
  await launchStill("gtk3", [button("Save")])
  const { hints } = await room.listen({ kind: "desktop" })
  await sleep(500)
  expect(hints).toHaveLength(1)
})

it("names the container that a widget has grown, and not those that grew with it", async () => {
  const inner = group("Inner", [button("Shown"), { ...button("Hidden"), hidden: true }])
  const { app, read } = await launchStill("adwaita", [button("First"), group("Outer", [button("Beside"), inner])])
  const { hints } = await room.listen({ kind: "elements", pid: app.pid })
  await app.set("Hidden", { hidden: false })
  const titlesNear = async () => {
    const { root } = await read({ mayMiss: true, near: hints.flatMap(({ near }) => near ?? []) })
    return flatten(root).map(({ title }) => title)
  }
  await expect.poll(titlesNear, patiently).toContain("Hidden")
  await sleep(500)
  expect(await titlesNear()).not.toContain("Beside")
})

it("reads an element once, though hints name both it and what holds it", async () => {
  const { read } = await launchStill("gtk3", [button("First"), group("Outer", [button("Save")])])
  const elements = flatten((await read({})).root)
  const [outer, save] = ["Outer", "Save"].map((sought) => elements.find(({ title }) => title === sought).ref)
  const send = vi.spyOn(Peer.prototype, "send")
  room.afterTest(() => vi.restoreAllMocks())
  const { root } = await read({ mayMiss: true, near: [save, outer] })
  expect(flatten(root).filter(({ ref }) => ref === save)).toHaveLength(1)
  const named = send.mock.calls.filter(([{ path }, { method }]) => method === Accessible.name && save.endsWith(path))
  expect(named).toHaveLength(1)
})
