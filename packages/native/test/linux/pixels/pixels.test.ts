import { once } from "node:events"
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs"
import { delimiter, join } from "node:path"
import { fileURLToPath } from "node:url"
import { Tools } from "deskwait/tools"
import * as Effect from "effect/Effect"
import { decode } from "fast-png"
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest"
import { openInChromium } from "../../../../../scripts/lib/private-desktop.mjs"
import { deskwait } from "../../../../../test/e2e/Product.js"
import { Connection } from "../../../src/linux/x11/Connection.js"
import { end, type Json, patience, patiently, Room, reasonsOf } from "../Room.js"

const room = new Room()
const beside = (name: string) => fileURLToPath(new URL(name, import.meta.url))

const still = { until: "settled", pixels: true }
const changes = { until: "pixels_change" }
const reads = (text: string) => ({ until: "text_contains", text, ocr: true })

/** A wait that takes its first picture before the action. */
const after = async (action: () => Promise<unknown>, request: object): Promise<Json> => {
  const call = Tools.desktop_wait.call({ timeout_ms: patience, ...request }, { after: Effect.promise(action) })
  return (await room.asker.runtime.runPromise(call)).result
}

const outcome = (result: Json) => [result.status, ...reasonsOf(result)]

/** Counts the requests for pixels that go to the X server while something runs. */
const capturesDuring = async (work: () => Promise<unknown>) => {
  const getImage = 73
  const spy = vi.spyOn(Connection.prototype, "tell")
  await work()
  const count = spy.mock.calls.filter(([{ opcode }]) => opcode === getImage).length
  spy.mockRestore()
  return count
}

describe("a Tk app", () => {
  let wish
  let app
  const tk = async (command: string) => {
    wish.stdin.write(`${command}\n`)
    await once(wish.stdout, "data")
  }
  beforeAll(async () => {
    wish = room.desktop.spawn("wish", [beside("form.tcl")], { stdio: "pipe" })
    app = { pid: wish.pid, title: "Form" }
    await tk("if {![winfo viewable .]} {tkwait visibility .}")
    await room.matches({ ...app, ...still })
  })
  afterAll(() => end(wish))

  it("has a timeout point to pixels and ocr, and is not captured without them", async () => {
    const plain = async () => {
      const { note } = await room.timesOut({ ...app, until: "text_contains", text: "Copied" }, ["no_accessibility"])
      expect(note).toMatch(/`ocr`.*`pixels`/)
    }
    expect(await capturesDuring(plain)).toBe(0)
  })

  it("is captured once while it is still, however many waits look how often", async () => {
    const both = async () => {
      const [settled] = await Promise.all([
        room.matches({ ...app, ...still, settle_ms: 1_000 }),
        room.wait({ ...app, ...changes, timeout_ms: 1_000 }),
      ])
      expect(settled.polls).toBeGreaterThan(2)
    }
    expect(await capturesDuring(both)).toBe(1)
  })

  it("does not change by its caret, but does by one digit", async () => {
    await tk("focus -force .name")
    await room.matches({ ...app, ...still })
    const blinking = async () => {
      const waits = [
        room.wait({ ...app, ...changes, timeout_ms: 2_500 }),
        room.wait({ ...app, ...still, settle_ms: 2_000 }),
      ]
      expect((await Promise.all(waits)).map(({ status }) => status)).toEqual(["timed_out", "matched"])
    }
    expect(await capturesDuring(blinking)).toBeGreaterThan(2)
    await tk("focus .")
    await room.matches({ ...app, ...still })

    const { match } = await after(() => tk(".status configure -text {Copied 19 files}"), { ...app, ...changes })
    expect(Math.max(match.area.width, match.area.height)).toBeLessThan(16)
    expect((await room.matches({ ...app, ...reads("Copied 19 files") })).note).toContain("recognized")
  })

  it("does not settle while a spinner of ten pixels turns", async () => {
    await tk("spin")
    const result = await room.wait({ ...app, ...still, settle_ms: 1_000, timeout_ms: 1_500 })
    expect(outcome(result)).toEqual(["timed_out"])
    expect(result.note).toMatch(/\d×\d pixels at .* changed/)
    await tk("after cancel $turning")
    await room.matches({ ...app, ...still })
  })

  it("is unknown under a cover, whose coming, text and going are not its own", async () => {
    const covering = await after(() => tk("cover 460x120+90+185"), { ...app, ...changes, timeout_ms: 1_300 })
    expect(outcome(covering)).toEqual(["timed_out", "obscured"])
    const { gaps, text } = await room.ask("desktop_read", { ...app, ocr: true })
    expect([text.includes("Copied"), /Somebody|report/.test(text), gaps[0].reason]).toEqual([true, false, "obscured"])
    expect((await room.ask("desktop_inspect", app)).note).toContain("covers part")
    await room.timesOut({ ...app, ...still, settle_ms: 50 }, ["obscured"])
    await tk("destroy .cover")
    await room.matches({ ...app, ...still })

    // The app is busy when the cover goes, so the window is blank for a while.
    const flash = () => tk("cover 460x120+90+185; update; destroy .cover; winfo pointerxy .; after 300")
    expect(outcome(await after(flash, { ...app, ...changes, timeout_ms: 1_500 }))).toEqual(["timed_out"])
  })

  it.each([
    ["partly off the screen", "wm geometry . +1100+100", "wm geometry . +100+100"],
    ["minimized", "wm iconify .", "wm deiconify ."],
  ])("is unknown while it is %s", async (detail, hide, show) => {
    await tk(hide)
    const note = async () => (await room.wait({ ...app, ...changes, timeout_ms: 0 })).note
    await expect.poll(note, patiently).toContain(detail.replace("partly", "is"))
    await room.timesOut({ ...app, ...still, settle_ms: 50 }, ["obscured"])
    await tk(show)
    await room.matches({ ...app, ...still })
  })

  it("says how to install Tesseract, in a wait and in doctor", async () => {
    const PATH = room.desktop.home
    const { note } = await room.wait({ ...app, ...reads("Copied"), timeout_ms: 0 }, room.newcomer({ PATH }))
    expect(note).toContain("apt install tesseract-ocr")
    const doctor = async (env: object) => (await deskwait({ ...room.desktop.env, ...env }, "doctor")).stdout
    expect(await doctor({ PATH })).toMatch(/ocr: .*apt install tesseract-ocr/)
    expect(await doctor({})).toContain("ocr: through Tesseract")
  })

  it("leaves no Tesseract running, at the deadline or when it is cancelled", async () => {
    const folder = mkdtempSync(join(room.desktop.home, "bin-"))
    const pids = join(folder, "pids")
    writeFileSync(join(folder, "tesseract"), `#!/bin/sh\necho $$ >> '${pids}'\nexec sleep 600\n`, { mode: 0o755 })
    const asker = room.newcomer({ PATH: [folder, process.env.PATH].join(delimiter) })
    const started = () => (existsSync(pids) ? readFileSync(pids, "utf8").trim().split("\n").filter(Boolean) : [])

    const cancel = new AbortController()
    const request = { ...app, ...reads("Copied"), timeout_ms: patience }
    const cancelled = expect(asker.ask("desktop_wait", request, { signal: cancel.signal })).rejects.toThrow()
    await expect.poll(() => started().length, patiently).toBe(1)
    cancel.abort()
    await cancelled
    expect(reasonsOf(await room.wait({ ...request, timeout_ms: 0 }, asker))).toContain("truncated_deadline")
    await expect.poll(() => started().filter((pid) => existsSync(`/proc/${pid}`)), patiently).toEqual([])
  })
})

it("xterm's blinking block is no change, and what it prints is seen, read and pictured by the CLI", async () => {
  const gate = join(room.desktop.home, "gate")
  const script = `echo 'Compiling, please wait'; until [ -e "$0" ]; do sleep 0.1; done; echo 'Build finished'; sleep 600`
  const args = ["-bc", "-fa", "DejaVu Sans Mono", "-fs", "11", "-geometry", "50x6", "-e", "sh", "-c", script, gate]
  const app = room.own(room.desktop.spawn("xterm", args))
  const cli = (...args) => deskwait(room.desktop.env, ...args, `--pid ${app.pid}`)
  await room.matches({ ...app, ...reads("please wait") })
  await room.matches({ ...app, ...still })

  const blinking = async () =>
    expect((await room.wait({ ...app, ...changes, timeout_ms: 2_500 })).status).toBe("timed_out")
  expect(await capturesDuring(blinking)).toBeGreaterThan(2)

  const timeout = await cli("wait window_appears --title Other --timeout 0 --screenshot late.png")
  expect(timeout.code).toBe(1)
  const { width } = (await room.ask("desktop_windows", app)).windows[0].bounds
  expect(decode(readFileSync(join(room.desktop.home, "late.png"))).width).toBe(width)

  const printed = await deskwait(room.desktop.env, `wait pixels_change --pid ${app.pid} --timeout 40s -- touch`, [gate])
  expect(printed).toMatchObject({ code: 0, stdout: expect.stringMatching(/\d+x\d+ at \d+,\d+ changed/) })
  expect((await cli("wait text_contains --ocr --timeout 40s --text", ["Build finished"])).code).toBe(0)
})

it("a canvas in Chromium is a scope of its own, beside one that never rests", async () => {
  const app = room.own(openInChromium(room.desktop, beside("canvases.html")))
  const score = { ...app, scope: { role: "image", title: "Score" } }
  await room.matches({ ...score, ...reads("Your score is 70") })
  await room.matches({ ...score, ...still, settle_ms: 1_000 })
  expect((await room.ask("desktop_read", { ...score, ocr: true })).text).toBe("Your score is 70")

  const whole = await room.wait({ ...app, ...still, settle_ms: 1_500, timeout_ms: 2_000 })
  expect(whole.status).toBe("timed_out")

  // Now and then the X server tells of a drawing just as it sends an image, which must not spoil the image.
  for (let camera = 0; camera < 30; camera++) {
    expect((await room.wait({ ...score, ...changes, timeout_ms: 100 })).status).toBe("timed_out")
  }

  const pressed = await after(() => room.desktop.run("xdotool", ["key", "5"]), { ...score, ...changes })
  expect(pressed.match.area.width).toBeLessThan(16)
  await room.matches({ ...score, ...reads("Your score is 75") })
})
