import { spawn } from "node:child_process"
import { once } from "node:events"
import { setTimeout as sleep } from "node:timers/promises"
import type { Topic } from "deskwait/port"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { beforeEach, describe, expect, it } from "vitest"
import * as Protocol from "../../src/macos/Protocol.js"
import { button, group, label, type Node } from "./support/App.js"
import { aButton, Desk, isRunning, patience } from "./support/Desk.js"

const desk = new Desk()
const soon = { timeout: patience, interval: 10 }
const stopIsGone = { until: "element_gone", element: aButton("Stop") }
const never = () => new Promise(() => {})

let stop: Node
let box: Node
beforeEach(() => {
  stop = button("Stop")
  box = group(stop)
  desk.app.open("Notes", [box, label("Text")])
})

/** Does this, once, when the walk gets to `target`. */
const midRead = (target: Node, fault: () => unknown) =>
  new Promise<void>((resolve) => {
    desk.mac.beforeCall = (_, reached) => {
      if (reached !== target) return undefined
      desk.mac.beforeCall = undefined
      resolve()
      return fault()
    }
  })

describe("a hung app", () => {
  it("is never gone, holds up no other app, and does not cost a restart", async () => {
    const other = desk.mac.launch("Other")
    other.open("Other", [button("Ready")])
    const thaw = desk.app.freeze()
    const waiting = desk.timesOut({ ...stopIsGone, timeout_ms: 1_000 }, ["unresponsive"])
    await expect.poll(() => desk.mac.calls.length, soon).toBeGreaterThan(0)
    await desk.matches({ until: "element_appears", pid: other.pid, element: aButton("Ready") })
    expect((await waiting).note).toContain(`Editor (pid ${desk.app.pid}) is not responding`)
    await desk.matches({ until: "window_appears" })
    await desk.matches({ until: "element_appears", element: aButton("Stop") }, thaw)
    expect(desk.system.helperPids()).toHaveLength(1)
  })

  it("leaves what was read before it hung", async () => {
    const window = await desk.front()
    void midRead(stop, never)
    const { root } = await desk.tree(window)
    expect(root?.children[2]).toMatchObject({ role: "group", gaps: [{ reason: "unresponsive", hides: "children" }] })
  })
})

describe("the helper", () => {
  it.each(["SIGKILL", "SIGSTOP"] as const)("is restarted after %s mid-read, and the wait goes on", async (signal) => {
    const faulted = midRead(box, () => desk.signalHelper(signal))
    await desk.matches(stopIsGone, async () => {
      await faulted
      await expect.poll(() => desk.system.helperPids().length, soon).toBe(2)
      await desk.timesOut(stopIsGone)
      stop.destroy()
    })
    expect(desk.system.helperPids().map(isRunning)).toEqual([false, true])
  })

  it("gives a gap if it crashes on every read", async () => {
    const window = await desk.front()
    desk.mac.beforeCall = (_, target) => target === box && desk.signalHelper("SIGKILL")
    expect(await desk.tree(window)).toMatchObject({ root: undefined, gaps: [{ reason: "incomplete_read" }] })
  })

  it("can't keep a read past its budget", async () => {
    const window = await desk.front()
    desk.signalHelper("SIGSTOP")
    expect(await desk.tree(window, { withinMs: 50 })).toEqual({
      root: undefined,
      gaps: [{ reason: "truncated_deadline", detail: `time ran out while reading window ${window.id}` }],
    })
  })

  it("takes its refs with it", async () => {
    stop.onPress = () => stop.destroy()
    const { inspection } = await desk.matches({ until: "element_appears", element: aButton("Stop") })
    desk.signalHelper("SIGKILL")
    const click = desk.ask("desktop_click", { snapshot: inspection.snapshot_id, element_id: inspection.elements[0].id })
    await expect(click).rejects.toMatchObject({ reason: "stale_snapshot" })
    expect(stop.isDead).toBe(false)
  })

  it("calls nothing once the waits have ended", async () => {
    await desk.matches(stopIsGone, () => stop.destroy())
    const callsInAWhile = async () => {
      const before = desk.mac.callCount
      await sleep(500)
      return desk.mac.callCount - before
    }
    await expect.poll(callsInAWhile, soon).toBe(0)
    expect(desk.mac.observations).toEqual([])
  })

  it("exits when its stdin ends, even while a call is blocked", async () => {
    const [program, ...args] = desk.system.builtHelper
    const child = spawn(program, args, { env: { ...process.env, DESKWAIT_SIMULATOR: desk.mac.socket } })
    const reached = midRead(desk.app.root, never)
    child.stdin.write(
      Protocol.encode(1, Protocol.windows({ pid: desk.app.pid, surfaces: [], expected: [] }).body, patience),
    )
    await reached
    child.stdin.end()
    expect(await once(child, "exit")).toEqual([0, null])
  })

  it("stops a read that is cancelled", async () => {
    const rows = Array.from({ length: 1_000 }, () => label("Row"))
    box.add(...rows)
    const window = await desk.front()
    desk.mac.beforeCall = (_, target) => rows.includes(target as Node) && sleep(10)
    await desk.use((desktop) => Effect.timeoutOption(desktop.tree(window, { fields: [], withinMs: patience }), 100))
    // An app's requests are served in turn, so the walk has ended once this one has.
    await desk.windows()
    expect(desk.mac.calls.length).toBeLessThan(rows.length)
  })
})

describe("permission", () => {
  it("a denial is an error after one restart, and never an empty tree", async () => {
    desk.mac.isTrusted = () => false
    await expect(desk.ask("desktop_wait", { ...stopIsGone, timeout_ms: patience })).rejects.toMatchObject({
      reason: "permission_denied",
      message: expect.stringContaining("Privacy & Security > Accessibility"),
    })
    expect(desk.system.helperPids()).toHaveLength(2)
    await expect(desk.ask("desktop_wait", { ...stopIsGone, timeout_ms: 0 })).rejects.toMatchObject({
      reason: "permission_denied",
    })
    await desk.matches({ until: "app_running" })
  })

  it("a denial that passes is waited out", async () => {
    let asked = 0
    desk.mac.isTrusted = () => ++asked > 3
    await desk.matches({ until: "window_appears" })
    expect(desk.system.helperPids()).toHaveLength(1)
  })

  it("a denial that sticks to a process is cured by the restart", async () => {
    desk.mac.isTrusted = (pid) => pid !== desk.system.helperPids()[0]
    await desk.matches({ until: "window_appears" })
    expect(desk.system.helperPids()).toHaveLength(2)
  })
})

describe("actions", () => {
  const click = () => desk.ask("desktop_click", { element: aButton("Stop") })
  const performed = () => desk.mac.calls.filter(({ call }) => call === "perform").length

  it("a press that runs a modal dialog returns, and is sent once", async () => {
    stop.onPress = never
    expect((await click()).element).toMatchObject({ title: "Stop" })
    expect(performed()).toBe(1)
  })

  it("a press is not repeated after a crash, and says that it may have arrived", async () => {
    stop.onPress = () => desk.signalHelper("SIGKILL")
    await expect(click()).rejects.toMatchObject({
      reason: "action_failed",
      message: expect.stringContaining("may have been delivered"),
    })
    expect(performed()).toBe(1)
  })

  it("an element that takes no press and has no place says so", async () => {
    await expect(click()).rejects.toThrow("Nothing was sent: the element has no place on the screen")
  })

  it("nothing is sent to an app that has just hung", async () => {
    desk.mac.beforeCall = ({ call }, target) => call === "actions" && target === stop && never()
    await expect(click()).rejects.toThrow("Nothing was sent: the app is not responding.")
    expect(performed()).toBe(0)
  })
})

describe("hints", () => {
  const listen = (topic: Topic) => {
    const heard = { count: 0 }
    const controller = new AbortController()
    const listening = desk.use((desktop) =>
      Stream.runForEach(desktop.changes(topic), () => Effect.sync(() => heard.count++)).pipe(
        Effect.race(Effect.async((resume) => controller.signal.addEventListener("abort", () => resume(Effect.void)))),
      ),
    )
    return {
      heard,
      after: async (change: () => unknown) => {
        const before = heard.count
        await change()
        await expect.poll(() => heard.count, soon).toBeGreaterThan(before)
      },
      end: () => {
        controller.abort()
        return listening
      },
    }
  }

  it("come when live, on a notification, and after a restart; and leave no observer behind", async () => {
    const hints = listen({ kind: "elements", pid: desk.app.pid })
    await hints.after(() => {})
    await hints.after(() => desk.mac.notify(desk.app, "AXValueChanged"))
    await hints.after(() => {
      desk.mac.observations = []
      desk.signalHelper("SIGKILL")
    })
    await hints.after(() => desk.mac.notify(desk.app, "AXValueChanged"))
    await hints.end()
    await expect.poll(() => desk.mac.observations, soon).toEqual([])
  })

  it("come for an app starting, a window opening, the lock, and a process ending", async () => {
    const [desktop, process] = [listen({ kind: "desktop" }), listen({ kind: "process", pid: desk.app.pid })]
    await Promise.all([desktop.after(() => {}), process.after(() => {})])
    await desktop.after(() => desk.app.open("Second"))
    await desktop.after(() => {
      desk.mac.session = "locked"
    })
    await desktop.after(() => desk.mac.launch("Other"))
    await process.after(() => desk.mac.quit(desk.app))
    await Promise.all([desktop.end(), process.end()])
  })

  it("come for a new control, which AppKit does not announce", async () => {
    const window = await desk.front()
    const hints = listen({ kind: "elements", pid: desk.app.pid })
    await hints.after(() => {})
    // Only a recent read that was cheap is repeated, and a busy machine can make any one slow.
    const look = async () => {
      await desk.tree(window)
      box.add(button("New"))
      await sleep(300)
      return hints.heard.count
    }
    await expect.poll(look, soon).toBeGreaterThan(1)
    await hints.end()
  })
})

describe("screenshots", () => {
  const capture = async (withinMs = patience) => {
    const window = await desk.front()
    return { window, ...(await desk.use((desktop) => desktop.capture(window, withinMs))) }
  }
  const shots = () => desk.system.started.filter(({ program }) => program.endsWith("screencapture"))

  it("come from screencapture, silently and without the shadow", async () => {
    const { gaps, value, window } = await capture()
    expect([gaps, Buffer.from(value ?? []).toString("latin1", 1, 4)]).toEqual([[], "PNG"])
    expect(shots()).toMatchObject([{ args: ["-l", String(window.id), "-o", "-x", "-t", "png", expect.any(String)] }])
  })

  it("prove no stillness while others cover the whole window, or it is beyond the screen", async () => {
    const doubts = async () => {
      const window = await desk.front()
      const taking = await desk.use(({ camera }) =>
        Effect.scoped(
          Effect.flatMap(camera?.(window) ?? Effect.die("no camera"), ({ take }) => take(window, patience)),
        ),
      )
      return taking.gaps.map(({ reason }) => reason)
    }
    const other = desk.mac.launch("Other")
    other.addSurface({ frame: { X: 0, Y: 0, Width: 500, Height: 900 } })
    expect(await doubts()).toEqual([])
    other.addSurface({ frame: { X: 500, Y: 0, Width: 500, Height: 900 } })
    expect(await doubts()).toEqual(["obscured"])
    desk.mac.quit(other)
    for (const { frame } of desk.app.surfaces) frame.X = 2_000
    expect(await doubts()).toEqual(["obscured"])
  })

  it("are not tried without the permission", async () => {
    desk.mac.canCapture = false
    expect((await capture()).gaps).toMatchObject([{ detail: expect.stringContaining("Screen Recording") }])
    expect(shots()).toEqual([])
  })

  it("that hang are ended, and ones that fail are a gap", async () => {
    desk.system.programs["/usr/sbin/screencapture"] = () => ["sleep", "600"]
    expect((await capture(500)).gaps).toMatchObject([{ reason: "truncated_deadline" }])
    expect(shots().filter(({ pid }) => isRunning(pid))).toEqual([])
    desk.system.programs["/usr/sbin/screencapture"] = () => ["true"]
    expect(await capture()).toMatchObject({ value: undefined, gaps: [{ detail: "screencapture gave no picture" }] })
  })
})
