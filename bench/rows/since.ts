import { now } from "../../test/support/clock.js"
import { atMost, type Figure, median } from "../Figure.js"
import type { Row } from "../Rig.js"
import { pageOf } from "../windows.js"

export const since: Row = (rig) =>
  rig.withServer((server) => {
    const state = async (request: object) => {
      const began = now()
      const result = await server.ask("get_app_state", { ...request, screenshot: false })
      return { result, ms: now() - began, bytes: Buffer.byteLength(result.state) }
    }
    const readers = rig.contenders.filter(({ name }) => name === "deskwait")
    return rig.withApp(
      "chromium",
      pageOf(5000),
      async (app): Promise<Array<Figure>> => {
        await state({ pid: app.pid })
        let steps = 0
        const samples = await rig.samples(5, async () => {
          await rig.quiet(app)
          const whole = await state({ pid: app.pid })
          const label = `Step ${++steps}.`
          await app.set("customer1", { label })
          await rig.quiet(app)
          const { cpu, value: changed } = await rig.cpuDuring([app.pid], () =>
            state({ since: whole.result.snapshot_id }),
          )
          if (!changed.result.state.includes(label)) throw new Error(`\`since\` gave ${JSON.stringify(changed.result)}`)
          return { whole, changed, cpu }
        })
        const figure = (work: string, unit: "ms" | "bytes", parts: number, floor: Figure["floor"]): Figure => {
          const whole = median(samples.map((sample) => sample.whole[unit]))
          return {
            work,
            unit,
            results: { deskwait: samples.map((sample) => sample.changed[unit]) },
            floor,
            targets: [atMost(whole / parts, `1/${parts} of a whole read`)],
          }
        }
        const browserMs = median(samples.map(({ cpu }) => cpu))
        return [figure("Time", "ms", 10, [browserMs, "the browser's CPU"]), figure("Text", "bytes", 50, [0, "none"])]
      },
      readers,
    )
  })
