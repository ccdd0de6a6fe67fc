import { setTimeout as sleep } from "node:timers/promises"
import type { Server } from "../../test/load/server.js"
import type { Timing } from "../../test/support/app-channel.js"
import { now } from "../../test/support/clock.js"
import type { LinuxApp } from "../../test/support/linux-apps.js"
import { atMost, type Figure, median, under } from "../Figure.js"
import { matched } from "../matched.js"
import { type Rig, type Row, timed } from "../Rig.js"
import { smallWindow } from "../windows.js"

const settle_ms = 300
const ceilingMs = 5000
const stepMs = 100

interface Case {
  readonly work: string
  readonly samples: number
  /** How long the app keeps changing, from the call on. */
  readonly forMs: number
  /** Makes one change. */
  readonly step: (app: LinuxApp, text: string) => Promise<Timing>
  /** Whether each step's text stays, or only the last one's. */
  readonly accumulates?: boolean
}

const relabel: Case["step"] = (app, label) => app.set("customer1", { label })
const addRow: Case["step"] = (app, label) => app.add("rows", { id: label, kind: "label", label })

/** One `get_app_state`. Its ideal is the quiet period after the app's last change, or the ceiling. */
const settleOnce = async (server: Server, app: LinuxApp, { forMs, step, accumulates }: Case) => {
  const began = now()
  const reading = server.ask("get_app_state", { pid: app.pid, settle_ms }).then((result) => ({ result, at: now() }))
  const texts: Array<string> = []
  let lastChangeAt = began
  for (let due = stepMs; due <= forMs; due += stepMs) {
    await sleep(began + due - now())
    texts.push(`Step ${due}.`)
    lastChangeAt = (await step(app, `Step ${due}.`)).at
  }
  const { result, at } = await reading
  const shouldSettle = forMs < ceilingMs
  const isWhole = (accumulates ? texts : texts.slice(-1)).every((text) => result.state.includes(text))
  if (result.settle.settled !== shouldSettle || (shouldSettle && !isWhole)) {
    throw new Error(`Settling gave the wrong result: ${JSON.stringify(result)}`)
  }
  return { ms: at - began, ideal: Math.min(lastChangeAt - began + settle_ms, ceilingMs) }
}

const measure = async (rig: Rig, server: Server, app: LinuxApp, each: Case): Promise<Figure> => {
  const samples = await rig.samples(each.samples, async () => {
    await app.add("main", { id: "rows", kind: "group" })
    await rig.quiet(app)
    return settleOnce(server, app, each).finally(() => app.remove("rows"))
  })
  const ideal = median(samples.map((sample) => sample.ideal))
  return {
    work: each.work,
    unit: "ms",
    results: { deskwait: samples.map(({ ms }) => ms) },
    floor: [ideal, "the ideal"],
    targets: [atMost(ideal + 150, "the ideal + 150")],
  }
}

export const settling: Row = async (rig) => {
  return rig.withServer(async (server) => {
    const native = await rig.withApp("gtk3", smallWindow, async (app): Promise<Array<Figure>> => {
      const settled = () => matched(server, { pid: app.pid, until: "settled", settle_ms })
      await settled()
      const results = { deskwait: await rig.samples(9, () => timed(settled)) }
      const state = (work: string, samples: number, forMs: number) =>
        measure(rig, server, app, { work, samples, forMs, step: relabel })
      return [
        {
          work: "`settled` on a still window",
          unit: "ms",
          results,
          floor: [settle_ms, "the ideal"],
          targets: [under(360)],
        },
        await state("State of a still window", 9, 0),
        await state("State of a label that changes for 2 s", 5, 2000),
        await state("State of a label that never stops", 5, ceilingMs + 500),
      ]
    })
    const work = "State of a page that adds rows for 2 s"
    const web = await rig.withApp("chromium", smallWindow, (app) =>
      measure(rig, server, app, { work, samples: 5, forMs: 2000, step: addRow, accumulates: true }),
    )
    return [...native, web]
  })
}
