import { setTimeout as sleep } from "node:timers/promises"
import { type Figure, shareOf } from "../Figure.js"
import type { Row } from "../Rig.js"
import { smallWindow, toolkitNames } from "../windows.js"

const timeoutMs = 10_000

export const cpu: Row = async (rig) => {
  const { accessibilityBus, registry, sessionBus, xServer } = rig.desktop.pids
  const figures: Array<Figure> = []
  for (const [toolkit, parts] of [
    ["gtk3", 10],
    ["chromium", 10],
    ["gtk4", 2],
    ["qt", 2],
  ] as const) {
    const figure = await rig.withApp(toolkit, smallWindow, async ({ pid }): Promise<Figure> => {
      const desktop = [pid, accessibilityBus, registry, sessionBus, xServer]
      const { cpu: idle } = await rig.cpuDuring(desktop, () => sleep(timeoutMs))
      const results = await rig.interleave({ deskwait: 2, xa11y: 2, backoff: 1 }, async (contender) => {
        const wait = () => contender.timesOut({ pid, until: "button_appears", title: "Absent", timeoutMs })
        return (await rig.cpuDuring([contender.pid, ...desktop], wait)).cpu
      })
      const targets = [shareOf(results, "xa11y", parts)]
      return { work: toolkitNames[toolkit], unit: "ms", results, floor: [idle, "no wait"], targets }
    })
    figures.push(figure)
  }
  return figures
}
