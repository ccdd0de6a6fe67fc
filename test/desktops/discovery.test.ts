/**
 * A server that is given only HOME and PATH. It runs in a sandbox whose /run and /etc/passwd are the test's own, so
 * the only session that it can find is the one that the test started.
 */
import { mkdtempSync, writeFileSync } from "node:fs"
import { userInfo } from "node:os"
import { dirname, join } from "node:path"
import { describe, expect, it, onTestFinished } from "vitest"
import { isAccountsOwn } from "../../packages/native/src/linux/session/Env.js"
import { aButton, appears, gone, Room } from "../../packages/native/test/linux/Room.js"
import { addSession, updateSession } from "../../scripts/lib/desktops/buses.mjs"
import { startPrivateDesktop } from "../../scripts/lib/private-desktop.mjs"
import { bin, connect, finished } from "../e2e/Product.js"

const { gid, uid } = userInfo()

/** The command that runs deskwait as if this desktop were the account's login. */
const asLogin = ({ desktop: { env, home } }: Room, runtime = String(env.XDG_RUNTIME_DIR)) => {
  const passwd = join(home, "passwd")
  writeFileSync(passwd, `tester:x:${uid}:${gid}::${home}:/bin/sh\n`)
  const systemBus = String(env.DBUS_SYSTEM_BUS_ADDRESS).replace("unix:path=", "")
  return [
    ...["bwrap", "--dev-bind", "/", "/", "--unshare-net", "--die-with-parent", "--tmpfs", "/run"],
    ...["--ro-bind", passwd, "/etc/passwd", "--symlink", runtime, `/run/user/${uid}`],
    ...["--symlink", systemBus, "/run/dbus/system_bus_socket", process.execPath, bin],
  ]
}

const serve = async (room: Room, env = {}, command = asLogin(room)) => {
  const mcp = await connect({ HOME: room.desktop.home, PATH: process.env.PATH, ...env }, [], command)
  onTestFinished(mcp.close)
  return mcp
}

const refusalOf = async (...server: Parameters<typeof serve>) => {
  const { content, isError } = await (await serve(...server)).reply("desktop_apps")
  expect(isError, content[0].text).toBe(true)
  return JSON.parse(content[0].text).error
}

it("the tests' own HOME never lets deskwait look for the developer's session", () => {
  expect(isAccountsOwn({ HOME: userInfo().homedir })).toBe(true)
  expect(isAccountsOwn(process.env)).toBe(false)
})

describe("on Wayland", () => {
  const room = new Room({ display: "sway" })

  it("it finds the one session, with its X apps and its lock, and doctor prints no variables", async () => {
    const native = await room.launch("gtk3", "Native")
    const legacy = await room.launch("gtk3", "Legacy", undefined, { env: { GDK_BACKEND: "x11" } })
    const mcp = await serve(room)
    for (const { pid } of [native, legacy]) await mcp.matches({ pid, ...appears(aButton("Ready")) })
    const ids = ({ windows }: { windows: Array<{ window_id: number }> }) => windows.map((each) => each.window_id).sort()
    expect(ids(await mcp.call("desktop_windows"))).toEqual(ids(await room.ask("desktop_windows")))

    room.afterTest(() => updateSession(room.desktop, "c1", { LockedHint: false }))
    await updateSession(room.desktop, "c1", { LockedHint: true })
    const locked = await mcp.call("desktop_wait", { pid: native.pid, ...gone(aButton("Absent")), timeout_ms: 0 })
    expect(locked.gaps).toContainEqual(expect.objectContaining({ reason: "locked" }))

    const [program = "", ...args] = asLogin(room)
    const env = { XDG_RUNTIME_DIR: `/run/user/${uid}` }
    const { stdout } = await finished(
      room.desktop.spawn(program, [...args, "doctor", "--json"], { stdio: "pipe", env }),
    )
    expect(JSON.parse(stdout).mcp.mcpServers.deskwait).not.toHaveProperty("env")
  })

  it("a display that is set wins: one that works is used alone, and one that is dead is not replaced", async () => {
    await room.launch("gtk3", "Not for it")
    const other = await startPrivateDesktop({ windowManager: false })
    onTestFinished(other.stop)
    const { DISPLAY } = other.env
    expect(await (await serve(room, { DISPLAY })).call("desktop_apps")).toMatchObject({ apps: [], gaps: [] })
    await other.stop()
    expect(await refusalOf(room, { DISPLAY })).toMatchObject({ code: "desktop_unavailable" })
  })

  it("with another HOME it looks for no session", async () => {
    expect((await refusalOf(room, { HOME: dirname(room.desktop.home) })).message).toMatch(
      /HOME is not this user's.*DISPLAY/,
    )
  })

  it("it leaves another user's session alone, and says whose it is", async () => {
    await addSession(room.desktop, "c2", { uid: uid + 1, username: "alice" })
    room.afterTest(() => updateSession(room.desktop, "c2", { State: "'closing'" }))
    const empty = mkdtempSync(join(room.desktop.home, "run-"))
    expect((await refusalOf(room, {}, asLogin(room, empty))).message).toMatch(/no graphical session.*alice's.*DISPLAY/)
  })

  it("with two sessions it refuses and says what to pass, which then works", async () => {
    await addSession(room.desktop, "c3")
    room.afterTest(() => updateSession(room.desktop, "c3", { State: "'closing'" }))
    expect((await refusalOf(room)).message).toMatch(
      /2 graphical sessions \(wayland session c1, wayland session c3\).*WAYLAND_DISPLAY/,
    )
    const { pid } = await room.launch("gtk3", "Chosen")
    const mcp = await serve(room, { WAYLAND_DISPLAY: room.desktop.env.WAYLAND_DISPLAY })
    await mcp.matches({ pid, ...appears(aButton("Ready")) })
  })
})

describe("on X11, with no logind", () => {
  const room = new Room()

  it("it finds the display that the session's programs use", async () => {
    const { pid } = await room.launch("gtk3", "Plain")
    expect(await (await serve(room)).call("desktop_windows")).toEqual(await room.ask("desktop_windows", { pid }))
  })
})
