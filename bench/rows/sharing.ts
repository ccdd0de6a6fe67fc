import { setTimeout as sleep } from "node:timers/promises"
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

export const sharing: Row = async (rig) => {
  return rig.withApp("gtk3", smallWindow, async ({ pid }) => {
    const one = await rig.interleave({ deskwait: 5 }, (contender) => callsOf(contender, pid, 1))
    const results = await rig.interleave({ deskwait: 5 }, (contender) => callsOf(contender, pid, 50))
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
