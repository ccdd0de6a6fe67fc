import { existsSync, readdirSync, writeFileSync } from "node:fs"
import { basename, join } from "node:path"
import { Desktop } from "deskwait/port"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { beforeEach, describe, expect, it } from "vitest"
import * as MacOS from "../../src/macos/index.js"
import { Desk, patience } from "./support/Desk.js"
import { helperPath, writeLauncher } from "./support/platform.js"

const desk = new Desk()
const xcrun = "/usr/bin/xcrun"

let cacheDirectory: string
let gate: string

/** The "compiler" waits for the gate, and then writes a script that starts the helper built on the stand-ins. */
beforeEach(() => {
  const { programs } = desk.system
  cacheDirectory = join(desk.mac.folder, "cache")
  gate = join(desk.mac.folder, "gate")
  const launcher = writeLauncher(join(desk.mac.folder, "launcher"))
  programs["/usr/bin/xcode-select"] = () => ["true"]
  programs[xcrun] = (args) => {
    if (args.includes("--version")) return ["echo", "Apple Swift version 6.0\nTarget: arm64"]
    const compile = 'until test -e "$1"; do sleep 0.02; done; cp "$2" "$3"'
    return ["sh", "-c", compile, "sh", gate, launcher, args[args.indexOf("-o") + 1] ?? ""]
  }
})

const openGate = () => writeFileSync(gate, "")
const compilations = () => desk.system.started.filter(({ args, program }) => program === xcrun && args.includes("-o"))
const cached = () => readdirSync(cacheDirectory, { recursive: true, encoding: "utf8" }).map((path) => basename(path))

const inNewLayer = <A, E>(effect: Effect.Effect<A, E, Desktop>, options: MacOS.Options = { cacheDirectory }) =>
  Effect.runPromise(Effect.provide(effect, Layer.provide(MacOS.layer(options), desk.system.platform)))

const ready = Effect.flatMap(Desktop, (desktop) => desktop.ready)
const appNames = ready.pipe(
  Effect.andThen(Effect.flatMap(Desktop, (desktop) => desktop.apps(patience))),
  Effect.map(({ value }) => value.map(({ name }) => name)),
)

describe("first use", () => {
  it("starts nothing before it", async () => {
    await inNewLayer(Desktop)
    expect([desk.system.started, existsSync(cacheDirectory)]).toEqual([[], false])
  })

  it("compiles every shipped source once, and later runs find the result", async () => {
    openGate()
    expect(await inNewLayer(Effect.all([appNames, appNames], { concurrency: 2 }))).toEqual([["Editor"], ["Editor"]])
    expect(await inNewLayer(appNames)).toEqual(["Editor"])
    const shipped = readdirSync(new URL("../../swift/Sources/DeskwaitHelper", import.meta.url)).sort()
    const sources = compilations().map(({ args }) => args.filter((arg) => arg.endsWith(".swift")))
    expect(sources.map((paths) => paths.map((path) => basename(path)))).toEqual([shipped])
  })

  it("is safe in two runs at once", async () => {
    const both = Promise.all([inNewLayer(appNames), inNewLayer(appNames)])
    await expect.poll(() => compilations().length, { timeout: patience }).toBe(2)
    openGate()
    expect(await both).toEqual([["Editor"], ["Editor"]])
    expect(cached()).toEqual([expect.stringMatching(/^[\da-f]{16}$/), "DeskwaitHelper"])
  })

  it("goes on compiling when a caller gives up", async () => {
    await inNewLayer(Effect.all([Effect.timeoutOption(ready, 200), Effect.sync(openGate), appNames]))
    expect(compilations()).toHaveLength(1)
  })

  it("says how to get the Command Line Tools, opens no installer, and works once they are there", async () => {
    const { programs } = desk.system
    programs["/usr/bin/xcode-select"] = () => ["false"]
    const install = Effect.sync(() => {
      expect(desk.system.started.map(({ program }) => program)).not.toContain(xcrun)
      programs["/usr/bin/xcode-select"] = () => ["true"]
      openGate()
    })
    const [error, , names] = await inNewLayer(Effect.all([Effect.flip(ready), install, appNames]))
    expect(error).toMatchObject({
      reason: "desktop_unavailable",
      message: expect.stringMatching(/xcode-select --install/),
    })
    expect(names).toEqual(["Editor"])
  })

  it("passes on the compiler's complaint, and caches nothing", async () => {
    desk.system.programs[xcrun] = (args) => (args.includes("-o") ? ["sh", "-c", "echo 'no SDK' >&2; exit 1"] : ["true"])
    expect((await inNewLayer(Effect.flip(ready))).message).toContain("no SDK")
    expect(cached()).toHaveLength(1)
  })

  it.each(["redefinition of module 'SwiftBridging'", "this SDK is not supported by the compiler"])(
    "knows broken Command Line Tools by: %s",
    async (said) => {
      const complain = ["sh", "-c", 'echo "error: $1" >&2; exit 1', "sh", said] as const
      desk.system.programs[xcrun] = (args) => (args.includes("-o") ? [...complain] : ["true"])
      expect((await inNewLayer(Effect.flip(ready))).message).toContain("Reinstall them")
    },
  )

  it.each([
    [["/no/such/helper"], "could not be started"],
    [["sh", "-c", "echo 'bad CPU type' >&2"], "did not start: bad CPU type"],
    [["sh", "-c", `echo '{"version":1}'; cat`], "speaks version 1, not 2"],
  ] as const)("says what is wrong with a prebuilt helper: %j", async ([program, ...args], problem) => {
    desk.system.programs[helperPath] = () => [program, ...args]
    expect((await inNewLayer(Effect.flip(ready), { helperPath })).message).toContain(problem)
  })
})

describe("diagnose", () => {
  const checks = async (options: MacOS.Options = { cacheDirectory }) =>
    (await Effect.runPromise(Effect.provide(MacOS.diagnose(options), desk.system.platform))).checks

  it("passes a Mac that is set up", async () => {
    openGate()
    const all = await checks()
    expect(all.filter(({ ok }) => !ok)).toEqual([])
    expect(all[0]).toEqual({ name: "compiler", ok: true, detail: "Apple Swift version 6.0" })
  })

  it("names the missing compiler once", async () => {
    desk.system.programs["/usr/bin/xcode-select"] = () => ["false"]
    expect(await checks()).toMatchObject([{ name: "compiler", ok: false }])
  })

  it("names each permission and what else stands in the way", async () => {
    Object.assign(desk.mac, { isTrusted: () => false, canCapture: false, hasPrivateCalls: false, session: "locked" })
    const all = await checks({ helperPath })
    expect(all.filter(({ ok }) => !ok).map(({ name }) => name)).toEqual(["session", "accessibility", "window ids"])
    expect(all.find(({ name }) => name === "screen recording")?.detail).toContain("Privacy & Security")
    expect(all.find(({ name }) => name === "accessibility")?.detail).toContain(process.execPath)
  })

  it("raises the system's prompts only on request", async () => {
    desk.mac.isTrusted = () => false
    const { grant } = await Effect.runPromise(Effect.provide(MacOS.diagnose({ helperPath }), desk.system.platform))
    expect(desk.mac.prompts).toEqual([])
    expect(grant && (await Effect.runPromise(grant))).toMatchObject([
      { name: "accessibility", ok: false },
      { ok: true },
    ])
    expect(desk.mac.prompts).toEqual(["Accessibility", "Screen Recording"])
  })
})
