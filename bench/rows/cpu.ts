import { setTimeout as sleep } from "node:timers/promises"
import { type Figure, shareOf } from "../Figure.js"
import type { Row } from "../Rig.js"
import { settings } from "../settings.js"

const timeoutMs = 10_000

export const cpu: Row = async (rig) => {
  const figures: Array<Figure> = []
  for (const [setting, parts] of [
    [settings.gtk3, 20],
    [settings.chromium, 20],
    [settings.oldGtk4, 10],
    [settings.gtk4, 10],
    [settings.wayland, 10],
    [settings.qt5, 10],
    [settings.qt6, 10],
  ] as const) {
    const figure = await rig.inSetting(setting, async ({ pid }, rig): Promise<Figure> => {
      const desktop = [pid, ...Object.values<number>(rig.desktop.pids)]
      const { cpu: idle } = await rig.cpuDuring(desktop, () => sleep(timeoutMs))
      const results = await rig.interleave({ deskwait: 5, xa11y: 5 }, async (contender) => {
        const wait = () => contender.timesOut({ pid, until: "button_appears", title: "Absent", timeoutMs })
        return (await rig.cpuDuring([contender.pid, ...desktop], wait)).cpu
      })
      const targets = [shareOf(results, "xa11y", parts)]
      return { work: setting.name, unit: "ms", results, floor: [idle, "no wait"], targets }
    })
    figures.push(figure)
  }
  return figures
}
