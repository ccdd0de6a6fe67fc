/** What real input must do on every desktop. No test polls for an effect: it has to be there when the call returns. */
import { beforeAll, beforeEach, expect, it } from "vitest"
import { aButton, appears, type Json, patiently, type Room } from "../../packages/native/test/linux/Room.js"
import { Receiver } from "./Receiver.js"

export const anyText = "José Müller, Привет, 日本語 😀👍🏽 ẞ ABC xyz ~!<>|\"'\\ -n"

/** Two windows, of GTK 3 and GTK 4, for all the tests of a file. */
export const usingReceivers = (room: Room) => {
  const apps = {} as { old: Receiver; current: Receiver }
  beforeAll(async () => {
    const [old, current] = await Promise.all([Receiver.start(room, 3, "Old"), Receiver.start(room, 4, "Current")])
    Object.assign(apps, { old, current })
  })
  beforeEach(() => {
    for (const app of Object.values(apps)) app.forget()
  })
  return apps
}

type Receivers = ReturnType<typeof usingReceivers>

export const act = (
  room: Room,
  verb: string,
  { target }: Receiver,
  request: object = {},
  signal?: AbortSignal,
): Promise<Json> => room.asker.ask("desktop_act", { do: verb, ...target, ...request }, signal && { signal })

export const failureOf = (action: Promise<Json>) =>
  action.then(
    (result) => `no failure: ${JSON.stringify(result)}`,
    (error) => String(error.message),
  )

const pad = aButton("Pad")

/** Where the pad's corner lies in its window. */
export const padCorner = async (room: Room, { target }: Receiver) => {
  const [{ bounds }] = (await room.matches({ ...target, ...appears(pad) })).match.matches
  const [window] = (await room.ask("desktop_windows", target)).windows
  return { x: bounds.x - window.bounds.x, y: bounds.y - window.bounds.y, height: bounds.height }
}

export const keys = (room: Room, apps: Receivers, takeFocusAway: () => unknown) => {
  it("any text arrives exactly, in the window that was named, before the call returns", async () => {
    for (const app of [apps.old, apps.current, apps.old]) {
      app.forget()
      expect(await act(room, "key", app, { text: `${anyText}\n\tend` })).toMatchObject({ confirmed: true })
      expect(app.text).toBe(`${anyText}\n\tend`)
    }
    expect(apps.current.text).toBe(`${anyText}\n\tend`)
  })

  it("chords follow the text", async () => {
    await act(room, "key", apps.current, { text: "a", keys: "ctrl+shift+t f5 alt+left ctrl+, page_down" })
    expect(apps.current.chords).toEqual(["a", "<Shift><Control>t", "F5", "<Alt>Left", "<Control>comma", "Page_Down"])
  })

  it("two calls at once do not mix their keys", async () => {
    const [first, second] = ["abcdefghij".repeat(5), "0123456789".repeat(5)]
    const other = room.newcomer().ask("desktop_act", { do: "key", ...apps.current.target, text: second })
    await Promise.all([act(room, "key", apps.old, { text: first }), other])
    expect([apps.old.text, apps.current.text]).toEqual([first, second])
  })

  it("an interrupted call sends nothing more", async () => {
    const stop = new AbortController()
    const typing = failureOf(act(room, "key", apps.old, { text: "z".repeat(5_000) }, stop.signal))
    await expect.poll(() => apps.old.text, patiently).not.toBe("")
    stop.abort()
    await typing
    await act(room, "key", apps.old, { text: "." })
    expect(apps.old.text).toMatch(/^z{1,4000}\.$/)
  })

  it("typing stops when the window loses the focus, and the error owns up to any key that went astray", async () => {
    const typing = failureOf(act(room, "key", apps.old, { text: "z".repeat(5_000) }))
    await expect.poll(() => apps.old.text, patiently).not.toBe("")
    await takeFocusAway()
    const message = await typing
    expect(message).toMatch(/does not have the focus; only the first \d+ of 5000 keys were sent/)
    await act(room, "key", apps.current, { text: "." })
    const strays = apps.current.text.length - 1
    expect(strays).toBeLessThanOrEqual(message.includes("may have reached another window") ? 16 : 0)
  })
}

export const pointer = (room: Room, apps: Receivers) => {
  it.each([
    ["left", 1, [[1, 1]]],
    ["middle", 1, [[2, 1]]],
    ["right", 1, [[3, 1]]],
    [
      "left",
      2,
      [
        [1, 1],
        [1, 2],
      ],
    ],
  ])("a click at a point, %s × %i, lands on that pixel", async (button, clicks, presses) => {
    await act(room, "focus", apps.old)
    const { x, y } = await padCorner(room, apps.old)
    const along = 40 * button.length + 100 * clicks - 100
    await room.ask("desktop_click", { ...apps.old.target, x: x + along, y: y + 20, button, clicks })
    expect(apps.old.got("press")).toEqual(presses.map((press) => [...press, along, 20]))
  })

  it("a button is held down for a moment, as a person holds it", async () => {
    await act(room, "click", apps.old, { element: pad, button: "middle" })
    const [pressedAt, releasedAt] = apps.old.got("button time")
    expect(releasedAt - pressedAt).toBeGreaterThan(10)
  })

  it("two clicks on one point, one call after the other, make no double click", async () => {
    await act(room, "focus", apps.old)
    const { x, y } = await padCorner(room, apps.old)
    for (const _ of [1, 2]) await room.ask("desktop_click", { ...apps.old.target, x: x + 30, y: y + 60 })
    expect(apps.old.got("press")).toEqual(Array(2).fill([1, 1, 30, 60]))
  })

  it("a click on an element brings its window forward", async () => {
    await act(room, "focus", apps.old)
    await room.ask("desktop_click", { ...apps.current.target, element: pad, button: "right" })
    expect(apps.current.got("press")).toMatchObject([[3, 1, expect.any(Number), expect.any(Number)]])
    expect(apps.old.got("press")).toEqual([])
  })

  it("hover moves the pointer onto an element, and presses nothing", async () => {
    await act(room, "hover", apps.old, { element: pad })
    const { height } = await padCorner(room, apps.old)
    await expect.poll(() => Math.abs(apps.old.got("motion").at(-1)?.[1] - height / 2), patiently).toBeLessThan(3)
    expect(apps.old.got("press")).toEqual([])
  })

  it.each(["old", "current"] as const)(
    "a tooltip of the %s GTK does not keep a click from what it covers",
    async (gtk) => {
      const app = apps[gtk]
      await app.tell("tooltip")
      room.afterTest(() => app.tell("no tooltip"))
      await act(room, "hover", app, { element: { role: "text_area", any: true } })
      await expect.poll(() => app.got("tooltip"), patiently).not.toEqual([])
      expect(await act(room, "click", app, { element: pad, button: "right" })).toMatchObject({ confirmed: true })
      expect(app.got("press")).toMatchObject([[3, 1, expect.any(Number), expect.any(Number)]])
    },
  )
}

export const windows = (room: Room, apps: Receivers, minimize = () => apps.old.tell("minimize")) => {
  const windowOf = async ({ target }: Receiver) => (await room.ask("desktop_windows", target)).windows[0]

  it("focus brings a window forward, also one that is minimized", async () => {
    for (const app of [apps.current, apps.old]) {
      expect(await act(room, "focus", app)).toMatchObject({ confirmed: true })
      expect(await windowOf(app)).toMatchObject({ is_key: true })
    }
    await minimize()
    await expect.poll(() => windowOf(apps.old), patiently).toMatchObject({ is_on_screen: false })
    await act(room, "focus", apps.old)
    expect(await windowOf(apps.old)).toMatchObject({ is_key: true, is_on_screen: true })
  })

  // These end the two apps, so they come last.
  it("close asks, and an app that will not go is not killed", async () => {
    await apps.old.tell("stubborn")
    expect(await act(room, "close", apps.old, { timeout_ms: 200 })).toMatchObject({ confirmed: false })
    await expect.poll(() => apps.old.got("close"), patiently).toEqual(["Old"])
    await apps.old.tell("yielding")
    await act(room, "close", apps.old, { expect: { until: "window_gone", timeout_ms: 20_000 } })
    expect(apps.old.got("close")).toEqual(["Old", "Old"])
  })

  it("quit ends an app by closing its windows", async () => {
    const { expect: waited } = await act(room, "quit", apps.current, {
      expect: { until: "app_quit", timeout_ms: 20_000 },
    })
    expect(waited.status).toBe("matched")
    expect(apps.current.got("close")).toEqual(["Current"])
  })
}
