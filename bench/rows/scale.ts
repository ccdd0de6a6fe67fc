import type { Server } from "../../test/load/server.js"
import type { LinuxApp } from "../../test/support/linux-apps.js"
import { atMost, type Figure, median, under } from "../Figure.js"
import { matched } from "../matched.js"
import { residentMb } from "../memory.js"
import { type Rig, type Row, timed } from "../Rig.js"
import { pageOf } from "../windows.js"

const absenceIn = async (rig: Rig, server: Server, app: LinuxApp): Promise<Omit<Figure, "targets">> => {
  const { pid } = app
  const prove = () => matched(server, { pid, until: "element_gone", element: { role: "button", title: "Absent" } })
  await prove()
  const samples = await rig.samples(5, async () => {
    await rig.quiet(app)
    return rig.cpuDuring([pid], () => timed(prove))
  })
  // Reading all the text holds more at once than a search does, so the peak of memory should include it.
  await matched(server, { pid, until: "text_gone", text: "Absent" })
  const { count } = await rig.floor.search(pid, false)
  return {
    work: `Prove absence among ${count.toLocaleString("en")} elements`,
    unit: "ms",
    results: { deskwait: samples.map(({ value }) => value) },
    floor: [median(samples.map(({ cpu }) => cpu)), "the browser's CPU"],
  }
}

export const scale: Row = async (rig) => {
  const readers = rig.contenders.filter(({ name }) => name === "deskwait")
  return rig.withServer(async (server): Promise<Array<Figure>> => {
    const fresh = residentMb(server.pid, "VmRSS")
    const measure = (elements: number) =>
      rig.withApp("chromium", pageOf(elements), (app) => absenceIn(rig, server, app), readers)
    const small = await measure(2000)
    const large = await measure(20_000)
    return [
      { ...small, targets: [] },
      { ...large, targets: [atMost(12 * median(small.results.deskwait), "12 times the line above")] },
      {
        work: "The server's peak memory meanwhile",
        unit: "MB",
        results: { deskwait: [residentMb(server.pid, "VmHWM")] },
        floor: [fresh, "just started"],
        targets: [under(200)],
      },
    ]
  })
}
