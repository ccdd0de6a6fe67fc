/** Installs deskwait as a stranger would, from a copy of this checkout. Packages come from npm's cache or registry. */
import { execFile } from "node:child_process"
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { promisify } from "node:util"
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest"
import manifest from "../../package.json" with { type: "json" }
import { root } from "../../scripts/lib/commands.mjs"
import { connect, patience, usingDesktop } from "../e2e/Product.js"

const installLimitMs = 600_000
const stage = usingDesktop()
const scratch = mkdtempSync(join(tmpdir(), "deskwait-package-"))
const checkout = join(scratch, "checkout")
const tarball = join(scratch, `deskwait-${manifest.version}.tgz`)

// Under `npm test` and in git hooks, these would point the commands back at the real checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(GIT_|npm_package_|npm_config_local_prefix$)/.test(name)),
)

const run = (cwd: string, program: string, ...args: ReadonlyArray<string>) =>
  promisify(execFile)(program, args, { cwd, env, maxBuffer: 1e8 }).then(
    ({ stdout }) => stdout,
    (error) => Promise.reject(new Error(`${error.message}\n${error.stdout}`)),
  )

const npm = (cwd: string, ...args: ReadonlyArray<string>) =>
  run(cwd, "npm", ...args, "--prefer-offline", "--no-audit", "--no-fund")

const filesIn = (folder: string) => readdirSync(folder, { recursive: true, encoding: "utf8" })

beforeAll(async () => {
  const files = await run(root, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
  for (const file of files.split("\0").filter((name) => name !== "" && existsSync(join(root, name)))) {
    cpSync(join(root, file), join(checkout, file))
  }
  const author = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
  await run(checkout, "git", "init", "--quiet")
  await run(checkout, "git", "add", ".")
  await run(checkout, "git", ...author, "commit", "--quiet", "--no-verify", "--message", "Copy")
  await npm(checkout, "ci", "--include=dev")
  await npm(checkout, "pack", "--pack-destination", scratch)
}, installLimitMs)

afterAll(() => rmSync(scratch, { recursive: true, force: true }))

it("npm ci leaves a working command in a checkout", async () => {
  expect(await run(checkout, "node_modules/.bin/deskwait", "--version")).toBe(`${manifest.version}\n`)
})

it("the lockfile names no registry", () => {
  expect(readFileSync(join(root, "package-lock.json"), "utf8")).not.toMatch(/"resolved": "\w+:/)
})

describe.each([
  { from: "the tarball", source: tarball },
  { from: "a git URL", source: `git+file://${checkout}` },
])("installed from $from", ({ source }) => {
  const project = mkdtempSync(join(scratch, "project-"))
  const command = join(project, "node_modules/.bin/deskwait")

  beforeAll(async () => {
    const own = ["effect", "@effect/platform", "@effect/platform-node", "@types/node"] as const
    const dependencies = Object.fromEntries(own.map((name) => [name, manifest.devDependencies[name]]))
    writeFileSync(join(project, "package.json"), JSON.stringify({ type: "module", dependencies }))
    await npm(project, "install", source)
  }, installLimitMs)

  it("holds the Swift sources, and no tests", () => {
    const files = filesIn(join(project, "node_modules/deskwait"))
    const sources = "packages/native/swift/Sources/DeskwaitHelper"
    expect(files).toEqual(expect.arrayContaining(filesIn(join(root, sources)).map((file) => join(sources, file))))
    expect(files.filter((file) => /(^|\/)(tests?|StandIns|fixtures)(\/|$)|\.test\./i.test(file))).toEqual([])
  })

  it("told that it is on a Mac, finds those sources and gets as far as the compiler", async () => {
    const asMac = 'data:text/javascript,Object.defineProperty(process, "platform", { value: "darwin" })'
    await expect(stage.desktop.run(process.execPath, ["--import", asMac, command, "apps"])).rejects.toThrow(
      /code 4\n.*xcode-select --install/,
    )
  })

  it("shares the project's one copy of effect", async () => {
    expect(await npm(project, "ls", "effect", "--parseable")).toBe(`${join(project, "node_modules/effect")}\n`)
  })

  it("waits from the command line, and serves MCP", async () => {
    const wait = ["wait", "window_appears", "--app", "zenity", "--timeout", String(patience), "--json"]
    const printed = await stage.desktop.run(command, [...wait, "--", "zenity", "--info", "--text", "Installed"])
    const { target } = JSON.parse(printed).match.windows[0]
    onTestFinished(() => void process.kill(target.pid))

    const mcp = await connect(stage.desktop.env, [], [command])
    onTestFinished(mcp.close)
    await mcp.matches({ until: "text_contains", ...target, text: "Installed" })
  })

  it("type-checks and runs in an Effect app", async () => {
    mkdirSync(join(project, "src"))
    cpSync(new URL("app.ts", import.meta.url), join(project, "src/app.ts"))
    const compilerOptions = { strict: true, module: "NodeNext", types: ["node"], rootDir: "src", outDir: "out" }
    writeFileSync(join(project, "tsconfig.json"), JSON.stringify({ compilerOptions }))
    // Without skipLibCheck, so that a declaration that resolves only in the checkout is an error.
    await run(project, process.execPath, join(root, "node_modules/typescript/bin/tsc"))

    const { pid } = stage.desktop.spawn("zenity", ["--info", "--title", "Embedded"])
    onTestFinished(() => void process.kill(pid as number))
    const printed = await stage.desktop.run(process.execPath, [join(project, "out/app.js"), String(pid)])
    expect(JSON.parse(printed)).toEqual({ title: "Embedded", timedOut: true, served: "Scripted" })
  })
})
