import type { Server } from "../../test/load/server.js"
import type { LinuxApp } from "../../test/support/linux-apps.js"
import { atMost, type Figure, median, under } from "../Figure.js"
import { matched } from "../matched.js"
import { residentMb } from "../memory.js"
import { type Rig, type Row, timed } from "../Rig.js"
import { pageOf } from "../windows.js"

/** One server's absence on a page, after a first that warms it up. */
const absenceIn = async (rig: Rig, server: Server, app: LinuxApp) => {
  const { pid } = app
  const fresh = residentMb(server.pid, "VmRSS")
  const prove = () => matched(server, { pid, until: "element_gone", element: { role: "button", title: "Absent" } })
  await prove()
  await rig.quiet(app)
  const { cpu, value: ms } = await rig.cpuDuring([pid], () => timed(prove))
  // Reading all the text holds more at once than a search does, so the peak of memory should include it.
  await matched(server, { pid, until: "text_gone", text: "Absent" })
  return { cpu, ms, fresh, peak: residentMb(server.pid, "VmHWM") }
}

const measure = (rig: Rig, elements: number) => {
  const readers = rig.contenders.filter(({ name }) => name === "deskwait")
  const onPage = async (app: LinuxApp) => {
    const samples = await rig.samples(5, () => rig.withServer((server) => absenceIn(rig, server, app)))
    const { count } = await rig.floor.search(app.pid, false)
    const figure: Figure = {
      work: `Prove absence among ${count.toLocaleString("en")} elements`,
      unit: "ms",
      results: { deskwait: samples.map(({ ms }) => ms) },
      floor: [median(samples.map(({ cpu }) => cpu)), "the browser's CPU"],
      targets: [],
    }
    return { figure, samples }
  }
  return rig.withApp("chromium", pageOf(elements), onPage, readers)
}

export const scale: Row = async (rig) => {
  const small = await measure(rig, 2000)
  const large = await measure(rig, 20_000)
  return [
    small.figure,
    { ...large.figure, targets: [atMost(12 * median(small.figure.results.deskwait), "12 times the line above")] },
    {
      work: "The server's peak memory meanwhile",
      unit: "MB",
      results: { deskwait: large.samples.map(({ peak }) => peak) },
      floor: [median(large.samples.map(({ fresh }) => fresh)), "just started"],
      targets: [under(200)],
    },
  ]
}
