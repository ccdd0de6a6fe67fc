import { changes, eventDelays, eventFloor, latencies } from "../changes.js"
import { type Figure, median, shareOf } from "../Figure.js"
import type { Row } from "../Rig.js"
import { settings } from "../settings.js"

const counts = { deskwait: 9, xa11y: 7, backoff: 5 }

export const announced: Row = async (rig) => {
  const figures: Array<Figure> = []
  for (const [setting, change, parts] of [
    [settings.gtk3, changes.addButton, 10],
    [settings.chromium, changes.addButton, 10],
    [settings.gtk4, changes.addButton, 10],
    [settings.wayland, changes.addButton, 10],
    [settings.gtk3, changes.openWindow, 10],
    [settings.gtk4, changes.openWindow, 10],
    [settings.wayland, changes.openWindow, 10],
    [settings.qt6, changes.openWindow, 10],
    [settings.gtk3, changes.openDialog, 5],
  ] as const) {
    const figure = await rig.inSetting(setting, async (app, rig): Promise<Figure> => {
      const floor = await eventFloor(rig, app, change)
      const results = await latencies(rig, app, change, counts)
      const targets = [shareOf(results, "xa11y", parts), shareOf(results, "backoff", 10)]
      return { work: `${setting.name} ${change.does}`, unit: "ms", results, floor, targets }
    })
    figures.push(figure)
  }
  return figures
}

export const silent: Row = async (rig) => {
  const figures: Array<Figure> = []
  for (const [setting, change] of [
    [settings.oldGtk4, changes.addButton],
    [settings.gtk4, changes.showButton],
    [settings.wayland, changes.showButton],
    [settings.qt5, changes.removeButton],
    [settings.qt6, changes.removeButton],
  ] as const) {
    const figure = await rig.inSetting(setting, async (app, rig): Promise<Figure> => {
      const work = `${setting.name} ${change.does}`
      if (!(await eventDelays(rig, app, change, 2)).every(Number.isNaN)) throw new Error(`${work}, and announces it`)
      const oneCall = median(await rig.samples(21, () => rig.floor.roundTrip(app.pid)))
      const results = await latencies(rig, app, change, counts)
      const targets = [shareOf(results, "xa11y", 4)]
      return { work, unit: "ms", results, floor: [oneCall, "one call"], targets }
    })
    figures.push(figure)
  }
  return figures
}
