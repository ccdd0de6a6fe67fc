import { once } from "node:events"
import { existsSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { decode } from "fast-png"
import { beforeAll, describe, expect, it, onTestFinished, vi } from "vitest"
import { type LinuxApp, launchApp } from "../support/linux-apps.js"
import { bin, deskwait, finished, patience, start, usingDesktop } from "./Product.js"

const stage = usingDesktop()
const hostile = "\x1b[2J\x9b1m\u202eEvil\nforged"
let app: LinuxApp
let pid: string

const run = (...args: ReadonlyArray<string | ReadonlyArray<string>>) => deskwait(stage.desktop.env, ...args)
const inHome = (name: string) => join(stage.desktop.home, name)

beforeAll(async () => {
  app = await launchApp(stage.desktop, "gtk3", {
    id: "main",
    title: "Order form",
    widgets: [
      { id: "name", kind: "field", label: "Name", value: "Ada" },
      { id: "save", kind: "button", label: "Save" },
      { id: "send", kind: "button", label: "Send", enabled: false },
      { id: "hostile", kind: "label", label: hostile },
    ],
  })
  pid = `--pid ${app.pid}`
  const ready = await run(`wait element_appears ${pid} --role button --label Save --timeout ${patience}`)
  expect(ready).toMatchObject({ code: 0, stderr: "" })
})

describe("wait", () => {
  it("exits with 0 on a match, and says what matched", async () => {
    const { code, stdout } = await run(`wait element_appears ${pid} --role button --label Send --no-enabled`)
    expect(code).toBe(0)
    expect(stdout).toMatch(/^✓ element_appears in [\d.]+ m?s\n {2}button "Send".* disabled\n$/)
  })

  it("exits with 1 on a timeout, and shows the near misses", async () => {
    const { code, stdout } = await run(`wait element_appears ${pid} --role button --label save --timeout 0`)
    expect(code).toBe(1)
    expect(stdout).toMatch(/^✗ element_appears after .*button "Save" \(another case\)/s)
  })

  it("exits with 3 when it could not tell", async () => {
    await app.freeze()
    onTestFinished(async () => void (await app.thaw()))
    const { code, stdout } = await run(`wait element_gone ${pid} --role button --label Save --timeout 500ms --json`)
    expect(code).toBe(3)
    expect(JSON.parse(stdout)).toMatchObject({ status: "timed_out", gaps: [{ reason: "unresponsive" }] })
  })

  it("exits with 4, and not as gone, when there is no desktop", async () => {
    const { code, stderr } = await deskwait({}, "wait window_gone --app mousepad")
    expect(code).toBe(4)
    expect(stderr).toMatch(/^deskwait: .*DISPLAY.*\n$/)
  })

  it("inspects only for --screenshot", async () => {
    const request = `wait element_appears ${pid} --role button --label Save --json`
    expect(JSON.parse((await run(request)).stdout)).not.toHaveProperty("inspection")
    expect(JSON.parse((await run(request, "--screenshot wait.png")).stdout).inspection.elements).toHaveLength(1)
    expect(decode(readFileSync(inHome("wait.png"))).width).toBeGreaterThan(0)
  })
})

describe("a command after --", () => {
  const absent = `wait app_running --app nothing --timeout ${patience} --`

  it("is left running, and its output stays out of ours", async () => {
    const script = ["sh", "-c", "echo noise; echo noise >&2; exec mousepad notes.txt"]
    const opened = await run(
      `wait window_appears --app mousepad --title-contains notes --timeout ${patience} --json --`,
      script,
    )
    expect(opened).toMatchObject({ code: 0, stderr: "" })
    const [editor] = JSON.parse(opened.stdout).match.windows
    const hex = `0x${editor.window_id.toString(16)}`
    expect(await run(`wait window_gone --pid ${editor.pid} --window ${hex} --timeout 0`)).toMatchObject({ code: 1 })
    expect(await run(`wait app_quit --pid ${editor.pid} --timeout ${patience} -- kill ${editor.pid}`)).toMatchObject({
      code: 0,
    })
  })

  it("gets its words as they are, with no shell between", async () => {
    await run("wait app_running --app nothing --timeout 0 -- touch", ["$(touch made); --help"])
    await vi.waitFor(() => expect(existsSync(inHome("$(touch made); --help"))).toBe(true), patience)
    expect(existsSync(inHome("made"))).toBe(false)
  })

  it("fails the wait if it can't start, or fails first", async () => {
    expect(await run(absent, "no-such-program")).toMatchObject({
      code: 1,
      stderr: 'deskwait: Could not start "no-such-program": it was not found.\n',
    })
    const { code, stdout } = await run(absent.replace(/--$/, "--json -- false"))
    expect(code).toBe(1)
    expect(JSON.parse(stdout).error).toMatchObject({
      code: "action_failed",
      message: expect.stringContaining("code 1"),
    })
  })

  it("does not start when the request is bad", async () => {
    expect(await run("wait window_appears -- touch started")).toMatchObject({ code: 2 })
    expect(existsSync(inHome("started"))).toBe(false)
  })
})

describe("reads and actions", () => {
  it("lists apps and windows", async () => {
    expect((await run("apps")).stdout).toMatch(new RegExp(`^PID +NAME.*\n${app.pid} +${app.name}`))
    expect((await run("windows", pid)).stdout).toMatch(/^WINDOW .*\n\d+ .*"Order form"\n$/)
  })

  it("shows a dialog", async () => {
    await app.openDialog("main", {
      id: "ask",
      title: "Really?",
      widgets: [{ id: "yes", kind: "button", label: "Yes" }],
    })
    await run(`wait element_appears ${pid} --role button --label Yes --timeout ${patience}`)
    expect((await run("dialog", pid)).stdout).toMatch(/^modal dialog "Really\?" .*\n {2}button "Yes"/)
    await app.close("ask")
    await run(`wait dialog_gone ${pid} --timeout ${patience}`)
    expect(await run("dialog", pid)).toMatchObject({ code: 0, stdout: "", stderr: "None.\n" })
  })

  it.each(["read", "inspect", "state", "read --json", "inspect --json", "wait text_contains --text Evil"])(
    "%s passes on no control character from an app",
    async (command) => {
      const { code, stderr, stdout } = await run(command, pid)
      expect(code).toBe(0)
      expect(stdout).toContain("Evil")
      expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]|\p{Bidi_Control}/u)
      if (command !== "read") expect(stdout).not.toMatch(/^forged/m)
    },
  )

  it("exits with 1 when a read's target is not there", async () => {
    const { code, stdout } = await run("read --app nothing --json")
    expect([code, JSON.parse(stdout).error.code]).toEqual([1, "not_found"])
  })

  it("types and clicks, and exits by what was expected", async () => {
    const changes = JSON.stringify({ until: "text_changes", element: { role: "text_field", title: "Name" } })
    const typed = await run(`type ${pid} --role text_field --label Name --text 007 --expect`, [changes])
    expect(typed).toMatchObject({ code: 0, stdout: expect.stringContaining('was "Ada"\n  now "007"') })
    const dialog = JSON.stringify({ until: "dialog_appears", timeout_ms: 200 })
    expect(await run(`click ${pid} --role button --label Save --expect`, [dialog])).toMatchObject({ code: 1 })
    expect(await app.presses()).toEqual(["save"])
  })
})

describe("run", () => {
  const workflow = (last: string) =>
    `version: 1\nsteps:\n  - { name: form, until: window_appears, pid: ${app.pid} }\n  - { in: form, ${last} }\n`

  it("prints each step when it ends, not when the workflow does", async () => {
    writeFileSync(inHome("late.yaml"), workflow("until: text_contains, text: Late"))
    const child = start(stage.desktop.env, ["run", "late.yaml"])
    await once(child.stdout, "readable")
    await app.add("main", { id: "late", kind: "label", label: "Late" })
    const { code, stdout } = await finished(child)
    expect(code).toBe(0)
    expect(stdout).toMatch(/^✓ 1\. form: window_appears .*✓ 2\. text_contains .*\nDone after/s)
  })

  it("reads stdin, and keeps the finished steps of a workflow that timed out", async () => {
    const child = start(stage.desktop.env, ["run", "-", "--json"])
    child.stdin.end(workflow("until: dialog_appears, timeout_ms: 100"))
    const { code, stdout } = await finished(child)
    expect(code).toBe(1)
    expect(JSON.parse(stdout).steps).toMatchObject([{ status: "matched" }, { status: "timed_out" }])
  })

  it("calls an `all` that timed out by its name", async () => {
    writeFileSync(
      inHome("all.yaml"),
      workflow("timeout_ms: 0, all: [{ until: app_running }, { until: dialog_appears }]"),
    )
    expect(await run("run all.yaml")).toMatchObject({ code: 1, stdout: expect.stringContaining("✗ 2. all after") })
  })

  it("names the line of a mistake, in the file's own words", async () => {
    writeFileSync(inHome("bad.yaml"), workflow("until: window_gone, text: x"))
    const { code, stderr, stdout } = await run("run bad.yaml")
    expect({ code, stdout }).toEqual({ code: 2, stdout: "" })
    expect(stderr).toMatch(/^deskwait: line 4.*`text`.*\n$/)
  })

  it("refuses a file that has no end", async () => {
    expect(await run("run /dev/zero")).toMatchObject({ code: 2, stderr: expect.stringContaining("1 MB") })
  })
})

describe("as a process", () => {
  it("shows a live line on a terminal, and on Ctrl-C erases it and dies of the signal", async () => {
    const command = [process.execPath, bin, "wait", "app_running", "--app", "nothing", "--timeout", String(patience)]
    const inTerminal = "import os, pty, sys; sys.exit(os.WTERMSIG(pty.spawn(sys.argv[1:])))"
    const terminal = stage.desktop.spawn("/usr/bin/python3", ["-c", inTerminal, ...command], { stdio: "pipe" })
    let screen = ""
    terminal.stdout?.setEncoding("utf8").on("data", (chunk: string) => (screen += chunk))
    await vi.waitFor(() => expect(screen).toMatch(/\d\.\d s left until .*nothing.*: /), patience)

    terminal.stdin?.write("\x03")
    expect(await once(terminal, "close")).toEqual([2, null])
    expect(screen.endsWith("\r\x1b[2K")).toBe(true)
    expect(screen).not.toContain("\n")
  })

  it("keeps its exit code, and says nothing, when the reader of its output has gone", async () => {
    const child = start(stage.desktop.env, ["inspect", ...pid.split(" ")])
    child.stdout.destroy()
    expect(await finished(child)).toMatchObject({ code: 0, stderr: "" })
  })
})
