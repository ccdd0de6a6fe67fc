/** Installs deskwait as a stranger would, by the manual's own lines. Packages come from npm's cache or registry. */
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs"
import { rm } from "node:fs/promises"
import { join } from "node:path"
import { transformSync } from "esbuild"
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest"
import manifest from "../../package.json" with { type: "json" }
import { root } from "../../scripts/lib/commands.mjs"
import { pages, read } from "../docs/pages.js"
import { connect, patience, usingDesktop } from "../e2e/Product.js"
import { checkout, clone, compile, createProject, globalPrefix, run, scratch } from "./Stranger.js"

const installLimitMs = 600_000
const stage = usingDesktop()

const tarball = `./deskwait-${manifest.version}.tgz`
const lines = {
  global: `npm ci && npm pack && npm install -g ${tarball}`,
  pack: "npm pack --workspace deskwait-effect4",
  alone: `npm install ${tarball}`,
  effect3: `npm install ${tarball} effect@3`,
  effect4: `npm install ${tarball} ./deskwait-effect4-${manifest.version}.tgz effect`,
}

const type = (folder: string, line: string) => run(folder, "sh", "-ec", line)
const filesIn = (folder: string) => readdirSync(folder, { recursive: true, encoding: "utf8" })

/** A project in which a line is typed before the tests of a suite. It must give no warning about a peer. */
const installing = (name: string, line: string) => {
  const project = join(scratch, name)
  beforeAll(async () => {
    createProject(project)
    expect((await type(project, line)).stderr).not.toMatch(/ERESOLVE|peer/)
  }, installLimitMs)
  return project
}

/** The major version of each copy of Effect, by its place in node_modules. */
const effectsIn = async (project: string) => {
  const copies = JSON.parse((await run(project, "npm", "query", "#effect")).stdout)
  return Object.fromEntries(copies.map(({ location, version }) => [location, Number.parseInt(version, 10)]))
}

/** Runs a compiled program beside a real dialog, whose pid it is given, and gives what it printed. */
const runBesideDialog = async (program: string) => {
  const { pid } = stage.desktop.spawn("zenity", ["--entry", "--title", "Embedded"])
  try {
    return JSON.parse(await stage.desktop.run(process.execPath, [program, String(pid)]))
  } finally {
    process.kill(pid as number)
  }
}

beforeAll(async () => {
  await clone()
  await type(checkout, lines.global)
  await type(checkout, lines.pack)
}, installLimitMs)

// Removing this many files in one blocking call can outlast Vitest's patience with its worker.
afterAll(() => rm(scratch, { recursive: true, force: true }), installLimitMs)

it("the lines that are typed here are those of the manual, and it has no others", () => {
  const inManual = pages.flatMap(
    (page) => read(page).match(/(?<=^|`)npm (ci && npm pack|pack|install)\b[^`#\n]*/gm) ?? [],
  )
  expect(new Set(inManual.map((line) => line.trim()))).toEqual(new Set(Object.values(lines)))
})

it.each([
  ["in a checkout", join(checkout, "node_modules/.bin/deskwait")],
  ["on the PATH", join(globalPrefix, "bin/deskwait")],
])("there is a working command %s", async (_, command) => {
  expect((await run(scratch, command, "--version")).stdout).toBe(`${manifest.version}\n`)
})

it("the lockfile names no registry", () => {
  expect(readFileSync(join(root, "package-lock.json"), "utf8")).not.toMatch(/"resolved": "\w+:/)
})

describe("installed alone", () => {
  const project = installing("alone", lines.alone)

  it("type-checks and runs as an ES module and as CommonJS", async () => {
    await compile(project, "promise.ts", "app.mts", "app.cts")
    for (const program of ["out/app.mjs", "out/app.cjs"]) {
      expect(await runBesideDialog(join(project, program))).toEqual({ title: "Embedded", isRefused: true })
    }
  })

  it("gives `import` and `require` the same classes", async () => {
    const code = `import("deskwait/promise").then((all) => console.log(all.DesktopError === require("deskwait/promise").DesktopError))`
    expect((await run(project, process.execPath, "--eval", code)).stdout).toBe("true\n")
  })

  it("sets no global, which another Effect would share and Jest would take apart", async () => {
    const code = `const before = Reflect.ownKeys(globalThis)
      require("deskwait/promise").scripted().then((desktop) => desktop.apps())
        .then(() => console.log(Reflect.ownKeys(globalThis).filter((key) => !before.includes(key))))`
    expect((await run(project, process.execPath, "--eval", code)).stdout).toBe("[]\n")
  })

  describe("the example with a native dialog", () => {
    const example = readFileSync(join(root, "examples/native-dialog.test.mjs"), "utf8")
    const jest = ["node_modules/jest/bin/jest.js", "--testMatch", "**/*.test.?js", "--transform", "{}"]

    beforeAll(() => type(project, "npm install --save-dev vitest@3 jest@30 @playwright/test@1"), installLimitMs)

    it.each([
      ["Vitest", "vitest", "esm", ["node_modules/vitest/vitest.mjs", "run"]],
      ["Jest, as CommonJS", "@jest/globals", "cjs", jest],
      ["Jest, as an ES module", "@jest/globals", "esm", ["--experimental-vm-modules", ...jest]],
      ["Playwright Test", "@playwright/test", "esm", ["node_modules/@playwright/test/cli.js", "test"]],
    ] as const)("passes under %s", async (_, runner, format, command) => {
      const file = join(project, `dialog.test.${format === "cjs" ? "cjs" : "mjs"}`)
      writeFileSync(file, transformSync(example.replace('"vitest"', `"${runner}"`), { format }).code)
      onTestFinished(() => rmSync(file))
      const printed = await stage.desktop.run(
        "sh",
        ["-c", '"$@" 2>&1 || echo failed', "sh", process.execPath, ...command],
        { cwd: project },
      )
      expect(printed).toMatch(/\b1 passed/)
      expect(printed).not.toMatch(/failed|did not exit/)
    })
  })
})

describe.each([
  { from: "the tarball", line: lines.effect3 },
  { from: "a git URL", line: lines.effect3.replace(tarball, `git+file://${checkout}`) },
])("installed beside Effect 3 from $from", ({ from, line }) => {
  const project = installing(from.replaceAll(" ", "-"), line)
  const command = join(project, "node_modules/.bin/deskwait")

  it("holds the Swift sources and the examples, and no tests", () => {
    const files = filesIn(join(project, "node_modules/deskwait"))
    const sources = "packages/native/swift/Sources/DeskwaitHelper"
    expect(files).toEqual(expect.arrayContaining(filesIn(join(root, sources)).map((file) => join(sources, file))))
    // The installed manual links to these.
    const linked = ["examples", "docs/images"].flatMap((folder) =>
      filesIn(join(root, folder)).map((file) => join(folder, file)),
    )
    expect(files).toEqual(expect.arrayContaining(linked))
    const ours = files.filter((file) => !file.startsWith("examples/"))
    expect(ours.filter((file) => /(^|\/)(tests?|StandIns|fixtures)(\/|$)|\.test\./i.test(file))).toEqual([])
  })

  it.each([
    ["the command", [command, "apps"]],
    ["deskwait/promise", ["--eval", 'require("deskwait/promise").connect()']],
    [
      "deskwait/native",
      [
        "--input-type=module",
        "--eval",
        'import { Read } from "deskwait"; import { layer } from "deskwait/native"; import * as Effect from "effect/Effect"; await Effect.runPromise(Effect.provide(Read.apps(), layer))',
      ],
    ],
  ])("told that it is on a Mac, %s finds those sources and gets as far as the compiler", async (_, args) => {
    const asMac = 'data:text/javascript,Object.defineProperty(process, "platform", { value: "darwin" })'
    await expect(stage.desktop.run(process.execPath, ["--import", asMac, ...args], { cwd: project })).rejects.toThrow(
      args[0] === command ? /code 4\n.*xcode-select --install/ : /xcode-select --install/,
    )
  })

  it("shares the project's one copy of Effect", async () => {
    expect(await effectsIn(project)).toEqual({ "node_modules/effect": 3 })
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
    await compile(project, "effect3.ts", "app.ts")
    expect(await runBesideDialog(join(project, "out/app.js"))).toEqual({
      title: "Embedded",
      timedOut: true,
      served: "SCRIPTED",
    })
  })
})

describe("installed beside the newest Effect", () => {
  const project = installing("effect4", lines.effect4)

  it("keeps its own Effect 3 to itself, and every entry loads", async () => {
    expect(await effectsIn(project)).toEqual({
      "node_modules/effect": 4,
      "node_modules/deskwait/node_modules/effect": 3,
    })
    const entries = Object.keys(manifest.exports).filter((path) => !path.endsWith(".json"))
    const code = ["effect", ...entries.map((path) => join("deskwait", path))]
      .map((name) => `import "${name}"`)
      .join("\n")
    expect(await run(project, process.execPath, "--input-type=module", "--eval", code)).toEqual({
      stdout: "",
      stderr: "",
    })
    expect(existsSync(join(project, "node_modules/deskwait-effect4/LICENSE"))).toBe(true)
  })

  it("type-checks and runs in an Effect 4 app", async () => {
    await compile(project, "effect4.ts", "app.ts")
    expect(await runBesideDialog(join(project, "out/app.js"))).toEqual({
      title: "Embedded",
      refusal: "WaitTimeout",
      won: { branch: "count", value: 12 },
      before: "12",
    })
  })
})
