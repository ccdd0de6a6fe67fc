/** `doctor --live` and `npm start`, as a user runs them, on the simulated TextEdit; and the replay of recordings. */
import { type ChildProcess, execFile, spawn } from "node:child_process"
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs"
import { delimiter, join } from "node:path"
import { fileURLToPath } from "node:url"
import { afterAll, beforeAll, describe, expect, it } from "vitest"
import { label } from "./support/App.js"
import { isRunning } from "./support/Desk.js"
import { Mac } from "./support/Mac.js"
import { writeLauncher } from "./support/platform.js"
import { type Recording, replay } from "./support/replay.js"
import { bundle, personal, TextEdit } from "./support/TextEdit.js"

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url))

let mac: Mac
let env: NodeJS.ProcessEnv
/** The scripts signal the editor, so each simulated one has a real process, whose pid and fate it shares. */
const editors: Array<ChildProcess> = []
const launches: Array<ReadonlyArray<string> | undefined> = []

const startEditor = (file: string | undefined) => {
  const child = spawn("sleep", ["600"])
  const { app } = new TextEdit(mac, { file, pid: child.pid })
  editors.push(child.once("exit", () => mac.quit(app)))
  app.onQuit = () => child.kill()
  return app
}

const isStopped = (pid = 0) =>
  editors.some((child) => child.pid === pid && child.signalCode === null) &&
  readFileSync(`/proc/${pid}/stat`, "utf8").includes(") T ")

beforeAll(async () => {
  mac = await Mac.start()
  mac.launch("Banking").open("Account 1234", [label("Balance")])
  new TextEdit(mac, { file: "/Users/ada/Private letter.txt" })
  mac.installed.push({ path: bundle, bundleId: "com.apple.TextEdit", opens: [], start: startEditor })
  mac.beforeCall = ({ pid }) => isStopped(pid) && new Promise(() => {})
  mac.beforeSystemCall = ({ call, names }) => call === "launch" && launches.push(names)
  mkdirSync(join(mac.folder, "bin"))
  symlinkSync(here("support/open.mjs"), join(mac.folder, "bin/open"))
  env = {
    PATH: [join(mac.folder, "bin"), process.env.PATH].join(delimiter),
    HOME: mac.folder,
    TMPDIR: mac.folder,
    NODE_OPTIONS: `--require ${JSON.stringify(here("support/as-darwin.cjs"))}`,
    DESKWAIT_SIMULATOR: mac.socket,
    DESKWAIT_MACOS_HELPER: writeLauncher(join(mac.folder, "helper")),
  }
})

afterAll(async () => {
  for (const child of editors) child.kill("SIGKILL")
  await mac.stop()
})

/** What `npm start` runs. With arguments it is the CLI. */
const start = (...args: ReadonlyArray<string>) =>
  new Promise<{ code: unknown; said: string }>((resolve) => {
    execFile(process.execPath, [here("../../../../scripts/start.mjs"), ...args], { env }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, said: stdout + stderr }),
    )
  })

const failures = (checks: Recording["checks"]) => checks.filter(({ ok }) => !ok)

describe("doctor --live --record", () => {
  let run: Awaited<ReturnType<typeof start>>
  let text: string
  beforeAll(async () => {
    const file = join(mac.folder, "run.json")
    run = await start("doctor", "--live", "--record", file)
    text = readFileSync(file, "utf8")
  })

  it("passes, leaves the user's TextEdit and its saved windows alone, and leaves no editor running", () => {
    expect(run, run.said).toMatchObject({ code: 0, said: expect.stringContaining("All of them passed.") })
    expect(launches).toEqual([expect.arrayContaining(["-n", "-ApplePersistenceIgnoreState"])])
    expect(launches[0]).not.toContain("-F")
    expect(mac.apps.map(({ spec, windows }) => [spec.name, windows.length])).toEqual([
      ["TextEdit", 1],
      ["Banking", 1],
    ])
  })

  it("keeps nothing of other apps, or of the user's files", () => {
    expect(text).toContain("First Text View")
    const pids = mac.apps.map(({ pid }) => String(pid))
    const secrets = ["Banking", "Account", "Private letter", ...pids, ...personal]
    expect(secrets.filter((secret) => text.includes(secret))).toEqual([])
  })

  it("can be replayed, and the replay goes by what was recorded", async () => {
    const recording: Recording = JSON.parse(text)
    const checks = await replay(recording)
    expect([failures(checks), checks.length]).toEqual([[], recording.checks.length])
    const refusing = recording.exchanges.map((each) =>
      each.request.op === "perform" ? { ...each, ok: { code: -25201 } } : each,
    )
    expect(failures(await replay({ ...recording, exchanges: refusing }))).toMatchObject([
      { name: "The Save dialog comes" },
    ])
  })

  it("overwrites no file", async () => {
    const file = join(mac.folder, "kept.json")
    writeFileSync(file, "kept")
    const { code, said } = await start("doctor", "--live", "--record", file)
    expect([code, readFileSync(file, "utf8"), launches.length]).toEqual([2, "kept", 1])
    expect(said).toContain("it exists already")
  })
})

it("npm start shows its whole demonstration", async () => {
  const { code, said } = await start()
  expect([code, said], said).toEqual([0, expect.stringContaining("End it, and wait until it has gone.")])
  expect(editors.filter(({ pid = 0 }) => isRunning(pid))).toEqual([])
})

for (const name of readdirSync(here("recordings")).filter((file) => file.endsWith(".json"))) {
  it(`every live check passes on the recording ${name}`, async () => {
    expect(failures(await replay(JSON.parse(readFileSync(here(`recordings/${name}`), "utf8"))))).toEqual([])
  })
}
