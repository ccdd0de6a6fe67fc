import { setTimeout as sleep } from "node:timers/promises"
import { describe, expect, it } from "vitest"
import type { Json } from "../support/ask.js"
import { type LinuxStage, launchApp, linuxStage } from "../support/linux-stage.js"
import { aButton, button, patience, Scene } from "./Scene.js"

describe.each(["gtk3", "chromium", "firefox"] as const)("a %s window that another covers", (toolkit) => {
  const scene = new Scene(() => linuxStage(toolkit), {})
  const appears = (title: string) => ({ until: "element_appears", element: aButton(title), inspect: false })
  const look = (request: object) => scene.ask("desktop_wait", { ...request, timeout_ms: 0 })

  const coverScreen = async () => {
    const { desktop } = scene.stage as LinuxStage
    const cover = await launchApp(desktop, "gtk3", { id: "cover", title: "Cover", widgets: [] })
    const uncover = scene.afterwards(() => cover.quit())
    const { match } = await scene.matches({ until: "window_appears", pid: cover.pid })
    await desktop.run("wmctrl", ["-i", "-r", `${match.windows[0].window_id}`, "-b", "add,fullscreen,above"])
    const corner = async () => (await scene.ask("desktop_windows", { pid: cover.pid })).windows[0].bounds
    await expect.poll(corner, { timeout: patience }).toMatchObject({ x: 0, y: 0 })
    // Nothing shows when the app below has noticed. Too short a pause only makes the case easier.
    await sleep(1500)
    return uncover
  }

  it("is read as it is now or is called obscured, and is read again once uncovered", async () => {
    await scene.show(button("old", "Old"))
    const uncover = await coverScreen()
    await scene.app.remove("old")
    await scene.add(button("new", "New"))

    const isHonest = ({ status, gaps }: Json) => status === "matched" || gaps[0]?.reason === "obscured"
    await expect.poll(() => look(appears("New")), { timeout: patience }).toSatisfy(isHonest)
    expect(await look({ until: "element_gone", element: aButton("New") })).toMatchObject({ status: "timed_out" })
    expect(await look(appears("Old"))).toMatchObject({ status: "timed_out" })

    await uncover()
    await scene.matches(appears("New"))
  })
})
