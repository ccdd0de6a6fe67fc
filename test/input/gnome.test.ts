import { expect, it } from "vitest"
import { aButton, appears, patiently, Room } from "../../packages/native/test/linux/Room.js"
import { deskwait } from "../e2e/Product.js"
import { act, anyText, failureOf, keys, padCorner, pointer, usingReceivers, windows } from "./everywhere.js"

const room = new Room({ display: "gnome" })
const apps = usingReceivers(room)
const shell = { app: "org.gnome.Shell" }
const portal = { app: "xdg-desktop-portal-gnome" }

const run = (command: string, ...args: Array<string>) => room.desktop.run(command, args, { debian13: true })

it("keys are refused with no prompt, until doctor --grant has been accepted", async () => {
  expect(await failureOf(act(room, "key", apps.old, { text: "x" }))).toMatch(/doctor --grant.*nothing was sent/)

  const granting = deskwait(room.desktop.env, "doctor --grant")
  await room.matches({ ...shell, ...appears({ ...aButton("Deny"), focused: true }) })
  room.desktop.press("Return")
  await room.ask("desktop_click", { ...portal, element: { role: "switch", any: true }, timeout_ms: 30_000 })
  await room.ask("desktop_click", { ...portal, element: aButton("Share") })
  expect((await granting).stdout).toMatch(/✓ input/)
})

keys(room, apps, () => room.desktop.press("Super_L+h"))
pointer(room, apps)

it("the first click and the first keys of each new connection to the portal arrive", async () => {
  await act(room, "focus", apps.old)
  const { x, y } = await padCorner(room, apps.old)
  // With no other pointer plugged in, the app must learn of ours anew each time.
  await room.restartLayer()
  for (let round = 1; round <= 8; round++) {
    const asker = room.newcomer()
    await asker.ask("desktop_act", { do: "key", ...apps.old.target, text: "a" })
    await asker.ask("desktop_click", { ...apps.old.target, x: x + 30 * round, y: y + 20 })
    expect([apps.old.text.length, apps.old.got("press").length]).toEqual([round, round])
    await asker.dispose()
  }
})

/** What the user's own key for "a", or for "ф" in its place, types. */
const byHand = async (keysym: string) => {
  apps.current.forget()
  room.desktop.press(keysym)
  await expect.poll(() => apps.current.text, patiently).not.toBe("")
  return apps.current.text
}

it("text is exact with Caps Lock on, which stays on", async () => {
  await act(room, "focus", apps.current)
  room.desktop.press("Caps_Lock")
  room.afterTest(() => room.desktop.press("Caps_Lock"))
  expect(await byHand("a")).toBe("A")
  await act(room, "key", apps.current, { text: anyText })
  expect(apps.current.text).toBe(`A${anyText}`)
  expect(await byHand("a")).toBe("A")
})

it("text and chords are exact under a Russian layout, which stays in use", async () => {
  const useSources = (list: string) => run("gsettings", "set", "org.gnome.desktop.input-sources", "sources", list)
  await useSources("[('xkb', 'us'), ('xkb', 'ru')]")
  room.afterTest(() => useSources("[('xkb', 'us')]"))
  await room.matches({ ...shell, ...appears({ role: "static_text", title: "en" }) })
  room.desktop.press("Super_L+space")
  await room.matches({ ...shell, ...appears({ role: "static_text", title: "ru" }) })

  await act(room, "key", apps.current, { text: anyText, keys: "ctrl+s" })
  expect([apps.current.text, apps.current.chords.at(-1)]).toEqual([anyText, "<Control>s"])
  await act(room, "focus", apps.current)
  expect(await byHand("Cyrillic_ef")).toBe("ф")
})

it("a click is refused where the shell lies over the window", async () => {
  await act(room, "focus", apps.old)
  const { x, y } = await padCorner(room, apps.old)
  room.desktop.press("Alt_L+F2")
  await room.matches({ ...shell, until: "dialog_appears" })
  room.afterTest(async () => {
    room.desktop.press("Escape")
    await room.matches({ ...shell, until: "dialog_gone" })
  })
  expect(await failureOf(room.ask("desktop_click", { ...apps.old.target, x: x + 9, y: y + 9 }))).toContain(
    "nothing was sent",
  )
  expect(apps.old.got("press")).toEqual([])
})

windows(room, apps)
