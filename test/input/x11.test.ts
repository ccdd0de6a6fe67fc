import { once } from "node:events"
import { describe, expect, it } from "vitest"
import { patiently, Room } from "../../packages/native/test/linux/Room.js"
import { signal } from "../../scripts/lib/processes.mjs"
import { start } from "../e2e/Product.js"
import { act, anyText, failureOf, keys, padCorner, pointer, usingReceivers, windows } from "./everywhere.js"
import { Receiver } from "./Receiver.js"

const room = new Room()
const apps = usingReceivers(room)

const run = (command: string, ...args: Array<string>) => room.desktop.run(command, args)
const keyMap = () => run("xkbcomp", room.desktop.env.DISPLAY as string, "-")
const idOf = async ({ target }: Receiver) => String((await room.ask("desktop_windows", target)).windows[0].window_id)

keys(room, apps, async () => run("wmctrl", "-i", "-a", await idOf(apps.current)))
pointer(room, apps)

describe("the user's keyboard", () => {
  it.each([
    ["a Russian layout", ["ru"], []],
    ["a French one, with dead keys and shifted digits", ["fr"], []],
    ["the second of two layouts", ["us,ru", "-option", "grp:sclk_toggle"], ["key", "ISO_Next_Group"]],
    ["Caps Lock", ["us"], ["key", "Caps_Lock"]],
  ])("text and chords are exact under %s, which is left as it was", async (_, layout, toggle) => {
    /** What the user's own keys type. */
    const byHand = async () => {
      apps.old.forget()
      await run("xdotool", "key", "38", "key", "65")
      await expect.poll(() => apps.old.text, patiently).toMatch(/ $/)
      return apps.old.text
    }
    await act(room, "focus", apps.old)
    await run("setxkbmap", ...layout)
    if (toggle.length > 0) await run("xdotool", ...toggle)
    room.afterTest(async () => {
      if (toggle.length > 0) await run("xdotool", ...toggle)
      await run("setxkbmap", "us", "-option", "")
    })
    const before = [await byHand(), await keyMap()]
    apps.old.forget()
    await act(room, "key", apps.old, { text: `${anyText} ^1`, keys: "ctrl+s" })
    expect([apps.old.text, apps.old.chords.at(-1)]).toEqual([`${anyText} ^1`, "<Control>s"])
    expect([await byHand(), await keyMap()]).toEqual(before)
  })

  it("a modifier that is held changes nothing", async () => {
    await run("xdotool", "keydown", "ctrl", "keydown", "shift")
    await act(room, "key", apps.current, { text: "abc é" })
    expect(apps.current.text).toBe("abc é")
  })

  const cjk = String.fromCodePoint(...Array.from({ length: 3_000 }, (_, index) => 0x4e00 + index))

  /** The command line, once it is in the middle of typing with lent keys. */
  const typist = async () => {
    const child = start(room.desktop.env, ["key", "--pid", String(apps.old.target.pid), "--text", cjk])
    room.own(child)
    await expect.poll(() => apps.old.text, patiently).not.toBe("")
    return child
  }

  it("Ctrl+C in the middle leaves the key map as it was", async () => {
    const before = await keyMap()
    const child = await typist()
    expect(await keyMap()).not.toBe(before)
    child.kill("SIGINT")
    await once(child, "exit")
    expect(await keyMap()).toBe(before)
    expect(cjk.slice(0, 2_000).startsWith(apps.old.text)).toBe(true)
  })

  it("another process waits its turn, gets it when the holder is killed, and takes back its keys", async () => {
    const before = await keyMap()
    const child = await typist()
    const next = act(room, "key", apps.old, { text: "next" })
    const typed = apps.old.text.length
    await expect.poll(() => apps.old.text.length, patiently).toBeGreaterThan(typed + 100)
    child.kill("SIGKILL")
    await next
    expect(apps.old.text).toMatch(/^[^a-z]+next$/)
    expect(await keyMap()).toBe(before)
  })
})

it("8,000 characters have all arrived when the call returns", async () => {
  const text = "The quick brown fox. ".repeat(381)
  await act(room, "key", apps.current, { text })
  expect(apps.current.text).toBe(text)
})

it("an app that stops reading gets no more keys than one run", async () => {
  const typing = failureOf(act(room, "key", apps.old, { text: "z".repeat(5_000) }))
  await expect.poll(() => apps.old.text, patiently).not.toBe("")
  signal(apps.old.target.pid, "SIGSTOP")
  const message = await typing.finally(() => signal(apps.old.target.pid, "SIGCONT"))
  const [, sent] = /the app stopped reading its keys; only the first (\d+) of/.exec(message) ?? []
  await expect.poll(() => apps.old.text.length, patiently).toBe(Number(sent))
})

it("keys are refused while another app's menu holds the keyboard, and reach an app's own menu", async () => {
  await act(room, "focus", apps.current)
  await apps.old.tell("menu")
  expect(await failureOf(act(room, "key", apps.current, { text: "x" }))).toMatch(
    /grabbed the keyboard.*nothing was sent/,
  )
  await act(room, "key", apps.old, { keys: "escape" })
  await act(room, "key", apps.current, { text: "free" })
  expect(apps.current.text).toBe("free")
})

it("a window with no tree takes keys, and a click is refused where it stays on top of another", async () => {
  const lid = await Receiver.start(room, 3, "Lid", { NO_AT_BRIDGE: "1" })
  room.afterTest(() => act(room, "close", lid))
  await act(room, "key", lid, { text: "é" })
  expect(lid.text).toBe("é")

  await lid.tell("on top")
  const [{ bounds }] = (await room.ask("desktop_windows", apps.old.target)).windows
  await run("xdotool", "windowmove", "--sync", await idOf(lid), String(bounds.x), String(bounds.y))
  const { x, y } = await padCorner(room, apps.old)
  const click = room.ask("desktop_click", { ...apps.old.target, x: x + 50, y: y + 50 })
  expect(await failureOf(click)).toContain("another window lies over that point, so nothing was sent")
  expect([apps.old.got("press"), lid.got("press")]).toEqual([[], []])
})

windows(room, apps)
