import { seeded } from "../support/random.js"
import type { WindowSpec } from "../support/Stage.js"
import type { Server } from "./server.js"

export const soakWindow: WindowSpec = {
  id: "main",
  title: "Soak",
  widgets: [
    { id: "status", kind: "label", label: "Ready" },
    { id: "name", kind: "field", label: "Name", value: "Ada" },
    { id: "save", kind: "button", label: "Save" },
  ],
}

const holding = [
  { until: "element_appears", element: { role: "button", title: "Save" }, inspect: false },
  { until: "element_gone", element: { role: "button", title: "Absent" } },
  { until: "text_contains", text: "Ready" },
  { until: "window_appears" },
  { until: "dialog_gone" },
  { until: "app_running" },
  { until: "settled", settle_ms: 20 },
]

/** None of these ever holds in the soak's window. Together they listen to every kind of hint. */
export const neverHolding = [
  { until: "element_appears", element: { role: "button", title: "Absent" } },
  { until: "element_gone", element: { role: "button", title: "Save" } },
  { until: "text_changes", element: { role: "text_field", title: "Name" } },
  { until: "window_appears", title: "Absent" },
  { until: "dialog_appears" },
  { until: "app_quit" },
]

const waitsAtOnce = 8

/** Runs waits that match, time out and are cancelled at random moments, and counts how they ended. */
export const soak = async (server: Server, pid: number, waits: number) => {
  const random = seeded("soak")
  const ended = { matched: 0, timed_out: 0, cancelled: 0 }

  const run = async (meant: keyof typeof ended) => {
    const request = { pid, ...random.pick(meant === "matched" ? holding : neverHolding) }
    const timeout_ms = meant === "timed_out" ? random.below(60) : 45_000
    const signal = meant === "cancelled" ? AbortSignal.timeout(random.below(60)) : undefined
    const result = await server.ask("desktop_wait", { ...request, timeout_ms }, { signal }).catch((error) => {
      if (signal?.aborted) return { status: "cancelled" }
      throw error
    })
    if (result.status !== meant) throw new Error(`${JSON.stringify(request)} gave ${JSON.stringify(result)}`)
    ended[meant]++
  }

  let left = waits
  const keepAsking = async () => {
    while (left-- > 0) await run(random.pick(["matched", "timed_out", "cancelled"]))
  }
  await Promise.all(Array.from({ length: waitsAtOnce }, keepAsking))
  return ended
}
