/** GTK 4.8 announces no new widget, so every hint here is the poller's. */
import { setTimeout as sleep } from "node:timers/promises"
import { expect, it, vi } from "vitest"
import { Peer } from "../../src/linux/atspi/Peer.js"
import { Accessible } from "../../src/linux/atspi/Protocol.js"
import { Drawings } from "../../src/linux/hints/Drawings.js"
import { Session } from "../../src/linux/Session.js"
import { button, patiently, Room } from "./Room.js"

const room = new Room()

const listenTo = async () => {
  const app = await room.launch("gtk4", "Silent")
  const { hints } = await room.listen({ kind: "elements", pid: app.pid })
  await room.matches({ pid: app.pid, until: "settled", pixels: true, settle_ms: 1_000 })
  room.afterTest(() => vi.restoreAllMocks())
  return { app, hints }
}

it("asks a window that draws nothing about once a second", async () => {
  await listenTo()
  const send = vi.spyOn(Peer.prototype, "send")
  const began = performance.now()
  await sleep(2_500)
  const asked = send.mock.calls.flatMap(([{ path }, { method }]) => (method === Accessible.children ? [path] : []))
  const rounds = asked.filter((path) => path === asked[0]).length
  // Without following the drawings, there would be about twenty a second.
  expect(rounds).toBeLessThan((4 * (performance.now() - began)) / 1_000)
})

it("notices a change of which no drawing tells, as under another window", async () => {
  vi.spyOn(Drawings.prototype, "expect").mockResolvedValue(true)
  const { app, hints } = await listenTo()
  hints.length = 0
  await app.add("main", button("New"))
  await expect.poll(() => hints.some(({ near }) => near !== undefined), patiently).toBe(true)
})

it("is told of the next drawing in each window that it follows, time after time", async () => {
  const app = await room.launch("gtk4", "First")
  await app.open({ id: "other", title: "Second", widgets: [button("Other")] })
  await room.matches({ pid: app.pid, title: "Second", until: "settled", pixels: true })
  const { windows } = await room.ask("desktop_windows", { pid: app.pid })
  const session = new Session(room.desktop.env)
  const ended = new AbortController()
  room.afterTest(() => ended.abort() ?? session.close())
  const onDrawn = vi.fn()
  const drawings = new Drawings(session, onDrawn, ended.signal)
  for (const label of ["Once", "Again"]) {
    // The window in front comes last, since the first that is followed is the easy case.
    expect(await drawings.expect(windows.map(({ window_id }) => window_id).toReversed())).toBe(true)
    onDrawn.mockClear()
    await app.set("Other", { label })
    await expect.poll(() => onDrawn.mock.calls.length, patiently).toBeGreaterThan(0)
    await room.matches({ pid: app.pid, title: "Second", until: "settled", pixels: true })
  }
})
