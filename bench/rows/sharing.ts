import { setTimeout as sleep } from "node:timers/promises"
import type { LinuxApp } from "../../test/support/linux-apps.js"
import type { Contender } from "../Contender.js"
import { atMost, median } from "../Figure.js"
import type { Row } from "../Rig.js"
import { smallWindow } from "../windows.js"

const countedMs = 5000

/** Each wait seeks another button and starts after the one before, so that their schedules do not fall together. */
const callsOf = async (contender: Contender, pid: number, waits: number) => {
  const running: Array<Promise<unknown>> = []
  while (running.length < waits) {
    const title = `Absent ${running.length}`
    running.push(contender.timesOut({ pid, until: "button_appears", title, timeoutMs: countedMs + 1500 }))
    await sleep(10)
  }
  // The last wait has had its first look by then, and not its second.
  await sleep(120)
  const before = await contender.calls()
  await sleep(countedMs)
  const calls = (await contender.calls()) - before
  await Promise.all(running)
  if (calls === 0) throw new Error("No calls were counted")
  return calls
}

/** An idle app is not searched, and there would be no calls to share. So this keeps it working, with no change. */
const whileBusy = async <A>(app: LinuxApp, work: Promise<A>) => {
  const busy = setInterval(() => app.presses(), 20)
  return work.finally(() => clearInterval(busy))
}

export const sharing: Row = async (rig) => {
  return rig.withApp("gtk3", smallWindow, async (app) => {
    const callsBy = (waits: number) =>
      rig.interleave({ deskwait: 5 }, (contender) => whileBusy(app, callsOf(contender, app.pid, waits)))
    const one = await callsBy(1)
    const results = await callsBy(50)
    return [
      {
        work: "Calls by 50 waits in 5 s",
        unit: "calls",
        results,
        floor: [median(one.deskwait), "one wait"],
        targets: [atMost(2 * median(one.deskwait), "twice one wait")],
      },
    ]
  })
}
