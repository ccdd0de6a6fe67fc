import { once } from "node:events"
import { readFileSync, writeFileSync } from "node:fs"
import { delimiter, join } from "node:path"
import { fileURLToPath } from "node:url"
import { afterEach, beforeEach, expect, it } from "vitest"
import { chromiumCommand } from "../../scripts/lib/browsers.mjs"
import { openInChromium, startPrivateDesktop } from "../../scripts/lib/private-desktop.mjs"

const root = new URL("../../", import.meta.url)
const example = (name) => fileURLToPath(new URL(`examples/${name}`, root))

let desktop
beforeEach(async () => {
  desktop = await startPrivateDesktop()
  desktop.env.PATH = [fileURLToPath(new URL("node_modules/.bin", root)), desktop.env.PATH].join(delimiter)
})
afterEach(() => desktop.stop())

const outputOf = async (child) => {
  const [chunks, [code]] = await Promise.all([child.stdout.toArray(), once(child, "close")])
  return { code, stdout: chunks.join("") }
}

it("embed.mjs follows the text until its schema accepts it", async () => {
  const running = desktop.run(process.execPath, [example("embed.mjs")])
  const type = ["type", "--app", "mousepad", "--role", "text_area", "--any", "--timeout", "30s", "--text"]
  await desktop.run("deskwait", [...type, '{"item": "tea", "count": 0}'])
  await desktop.run("deskwait", [...type, '{"item": "tea", "count": 3}'])
  expect(await running).toContain("Ordered 3 × tea.")
})

it.each(["an existing", "a new"])("save-as.mjs saves to %s file", async (kind) => {
  const path = join(desktop.home, "greeting.txt")
  if (kind === "an existing") writeFileSync(path, "old")
  desktop.spawn("mousepad")
  const output = await desktop.run(process.execPath, [example("save-as.mjs"), path])
  expect(output.includes("already exists")).toBe(kind === "an existing")
  expect(readFileSync(path, "utf8").trim()).toBe("Hello from deskwait")
})

it.each([
  ["", 0, "subscribed"],
  ["#down", 1, "refused"],
])("web-form.yaml sees the spinner come and go, then takes the right branch %s", async (hash, exitCode, branch) => {
  // As root, Chromium warns of --no-sandbox in a bar of its own, which is an alert too.
  openInChromium(desktop, new URL(`examples/web-form.html${hash}`, root), { warns: true })
  const run = ["run", example("web-form.yaml"), "--json"]
  const { code, stdout } = await outputOf(desktop.spawn("deskwait", run, { stdio: ["ignore", "pipe", "inherit"] }))
  expect([code, ...JSON.parse(stdout).steps.slice(3)], stdout).toMatchObject([
    exitCode,
    { match: { seen: true } },
    { branch },
  ])
})

it("editor.yaml passes over a dialog that does not come, and types the number that it read", async () => {
  const printed = await desktop.run("deskwait", ["run", example("editor.yaml"), "--var", "item=coffee"])
  expect(printed).toMatch(/3\. click skipped.*"Bought 12 bags of coffee"/s)
})

it("shop.yaml signs in with a secret, and fills the basket", async () => {
  const browser = join(desktop.home, "browser")
  const words = chromiumCommand(desktop).map((word) => `'${word}'`)
  writeFileSync(browser, `#!/bin/sh\nexec ${words.join(" ")} "$@"\n`, { mode: 0o755 })
  const run = ["run", "shop.yaml", "--var", `browser=${browser}`, "--var", "count=2"]
  const printed = await desktop.run("deskwait", run, { cwd: example(""), env: { SHOP_PASSWORD: "kumquat" } })
  expect(printed).toMatch(/repeat \(2 rounds\).*"Total: \$9\.00"/s)
  expect(printed).not.toContain("kumquat")
})

it("zenity-progress.sh waits out the dialog", async () => {
  expect(await desktop.run(example("zenity-progress.sh"))).toContain("The backup has finished.")
})
