import { spawnSync } from "node:child_process"
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { delimiter, join } from "node:path"
import { transformSync } from "esbuild"
import { afterEach, beforeEach, expect, it, onTestFinished } from "vitest"
import * as Linux from "../../packages/native/src/linux/index.js"
import { startPrivateDesktop } from "../../scripts/lib/private-desktop.mjs"
import { asking } from "../support/ask.js"
import { blocksOf, pathOf } from "./pages.js"

let desktop
const notes = () => join(desktop.home, "notes.txt")

beforeEach(async () => {
  desktop = await startPrivateDesktop()
  desktop.env.PATH = [pathOf("node_modules/.bin"), desktop.env.PATH].join(delimiter)
  writeFileSync(notes(), "Buy tea\n")
})
afterEach(() => desktop.stop())

/** The README's first example opens the editor that every other one needs. */
const openEditor = () =>
  desktop.run("sh", ["-ec", blocksOf("README.md", "sh").find((block) => block.startsWith("deskwait "))])

it.each(["README.md", "docs/conditions.md", "docs/actions.md"])("the tool call in %s matches", async (page) => {
  expect(await openEditor()).toContain("notes.txt")
  const { ask, dispose } = asking(Linux.layer({ env: desktop.env }))
  onTestFinished(dispose)
  const [call, ...others] = blocksOf(page, "json").map((block) => JSON.parse(block))
  const result = await ask(call.name, call.arguments)
  expect([(result.expect ?? result).status, ...others], JSON.stringify(result)).toEqual(["matched"])
})

it("the workflow in docs/workflows.md saves the file", async () => {
  await openEditor()
  writeFileSync(join(desktop.home, "save.yaml"), blocksOf("docs/workflows.md", "yaml").join(""))
  await desktop.run("deskwait", ["run", "save.yaml"])
  expect(readFileSync(notes(), "utf8").trim()).toBe("Buy coffee, not tea")
})

it.each([
  ["README.md", /: asked\n/, "build"],
  ["docs/library.md", /^95\.0 true\n.*text_area value="95".*Recorded window/s, "build"],
  ["docs/promise.md", /^matched\n95\.0\ntrue\n\[ 'Start' \]\n$/, "build"],
  ["docs/effect4.md", /^95\.0\n95\n$/, "packages/effect4/build"],
])("the TypeScript in %s type-checks against the built package, and runs", async (page, printed, place) => {
  // Inside the package, where its own name leads to its build, and "effect" to the Effect that it is for.
  mkdirSync(pathOf(place), { recursive: true })
  const folder = mkdtempSync(pathOf(`${place}/snippet-`))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const source = blocksOf(page, "ts").join("\n")
  const compilerOptions = { strict: true, noEmit: true, skipLibCheck: true, module: "NodeNext", types: ["node"] }
  writeFileSync(join(folder, "page.ts"), source)
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions }))
  writeFileSync(join(folder, "page.mjs"), transformSync(source, { loader: "ts" }).code)

  const { status, stdout } = spawnSync(pathOf("node_modules/.bin/tsc"), ["-p", folder], { encoding: "utf8" })
  expect({ status, stdout }).toEqual({ status: 0, stdout: "" })
  await openEditor()
  expect(await desktop.run(process.execPath, [join(folder, "page.mjs")])).toMatch(printed)
})
