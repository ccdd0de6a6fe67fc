import { expect, it } from "vitest"
import type { Json } from "../../support/ask.js"
import { aButton, button, type Scene } from "../Scene.js"

export const appCases = (scene: Scene) => {
  const stranger = "no-such-app-anywhere"

  it("app_running finds the app by pid, and by name in any case", async () => {
    const { pid, name } = scene.app
    expect((await scene.matches({ until: "app_running" })).match.apps).toMatchObject([{ pid }])
    const { match } = await scene.matches({ until: "app_running", app: name.toUpperCase() })
    expect(match.apps.map((each: Json) => each.pid)).toContain(pid)
    await scene.matches({ until: "window_appears", bundle_id: match.apps[0].bundle_id })
  })

  it("app_running times out for an app that is not there, and a gone condition says it was never seen", async () => {
    expect((await scene.timesOut({ until: "app_running", app: stranger })).last_observation.apps).toEqual([])
    const result = await scene.matches({ until: "window_gone", app: stranger })
    expect(result.match.reason).toBe("app_not_running")
    expect(result.note).toContain(stranger)
  })

  it("app_frontmost follows the app in front, and app_quit waits for the process to end", async () => {
    const other = await scene.launch("Newcomer")
    const inFront = (pid: number) => ({ until: "app_frontmost", pid })
    if (!scene.traits.noFocus) {
      expect((await scene.matches(inFront(other.pid))).match.apps).toMatchObject([{ pid: other.pid, is_active: true }])
    }
    const behind = await scene.ask("desktop_wait", { ...inFront(scene.app.pid), timeout_ms: 150 })
    expect(behind.status).toBe("timed_out")

    if (!scene.traits.browser) {
      await scene.matches({ until: "window_gone", pid: other.pid }, () => other.close("main"))
    }
    const quit = { until: "app_quit", pid: other.pid }
    expect((await scene.timesOut(quit)).last_observation.apps).toMatchObject([{ pid: other.pid }])
    await scene.matches(quit, () => other.quit())
    expect((await scene.matches({ until: "window_gone", pid: other.pid })).match.reason).toBe("app_not_running")
    await scene.matches({ until: "element_gone", pid: other.pid, element: aButton("Ready") })
  })

  it("a frozen app is never gone, holds up no other, and is read again when it resumes", async () => {
    const frozen = await scene.launch("Frozen")
    const { pid } = frozen
    await frozen.freeze()
    const thaw = scene.afterwards(() => frozen.thaw())

    const timeout_ms = 1000
    const statusOf = async (request: object) =>
      (await scene.ask("desktop_wait", { pid, timeout_ms, ...request })).status
    const [, , ...statuses] = await Promise.all([
      scene.timesOut({ until: "element_gone", pid, element: aButton("Ready"), timeout_ms }, ["unresponsive"]),
      scene.matches({ until: "element_appears", element: aButton("Healthy"), inspect: false }, () =>
        scene.add(button("healthy", "Healthy")),
      ),
      statusOf({ until: "text_gone", text: "Ready" }),
      statusOf({ until: "settled" }),
      statusOf({ until: "window_gone" }),
      statusOf({ until: "app_quit" }),
      scene.timesOut({ until: "element_appears", element: aButton("Absent") }).then((result) => result.status),
    ])
    expect(statuses).toEqual(Array(5).fill("timed_out"))
    await scene.matches({ until: "element_appears", pid, element: aButton("Ready"), inspect: false }, thaw)
  })
}
