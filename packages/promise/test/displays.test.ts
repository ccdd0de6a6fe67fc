import { connect, Until } from "deskwait/promise"
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from "vitest"
import { startPrivateDesktop } from "../../../scripts/lib/private-desktop.mjs"

const desktops = []
const zenity = { app: "zenity" }

beforeAll(async () => {
  for (const title of ["Own", "Other"]) {
    desktops.push(await startPrivateDesktop())
    desktops.at(-1).spawn("zenity", ["--info", "--title", title, "--text", `On the ${title} desktop`])
  }
})
afterAll(() => Promise.all(desktops.map((desktop) => desktop.stop())))

const textOn = async (options) => {
  const desktop = await connect(options)
  onTestFinished(desktop.close)
  const text = await desktop.until(Until.textContains(zenity, "On the"), { timeoutMs: 40_000 })
  return [/On the (\w+)/.exec(text)?.[1], (await desktop.apps(zenity)).apps.length]
}

it("one program sees its own desktop, and another by its variables or by its display alone", async () => {
  const [own, other] = desktops
  onTestFinished(() => void vi.unstubAllEnvs())
  const variables = { ...own.env, AT_SPI_BUS_ADDRESS: own.accessibilityBusAddress }
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, String(value))
  expect(await Promise.all([{}, { env: other.env }, { display: other.env.DISPLAY }].map(textOn))).toEqual([
    ["Own", 1],
    ["Other", 1],
    ["Other", 1],
  ])
})

it("a display that has gone is refused, and the program's own is not used instead", async () => {
  const [own, other] = desktops
  await other.stop()
  onTestFinished(() => void vi.unstubAllEnvs())
  for (const [name, value] of Object.entries(own.env)) vi.stubEnv(name, String(value))
  await expect(connect({ display: other.env.DISPLAY })).rejects.toMatchObject({
    reason: "desktop_unavailable",
    message: expect.stringContaining(other.env.DISPLAY),
  })
})
