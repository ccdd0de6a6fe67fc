/** What holds where the compositor lists the windows. */
import { expect, it, vi } from "vitest"
import { Peer } from "../../packages/native/src/linux/atspi/Peer.js"
import { aButton, appears, button, gone, patiently } from "../../packages/native/test/linux/Room.js"
import { signal } from "../../scripts/lib/processes.mjs"
import { type Desk, offBus } from "./Desk.js"

export const fromCompositor = (desk: Desk, minimize: (pid: number) => Promise<unknown>) => {
  it("the windows of an app that is off the bus or stopped are listed, with no gap and the same ids", async () => {
    const mute = await desk.open("kcalc", [], offBus)
    const hung = await desk.launch("gtk3", "Hung")
    const before = await desk.windowOf({ pid: hung.pid })
    await hung.freeze()
    const asker = desk.newcomer()
    expect(await asker.ask("desktop_windows", mute)).toMatchObject({ windows: [{ window_title: "KCalc" }], gaps: [] })
    expect(await asker.ask("desktop_windows", { pid: hung.pid })).toMatchObject({
      windows: [{ target: before.target }],
      gaps: [],
    })
    await desk.timesOut({ ...mute, until: "text_gone", text: "0" }, ["no_accessibility"])
  })

  it("a new window is found without asking its app, and is still known for a dialog afterwards", async () => {
    const app = await desk.launch("gtk3", "Owner")
    const { pid } = app
    await app.openDialog("main", { id: "question", title: "Question", widgets: [button("Yes")] })
    const asker = desk.newcomer()
    const send = vi.spyOn(Peer.prototype, "send")
    desk.afterTest(() => send.mockRestore())
    await desk.matches({ pid, until: "window_appears", title: "Question" }, asker)
    expect(send).not.toHaveBeenCalled()
    const { match } = await desk.matches({ pid, until: "dialog_appears" }, asker)
    expect(match.dialogs).toMatchObject([{ title: "Question", role: "dialog" }])
  })

  it("a minimized window is reported, with a hint, and is not gone", async () => {
    const app = await desk.open("kcalc", [], offBus)
    const { hints } = await desk.listen({ kind: "desktop" })
    await expect.poll(() => desk.windowOf(app), patiently).toMatchObject({ is_key: true, is_minimized: false })
    const count = hints.length
    await minimize(app.pid)
    await expect.poll(() => hints.length, patiently).toBeGreaterThan(count)
    await expect
      .poll(() => desk.windowOf(app), patiently)
      .toMatchObject({ is_minimized: true, is_on_screen: false, is_key: false })
    await desk.timesOut({ ...app, until: "window_gone" })
  })

  it("forty waits at once all see a new title", async () => {
    const app = await desk.launch("gtk3", "Busy")
    const asker = desk.newcomer()
    const waits = Array.from({ length: 40 }, (_, index) =>
      desk.matches({ pid: app.pid, until: "window_appears", title_contains: `<${index}>` }, asker),
    )
    await app.retitle("main", waits.map((_, index) => `<${index}>`).join(""))
    await Promise.all(waits)
  })

  it("twin windows each have their own tree", async () => {
    const app = await desk.launch("gtk3", "Twin", [button("First")])
    const { target } = await desk.windowOf({ pid: app.pid })
    await app.open({ id: "second", title: "Twin", widgets: [button("Other")] })
    await desk.matches({ pid: app.pid, ...appears(aButton("Other")) })
    await desk.launch("gtk3", "Bystander")
    await desk.matches({ ...target, until: "text_equals", text: "First" }, desk.newcomer())
  })

  it("a Qt button is placed within its window at a fractional scale", async () => {
    const { pid } = await desk.launch("qt6", "Scaled", undefined, { env: { QT_SCALE_FACTOR: "1.5" } })
    const offCentre = async () => {
      const [{ bounds: inner }] = (await desk.matches({ pid, ...appears(aButton("Ready")) })).match.matches
      const { bounds: outer } = await desk.windowOf({ pid })
      return Math.abs(inner.x + inner.width / 2 - (outer.x + outer.width / 2))
    }
    await expect.poll(offCentre, patiently).toBeLessThan(3)
  })

  it("while the compositor is stopped nothing is gone, and afterwards the window has its old id", async () => {
    const { pid } = await desk.launch("gtk3", "Steady")
    const { target } = await desk.windowOf({ pid })
    const asker = desk.newcomer({ DISPLAY: undefined })
    desk.afterTest(() => signal(desk.desktop.pids.compositor, "SIGCONT"))
    signal(desk.desktop.pids.compositor, "SIGSTOP")
    await desk.timesOut({ ...target, until: "window_gone" }, ["partial_inventory"], asker)
    signal(desk.desktop.pids.compositor, "SIGCONT")
    await desk.matches({ ...target, ...gone(aButton("Absent")) }, asker)
    await desk.timesOut({ ...target, until: "window_gone" }, [], asker)
  })
}
