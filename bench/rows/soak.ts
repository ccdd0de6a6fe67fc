import { setTimeout as sleep } from "node:timers/promises"
import { type Holdings, watchHoldings } from "../../test/load/holdings.js"
import type { Server } from "../../test/load/server.js"
import { soak as runWaits, soakWindow } from "../../test/load/soak.js"
import { atMost, type Figure } from "../Figure.js"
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

const measure = async (rig: Rig, server: Server, pid: number): Promise<Array<Figure>> => {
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

  const figure = (work: string, key: keyof typeof after, unit: Figure["unit"], slack = 0): Figure => ({
    work,
    unit,
    results: { deskwait: [after[key]] },
    floor: [before[key], "before"],
    targets: [atMost(before[key] * (1 + slack), slack > 0 ? `before + ${slack * 100}%` : "as before")],
  })
  return [
    figure("Live heap", "heap", "MB", 0.05),
    figure("Resident memory", "resident", "MB", 0.1),
    figure("Descriptors", "descriptors", ""),
    figure("Match rules", "matchRules", ""),
    figure("Event registrations", "registrations", ""),
    {
      work: "CPU over the next 10 s, idle",
      unit: "ms",
      results: { deskwait: [cpu] },
      floor: [0, "none"],
      targets: [atMost(idleMs / 1000, "0.1% of a core")],
    },
  ]
}

export const soak: Row = async (rig) => {
  return rig.withServer(
    (server) => rig.withApp("gtk3", soakWindow, ({ pid }) => measure(rig, server, pid), []),
    heapFlags,
  )
}
