import { changes, eventFloor, latencies } from "../changes.js"
import { type Figure, median, shareOf } from "../Figure.js"
import type { Row } from "../Rig.js"
import { smallWindow } from "../windows.js"

const counts = { deskwait: 9, xa11y: 7, backoff: 7 }

export const announced: Row = async (rig) => {
  const figures: Array<Figure> = []
  for (const [work, toolkit, change] of [
    ["GTK 3 adds a button", "gtk3", changes.addButton],
    ["Chromium adds a button", "chromium", changes.addButton],
    ["GTK 3 opens a window", "gtk3", changes.openWindow],
    ["GTK 3 opens a dialog", "gtk3", changes.openDialog],
  ] as const) {
    const figure = await rig.withApp(toolkit, smallWindow, async (app): Promise<Figure> => {
      const floor = await eventFloor(rig, app, change)
      const results = await latencies(rig, app, change, counts)
      const targets = [shareOf(results, "xa11y", 5), shareOf(results, "backoff", 10)]
      return { work, unit: "ms", results, floor, targets }
    })
    figures.push(figure)
  }
  return figures
}

export const silent: Row = async (rig) => {
  const figures: Array<Figure> = []
  for (const [work, toolkit, change] of [
    ["GTK 4 adds a button", "gtk4", changes.addButton],
    ["Qt removes a button", "qt", changes.removeButton],
  ] as const) {
    const figure = await rig.withApp(toolkit, smallWindow, async (app): Promise<Figure> => {
      const oneCall = median(await rig.samples(21, () => rig.floor.roundTrip(app.pid)))
      const results = await latencies(rig, app, change, counts)
      return { work, unit: "ms", results, floor: [oneCall, "one call"], targets: [shareOf(results, "xa11y", 1)] }
    })
    figures.push(figure)
  }
  return figures
}
