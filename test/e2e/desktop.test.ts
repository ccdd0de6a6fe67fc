import { spawn } from "node:child_process"
import { once } from "node:events"
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { createInterface } from "node:readline"
import { afterEach, beforeEach, expect, it } from "vitest"
import * as Programs from "../../packages/cli/src/desktop/Programs.js"
import { allProcesses, describeProcess, withDescendants } from "../../scripts/lib/processes.mjs"
import { bin, deskwait, finished, patience, start } from "./Product.js"

let env = {}

beforeEach(() => {
  const HOME = mkdtempSync(join(tmpdir(), "deskwait-user-"))
  env = { PATH: process.env.PATH, HOME, TMPDIR: join(HOME, "tmp"), NODE: process.execPath, BIN: bin }
  mkdirSync(env.TMPDIR)
})
afterEach(() => rmSync(env.HOME, { recursive: true }))

const shell = (script) => ["--", "sh", "-c", script]

it("runs an app and a wait on it, with the caller's variables, and exits as the command did", async () => {
  const script = `
    "$NODE" "$BIN" wait text_contains --app zenity --text "$GREETING" --timeout ${patience} -- zenity --info --text "$GREETING" &&
    echo "$HOME $PWD [$WAYLAND_DISPLAY$NO_AT_BRIDGE]" && exit 7`
  const user = { GREETING: "Good morning", WAYLAND_DISPLAY: "absent", NO_AT_BRIDGE: "1", GDK_BACKEND: "wayland" }
  const { code, stdout, stderr } = await deskwait({ ...env, ...user }, "desktop", shell(script))
  expect({ code, stderr }).toEqual({ code: 7, stderr: "" })
  expect(stdout).toContain(`${env.HOME} ${env.HOME} []\n`)
  expect(readdirSync(env.TMPDIR)).toEqual([])
})

it("has the size and the fresh home that are asked for, and lets nobody in without its cookie", async () => {
  const script = `
    xdotool getdisplaygeometry; echo "$HOME"
    XAUTHORITY=/dev/null xdotool getdisplaygeometry 2>/dev/null || echo refused
    dbus-send --print-reply=literal --dest=org.a11y.Bus /org/a11y/bus org.freedesktop.DBus.Properties.Get string:org.a11y.Status string:IsEnabled
    kill -USR1 $$`
  const { code, stdout } = await deskwait(env, "desktop --size 800x600 --fresh-home", shell(script))
  expect(stdout.trim().split(/\s*\n\s*/)).toEqual([
    "800 600",
    expect.stringMatching(`^${env.TMPDIR}/deskwait-.*/home$`),
    "refused",
    expect.stringMatching(/boolean true$/),
  ])
  expect(code).toBe(128 + 10)
})

/** It has left its parent and its session, has no variables, and ignores SIGTERM. */
const daemon = `(env -i setsid sh -c 'trap "" TERM; echo $$ $0; exec sleep 600' $DISPLAY &)`

it.each([
  ["its command ends", (child) => child.stdin.end(), { code: 0 }],
  ["it is interrupted", (child) => child.kill("SIGINT"), { signal: "SIGINT", stderr: "cleaned up\n" }],
  ["it is killed", (child) => child.kill("SIGKILL"), { signal: "SIGKILL" }],
])("leaves no process or file behind when %s", async (_, end, expected) => {
  const command = `trap 'xdotool getmouselocation >/dev/null && echo cleaned up >&2; exit' TERM; ${daemon}; read line; true`
  const child = start(env, ["desktop", ...shell(command)])
  const [line] = await once(createInterface({ input: child.stdout }), "line")
  const [daemonPid, display] = line.split(" :")
  const started = withDescendants([child.pid, Number(daemonPid)], allProcesses())
  const socket = `/tmp/.X11-unix/X${display}`
  expect([started.length > 6, existsSync(socket)]).toEqual([true, true])
  const stranger = spawn("sleep", ["600"])

  const ending = finished(child)
  end(child)
  expect(await ending).toMatchObject(expected)
  await expect.poll(() => started.filter(describeProcess), { timeout: patience }).toEqual([])
  expect([readdirSync(env.TMPDIR), existsSync(socket)]).toEqual([[], false])
  expect(describeProcess(stranger.pid)).toBeDefined()
  stranger.kill()
})

it("names the packages that it lacks", async () => {
  for (const name of ["apt", "prlimit", "dbus-daemon", "dbus-send"]) {
    symlinkSync(Programs.find(name), join(env.HOME, name))
  }
  expect(await deskwait({ ...env, PATH: env.HOME }, "desktop -- true")).toMatchObject({
    code: 4,
    stderr: expect.stringContaining("As root, run: apt install xvfb openbox\n"),
  })
})

it.each([
  [["npm", "test"], "Put -- before the command"],
  [[], "Name the command to run"],
  [["--", "npm test"], "No shell is used"],
  [["--", "no-such-program"], 'There is no program "no-such-program"'],
  [["--size", "big", "--", "true"], "such as 1920x1080"],
])("refuses desktop %j", async (args, message) => {
  expect(await deskwait(env, "desktop", args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) })
})
