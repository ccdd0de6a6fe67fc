import { setTimeout as sleep } from "node:timers/promises"
import type { Timing } from "../test/support/app-channel.js"
import type { LinuxApp } from "../test/support/linux-apps.js"
import type { Widget, WindowSpec } from "../test/support/Stage.js"
import type { ContenderName } from "./Contender.js"
import type { Question } from "./contenders/Waiter.js"
import { type Figure, median } from "./Figure.js"
import type { Rig } from "./Rig.js"

/** Something that an app does, and the wait that it ends. */
export interface Change {
  readonly does: string
  readonly until: Question["until"]
  readonly before?: (app: LinuxApp) => Promise<unknown>
  readonly make: (app: LinuxApp) => Promise<Timing>
  readonly after?: (app: LinuxApp) => Promise<unknown>
}

const title = "Awaited"
const button: Widget = { id: "awaited", kind: "button", label: title }
const window: WindowSpec = { id: "awaited", title, widgets: [{ id: "ok", kind: "button", label: "OK" }] }
const holder: Widget = {
  id: "holder",
  kind: "group",
  label: "More",
  children: [
    { id: "shown", kind: "button", label: "Shown" },
    { ...button, hidden: true },
  ],
}
const add = (app: LinuxApp) => app.add("main", button)
const remove = (app: LinuxApp) => app.remove(button.id)
const close = (app: LinuxApp) => app.close(window.id)

export const changes = {
  addButton: { does: "adds a button", until: "button_appears", make: add, after: remove },
  showButton: {
    does: "shows a hidden button",
    until: "button_appears",
    // GTK announces the showing of a widget that was added by itself, but not of one that came hidden inside another.
    before: (app) => app.add("main", holder),
    make: (app) => app.set(button.id, { hidden: false }),
    after: (app) => app.remove(holder.id),
  },
  removeButton: { does: "removes a button", until: "button_gone", before: add, make: remove },
  openWindow: { does: "opens a window", until: "window_appears", make: (app) => app.open(window), after: close },
  openDialog: {
    does: "opens a dialog",
    until: "dialog_appears",
    make: (app) => app.openDialog("main", window),
    after: close,
  },
} satisfies Record<string, Change>

const around = async (rig: Rig, app: LinuxApp, change: Change, measure: () => Promise<number>) => {
  if (change.before) await change.before(app).then(() => rig.quiet(app))
  const measured = await measure()
  if (change.after) await change.after(app).then(() => rig.quiet(app))
  return measured
}

/** From the moment that the app begins a change, 0.3–3 s into a wait, to the moment that the wait returns. */
export const latencies = (rig: Rig, app: LinuxApp, change: Change, counts: Record<ContenderName, number>) =>
  rig.interleave(counts, (contender, place) =>
    around(rig, app, change, async () => {
      const [result, made] = await Promise.all([
        contender.matches({ pid: app.pid, until: change.until, title }),
        sleep(300 + 2700 * place).then(() => change.make(app)),
      ])
      if (result.doneAt < made.at) throw new Error(`${contender.name} matched before the change was made`)
      return result.doneAt - made.at
    }),
  )

/** From the same moment to the event's reaching a listener that does nothing else. NaN where none came. */
export const eventDelays = async (rig: Rig, app: LinuxApp, change: Change, count: number) => {
  await rig.floor.listen()
  await rig.quiet(app)
  const samples = await rig.samples(count, () =>
    around(rig, app, change, async () => {
      const { at } = await change.make(app)
      await rig.quiet(app)
      const heardAt = await rig.floor.firstEventAfter(at)
      return (heardAt ?? Number.NaN) - at
    }),
  )
  await rig.floor.stopListening()
  return samples
}

export const eventFloor = async (rig: Rig, app: LinuxApp, change: Change): Promise<Figure["floor"]> => {
  const samples = await eventDelays(rig, app, change, 5)
  // Qt sends no ChildrenChanged for a new window, though the X server tells of it.
  return samples.some(Number.isNaN) ? [0, "no such signal"] : [median(samples), "the event"]
}
