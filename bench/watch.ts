/** What `deskwait watch` costs: its CPU on a still window beside a wait's, and its memory behind a slow reader. */
import { once } from "node:events"
import { setTimeout as sleep } from "node:timers/promises"
import { fileURLToPath } from "node:url"
import { startPrivateDesktop } from "../scripts/lib/private-desktop.mjs"
import { withDescendants } from "../scripts/lib/processes.mjs"
import { now } from "../test/support/clock.js"
import { type LinuxApp, launchApp } from "../test/support/linux-apps.js"
import { startFloor } from "./Floor.js"
import { heapFlags, liveHeapMb } from "./memory.js"
import { machine } from "./report.js"
import { settings } from "./settings.js"
import { smallWindow } from "./windows.js"

const bin = fileURLToPath(new URL("../packages/cli/bin/deskwait.cjs", import.meta.url))

/** By then, the looks have slowed to one in 2 s. */
const warmUpMs = 8_000
const idleMs = 16_000
const floodMs = 30_000
const readEveryMs = 500

const desktop = await startPrivateDesktop()
const floor = startFloor(desktop)

const deskwait = (app: LinuxApp, command: string) =>
  desktop.spawn(process.execPath, [...heapFlags, bin, ...command.split(" "), "--pid", `${app.pid}`], { stdio: "pipe" })

const totalCpu = async (pids: ReadonlyArray<number>) =>
  Object.values(await floor.cpu(withDescendants(pids))).reduce((sum, used) => sum + used, 0)

/** The CPU of the command, the app and the accessibility bus, in milliseconds a second. */
const idleCpu = async (app: LinuxApp, command: string) => {
  const child = deskwait(app, command)
  const pids = [child.pid as number, app.pid, desktop.pids.accessibilityBus]
  await sleep(warmUpMs)
  const before = await totalCpu(pids)
  await sleep(idleMs)
  const used = (await totalCpu(pids)) - before
  if (!child.kill()) throw new Error(`deskwait ${command} ended early`)
  await once(child, "exit")
  return ((1000 * used) / idleMs).toFixed(1)
}

/** Gives a field a new text of 2,000 characters as fast as the app takes them, and counts the times. */
const flood = async (app: LinuxApp, ms: number) => {
  let changes = 0
  for (const end = now() + ms; now() < end; await sleep(5))
    await app.set("amount1", { value: `${++changes} `.repeat(2000).slice(0, 2000) })
  return changes
}

const behindSlowReader = async (app: LinuxApp) => {
  const child = deskwait(app, "watch --json")
  const reading = setInterval(() => child.stdout?.read(1000), readEveryMs)
  const heap = async () => (await liveHeapMb(child.pid as number, desktop.home)).toFixed(1)
  // The pipe fills, and the code is compiled.
  await flood(app, 2 * warmUpMs)
  const before = await heap()
  const changes = await flood(app, floodMs)
  console.log(`\nLive heap behind a slow reader: ${before} MB, and ${await heap()} MB after ${changes} more changes\n`)
  clearInterval(reading)
  child.kill()
}

const commands = [
  "watch",
  "wait text_contains --text Absent --timeout 45s",
  "wait element_appears --role button --label Absent --timeout 45s",
]

try {
  console.log(`On ${machine()}. CPU is in milliseconds a second.\n`)
  for (const toolkit of ["gtk3", "chromium"] as const) {
    const app = await launchApp(desktop, toolkit, smallWindow)
    for (const command of commands) console.log(`${settings[toolkit].name}, ${command}: ${await idleCpu(app, command)}`)
    if (toolkit === "gtk3") await behindSlowReader(app)
    await app.quit()
  }
} finally {
  await desktop.stop()
}
