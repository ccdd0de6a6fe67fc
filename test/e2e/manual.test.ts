/** Runs the examples in docs/cli.md and docs/mcp.md. */
import { readFileSync } from "node:fs"
import { delimiter, join } from "node:path"
import { expect, it, onTestFinished } from "vitest"
import { root } from "../../scripts/lib/commands.mjs"
import { connect, deskwait, patience, usingDesktop } from "./Product.js"

const stage = usingDesktop()

const example = (page: string, containing: string) => {
  const blocks = readFileSync(join(root, "docs", page), "utf8").matchAll(/^```\w+\n(.*?)^```$/gms)
  return [...blocks].map(([, block = ""]) => block).find((block) => block.includes(containing)) ?? "missing"
}

const shell = (script: string) =>
  stage.desktop.run("sh", ["-c", script], {
    env: { PATH: [join(root, "node_modules/.bin"), process.env.PATH].join(delimiter) },
  })

it("the script on exit codes waits out a progress dialog", async () => {
  const zenity = stage.desktop.spawn("zenity", ["--progress", "--auto-close"], { stdio: "pipe" })
  await deskwait(stage.desktop.env, `wait element_appears --app zenity --role progress_bar --any --timeout ${patience}`)
  const script = example("cli.md", "case $?")
  expect(await shell(script.replace("40s", "0"))).toMatch(/still working\n$/)
  const waiting = shell(script)
  zenity.stdin?.end("100\n")
  expect(await waiting).toMatch(/finished\n$/)
})

it("the two calls find Cancel and press it", async () => {
  const mcp = await connect(stage.desktop.env, ["--allow-actions"])
  onTestFinished(mcp.close)
  await shell(`deskwait wait window_appears --app mousepad --timeout ${patience} -- mousepad`)
  await mcp.call("desktop_click", { app: "mousepad", element: { role: "menu_item", title: "Save As..." } })

  const wait = JSON.parse(example("mcp.md", '"desktop_wait"'))
  const { inspection } = await mcp.call(wait.name, { ...wait.arguments, timeout_ms: patience })
  const click = JSON.parse(example("mcp.md", '"desktop_click"').replace(/\/\/.*/g, ""))
  const ids = { snapshot: inspection.snapshot_id, element_id: inspection.elements[0].id }
  expect((await mcp.call(click.name, { ...click.arguments, ...ids })).expect.status).toBe("matched")
})

it("the embedded server serves the real desktop", async () => {
  // In the checkout, the package's own name leads to its build.
  const node = ["env", "-C", root, process.execPath, "--input-type=module", "--eval", example("mcp.md", "Mcp.serve")]
  const mcp = await connect(stage.desktop.env, [], node)
  onTestFinished(mcp.close)
  expect(JSON.stringify(mcp.tools[0])).toContain("at most 50000")
  expect((await mcp.call("desktop_apps")).gaps).toEqual([])
})
