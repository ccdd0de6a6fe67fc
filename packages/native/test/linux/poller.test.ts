/** GTK 4.8 announces no new widget, only the new size of its container. A hint that names the widget is the poller's. */
import { setTimeout as sleep } from "node:timers/promises"
import { Desktop } from "deskwait/port"
import * as Effect from "effect/Effect"
import { expect, it, vi } from "vitest"
import { Activity } from "../../src/linux/apps/Activity.js"
import { Peer } from "../../src/linux/atspi/Peer.js"
import { Accessible } from "../../src/linux/atspi/Protocol.js"
import { Drawings } from "../../src/linux/hints/Drawings.js"
import { Session } from "../../src/linux/Session.js"
import { button, patience, patiently, Room } from "./Room.js"

const room = new Room()

const listenTo = async () => {
  const app = await room.launch("gtk4", "Silent")
  const { hints } = await room.listen({ kind: "elements", pid: app.pid })
  await room.matches({ pid: app.pid, until: "settled", pixels: true, settle_ms: 1_000 })
  room.afterTest(() => vi.restoreAllMocks())
  return { app, hints }
}

/** A poller that never rested for longer than it must would make about twenty. */
const roundsASecond = async () => {
  const send = vi.spyOn(Peer.prototype, "send")
  const began = performance.now()
  await sleep(2_500)
  const asked = send.mock.calls.flatMap(([{ path }, { method }]) => (method === Accessible.children ? [path] : []))
  return (1_000 * asked.filter((path) => path === asked[0]).length) / (performance.now() - began)
}

const lastWorked = () => vi.spyOn(Activity.prototype, "lastAt", "get")

it("asks an app that works and draws nothing about once a second", async () => {
  lastWorked().mockImplementation(() => performance.now())
  await listenTo()
  expect(await roundsASecond()).toBeLessThan(4)
})

it("leaves an idle app alone where no drawing tells, as on Wayland", async () => {
  vi.spyOn(Drawings.prototype, "expect").mockResolvedValue(false)
  lastWorked().mockReturnValue(0)
  await listenTo()
  expect(await roundsASecond()).toBeLessThan(1)
})

it.each([
  ["under another window", true],
  ["on Wayland", false],
])("names a new widget of which no drawing tells, as %s", async (_, isDrawingFollowed) => {
  vi.spyOn(Drawings.prototype, "expect").mockResolvedValue(isDrawingFollowed)
  // Otherwise the change could, very rarely, fall within one of the poller's own rounds, and go unnoticed.
  vi.spyOn(Activity.prototype, "excusing").mockImplementation((read) => read())
  const { app, hints } = await listenTo()
  hints.length = 0
  await app.add("main", button("New"))
  const { windows } = await room.ask("desktop_windows", { pid: app.pid })
  const titleOf = async ({ near }) => {
    const query = { root: near, rootOnly: true, fields: ["title"], withinMs: patience }
    const read = Effect.flatMap(Desktop, ({ tree }) => tree({ id: windows[0].window_id, pid: app.pid }, query))
    return (await room.asker.runtime.runPromise(read)).root?.title
  }
  await expect.poll(() => Promise.all(hints.map(titleOf)), patiently).toContain("New")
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
