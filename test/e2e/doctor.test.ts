import { readdirSync } from "node:fs"
import { fileURLToPath } from "node:url"
import { expect, it } from "vitest"
import { launchApp } from "../support/linux-apps.js"
import { deskwait, finished, patience, usingDesktop } from "./Product.js"

const stage = usingDesktop()

const leftovers = async () => ({
  apps: JSON.parse((await deskwait(stage.desktop.env, "apps --json")).stdout).apps,
  files: readdirSync(String(stage.desktop.env.TMPDIR)).filter((name) => name.startsWith("deskwait")),
})

it("doctor says what is missing when there is no desktop", async () => {
  const { code, stdout } = await deskwait({}, "doctor")
  expect(code).toBe(4)
  expect(stdout).toMatch(/✗ .*DISPLAY/)
})

it("doctor --live passes on Mousepad, and leaves nothing behind", async () => {
  const { code, stdout } = await deskwait(stage.desktop.env, "doctor --live")
  expect(code, stdout).toBe(0)
  expect(stdout.split("Live checks")[1]?.match(/✓/g)).toHaveLength(7)
  expect(await leftovers()).toEqual({ apps: [], files: [] })
})

it("doctor --live names the check that failed", async () => {
  const { code, stdout } = await deskwait({ ...stage.desktop.env, PATH: "/nowhere" }, "doctor --live --json")
  expect(code).toBe(1)
  expect(JSON.parse(stdout).live).toEqual([
    { name: "A window of mousepad appears", ok: false, detail: 'Could not start "mousepad": it was not found.' },
  ])
})

it("the demonstration runs to its end, and leaves nothing behind", async () => {
  const demo = fileURLToPath(new URL("../../scripts/demo.mjs", import.meta.url))
  const { code, stderr, stdout } = await finished(stage.desktop.spawn(process.execPath, [demo], { stdio: "pipe" }))
  expect(code, stdout + stderr).toBe(0)
  expect(stdout).toMatch(/✓ window_appears.*✓ dialog_gone.*\? element_gone.*✓ app_quit/s)
  expect(await leftovers()).toEqual({ apps: [], files: [] })
})

it("doctor tells the apps that can be read from those that can't", async () => {
  const app = await launchApp(stage.desktop, "gtk3", {
    id: "main",
    title: "Plain",
    widgets: [{ id: "ok", kind: "button", label: "OK" }],
  })
  await deskwait(stage.desktop.env, `wait element_appears --pid ${app.pid} --role button --any --timeout ${patience}`)
  await deskwait(stage.desktop.env, `wait window_appears --app xterm --timeout ${patience} -- xterm`)
  const { code, stdout } = await deskwait(stage.desktop.env, "doctor")
  expect(code, stdout).toBe(0)
  expect(stdout).toContain(`✓ ${app.name} (pid ${app.pid}): can be read`)
  expect(stdout).toMatch(/✗ xterm \(pid \d+\): .*accessib/i)
})
