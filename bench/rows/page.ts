import type { LinuxApp } from "../../test/support/linux-apps.js"
import { changes, eventFloor, latencies } from "../changes.js"
import type { Question } from "../contenders/Waiter.js"
import { type Figure, median, shareOf, under } from "../Figure.js"
import type { Rig, Row } from "../Rig.js"
import { lastButtonOf, pageOf } from "../windows.js"

const window = pageOf(6500)
const counts = { deskwait: 9, xa11y: 5, backoff: 5 }

/** Times waits that hold from the start, and what the browser itself spends on answering deskwait's. */
const searches = async (rig: Rig, app: LinuxApp, until: Question["until"], title: string) => {
  const browserCpu: Array<number> = []
  const results = await rig.interleave(counts, async (contender) => {
    await rig.quiet(app)
    const { cpu, value } = await rig.cpuDuring([app.pid], () => contender.matches({ pid: app.pid, until, title }))
    if (contender.name === "deskwait") browserCpu.push(cpu)
    return value.doneAt - value.at
  })
  return { results, browserCpu: median(browserCpu) }
}

export const page: Row = async (rig) => {
  return rig.withApp("chromium", window, async (app): Promise<Array<Figure>> => {
    const { count } = await rig.floor.search(app.pid, false)
    const ownSearch = median(await rig.samples(5, async () => (await rig.floor.search(app.pid, true)).ms))
    const found = await searches(rig, app, "button_appears", lastButtonOf(window))
    const absent = await searches(rig, app, "button_gone", "Absent")
    const event = await eventFloor(rig, app, changes.addButton)
    const changed = await latencies(rig, app, changes.addButton, counts)
    return [
      {
        work: `Find the last of ${count.toLocaleString("en")} elements`,
        unit: "ms",
        results: found.results,
        floor: [ownSearch, "the browser's own search"],
        targets: [shareOf(found.results, "xa11y", 50)],
      },
      {
        work: "Prove that a button is absent",
        unit: "ms",
        results: absent.results,
        floor: [absent.browserCpu, "the browser's CPU"],
        targets: [shareOf(absent.results, "xa11y", 15)],
      },
      {
        work: "The page adds a button",
        unit: "ms",
        results: changed,
        floor: event,
        targets: [under(median(changed.xa11y) / 20, "1/20 of xa11y")],
      },
    ]
  })
}
