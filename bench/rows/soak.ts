import { setTimeout as sleep } from "node:timers/promises"
import { type Holdings, watchHoldings } from "../../test/load/holdings.js"
import type { Server } from "../../test/load/server.js"
import { soak as runWaits, soakWindow } from "../../test/load/soak.js"
import { atMost, type Figure, median } from "../Figure.js"
import { matched } from "../matched.js"
import { heapFlags, liveHeapMb, residentMb } from "../memory.js"
import type { Rig, Row } from "../Rig.js"

const idleMs = 10_000

const stock = async ({ desktop }: Rig, held: Holdings, { pid }: Server) => {
  // Cancelled waits end after their callers have moved on.
  await sleep(2000)
  const heap = await liveHeapMb(pid, desktop.home)
  return { heap, resident: residentMb(pid, "VmRSS"), ...(await held.of(pid)) }
}

const measure = async (rig: Rig, server: Server, pid: number) => {
  const [warmUp, waits] = rig.effort.isQuick ? [100, 300] : [1000, 5000]
  const held = await watchHoldings(rig.desktop)
  await matched(server, { pid, until: "text_contains", text: "Ready" })
  // Compiled code and caches fill up at first, and are no leak.
  await runWaits(server, pid, warmUp)
  const before = await stock(rig, held, server)
  await runWaits(server, pid, waits)
  const after = await stock(rig, held, server)
  held.stop()
  const { cpu } = await rig.cpuDuring([server.pid], () => sleep(idleMs))
  return { before, after, cpu }
}

export const soak: Row = async (rig) => {
  const onApp = ({ pid }: { readonly pid: number }) =>
    rig.samples(5, () => rig.withServer((server) => measure(rig, server, pid), heapFlags))
  const samples = await rig.withApp("gtk3", soakWindow, onApp, [])

  const figure = (
    work: string,
    key: keyof Awaited<ReturnType<typeof stock>>,
    unit: Figure["unit"],
    slack = 0,
  ): Figure => {
    const before = median(samples.map((sample) => sample.before[key]))
    return {
      work,
      unit,
      results: { deskwait: samples.map((sample) => sample.after[key]) },
      floor: [before, "before"],
      targets: [atMost(before * (1 + slack), slack > 0 ? `before + ${slack * 100}%` : "as before")],
    }
  }
  return [
    figure("Live heap", "heap", "MB", 0.05),
    figure("Resident memory", "resident", "MB", 0.1),
    figure("Descriptors", "descriptors", ""),
    figure("Match rules", "matchRules", ""),
    figure("Event registrations", "registrations", ""),
    {
      work: "CPU over the next 10 s, idle",
      unit: "ms",
      results: { deskwait: samples.map(({ cpu }) => cpu) },
      floor: [0, "none"],
      targets: [atMost(idleMs / 1000, "0.1% of a core")],
    },
  ]
}
