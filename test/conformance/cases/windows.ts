import { expect, it } from "vitest"
import { aButton, button, mainTitle, type Scene } from "../Scene.js"

const report = { id: "report", title: "Quarterly report", widgets: [button("print", "Print report")] }

export const windowCases = (scene: Scene) => {
  const openReport = async () => {
    const close = await scene.open(report)
    await scene.matches({ until: "element_appears", element: aButton("Print report"), inspect: false })
    const { match } = await scene.matches({ until: "window_appears", title_contains: report.title })
    return { close, window: match.windows[0] }
  }

  it("window_appears times out with the windows that there are, and matches once it opens", async () => {
    const request = { until: "window_appears", title_contains: "Quarterly" }
    expect(JSON.stringify((await scene.timesOut(request)).last_observation)).toContain(mainTitle)
    const { match } = await scene.matches(request, () => scene.open(report))
    expect(match.windows).toMatchObject([{ pid: scene.app.pid, window_title: scene.titled(report.title) }])
  })

  it("window_appears matches a new title", async () => {
    const { window } = await openReport()
    const request = { until: "window_appears", title_contains: "(edited)" }
    const { match } = await scene.matches(request, () => scene.app.retitle("report", `${report.title} (edited)`))
    expect(match.windows).toMatchObject([{ window_id: window.window_id }])
    await scene.matches({ until: "window_appears", title: match.windows[0].window_title })
  })

  it("a window argument keeps a search to that window", async () => {
    const { window } = await openReport()
    const print = { until: "element_appears", element: aButton("Print report"), inspect: false }
    await scene.matches({ ...print, ...window.target })
    await scene.timesOut({ ...print, title_contains: mainTitle })
  })

  it("window_gone times out while it is open; closing it ends that wait and those on its elements", async () => {
    const { close, window } = await openReport()
    const request = { until: "window_gone", ...window.target }
    expect((await scene.timesOut(request)).last_observation.windows).toMatchObject([{ window_id: window.window_id }])
    const buttonGone = { until: "element_gone", element: aButton("Print report"), ...window.target }
    const { match } = await scene.matches(request, () => scene.matches(buttonGone, close))
    expect(match.reason).toBe("window_closed")
  })
}
