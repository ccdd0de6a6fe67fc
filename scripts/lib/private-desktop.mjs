import { spawn } from "node:child_process"
import { randomInt } from "node:crypto"
import { once } from "node:events"
import { existsSync, mkdirSync, mkdtempSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { fileURLToPath } from "node:url"
import { inDebian13 } from "./debian13.mjs"
import { describeProcess } from "./processes.mjs"

export { openInChromium, openInFirefox } from "./browsers.mjs"

const startLimitMs = 60_000

/**
 * Nothing but PATH comes from the caller, so no app here can find the user's own desktop.
 *
 * @returns {Record<string, string>}
 */
const baseEnvironment = (folder) => ({
  PATH: process.env.PATH,
  LANG: "C.UTF-8",
  HOME: join(folder, "home"),
  TMPDIR: join(folder, "tmp"),
  XDG_RUNTIME_DIR: join(folder, "run"),
  PRIVATE_DESKTOP: folder,
  GSETTINGS_BACKEND: "memory",
  GSK_RENDERER: "cairo",
  GTK_USE_PORTAL: "0",
  GIO_USE_VFS: "local",
  SAL_USE_VCLPLUGIN: "gtk3",
  QT_QUICK_BACKEND: "software",
  // WebKit's own sandbox can't be set up inside the folder that holds Debian 13. It is given only local pages.
  WEBKIT_DISABLE_SANDBOX_THIS_IS_DANGEROUS: "1",
  WEBKIT_DISABLE_COMPOSITING_MODE: "1",
  PYTHONDONTWRITEBYTECODE: "1",
  ACCESSIBILITY_ENABLED: "1",
  GNOME_ACCESSIBILITY: "1",
  QT_LINUX_ACCESSIBILITY_ALWAYS_ON: "1",
})

/** Resolves with the first match of `pattern` in what a starting daemon prints. */
const announcement = (child, pattern) =>
  new Promise((resolve, reject) => {
    let printed = ""
    let isSettled = false
    const settle = (finish, value) => {
      isSettled = true
      clearTimeout(timer)
      finish(value)
    }
    const fail = (why) => settle(reject, new Error(`${child.spawnfile} ${why}\n${printed}`.trim()))
    const timer = setTimeout(fail, startLimitMs, "did not start in time")
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        if (isSettled) return
        printed += chunk
        const match = pattern.exec(printed)
        if (match) settle(resolve, match)
      })
    }
    child.on("error", (error) => fail(`could not be run: ${error.message}`))
    child.on("close", (code) => fail(`ended with code ${code}`))
  })

const createDesktop = () => {
  const folder = mkdtempSync(join(tmpdir(), "deskwait-"))
  const keeper = spawn(process.execPath, [fileURLToPath(new URL("desktop-keeper.mjs", import.meta.url)), folder], {
    detached: true,
    stdio: ["pipe", "ignore", "inherit"],
    env: {},
  })
  const removed = once(keeper, "exit")
  const entrust = (item) => keeper.stdin.write(`${JSON.stringify(item)}\n`)
  const env = baseEnvironment(folder)
  for (const path of [env.HOME, env.TMPDIR, env.XDG_RUNTIME_DIR]) mkdirSync(path, { mode: 0o700 })

  const desktop = {
    env,
    home: env.HOME,
    /** @type {Record<"xServer" | "compositor" | "windowManager" | "sessionBus" | "busLauncher" | "accessibilityBus" | "registry", number>} */
    pids: {},
    accessibilityBusAddress: "",

    /**
     * Starts a program that ends with the desktop. `env` adds variables, or with `undefined` removes them. With
     * `debian13: true` it is Debian 13's program, and not the host's.
     */
    spawn(command, args = [], { debian13 = false, ...options } = {}) {
      if (keeper.stdin.writableEnded) throw new Error(`Cannot start ${command}: the desktop has stopped`)
      const child = spawn(...(debian13 ? inDebian13(command, args) : [command, args]), {
        cwd: env.HOME,
        stdio: "ignore",
        ...options,
        env: { ...env, ...options.env },
        detached: true,
      })
      if (child.pid) entrust({ session: child.pid, startedAt: describeProcess(child.pid)?.startedAt })
      return child
    },

    /** Runs a program to its end and gives its output; rejects if it fails. */
    async run(command, args = [], options = {}) {
      const child = desktop.spawn(command, args, { ...options, stdio: ["ignore", "pipe", "pipe"] })
      const [stdout, stderr, [code]] = await Promise.all([
        child.stdout.setEncoding("utf8").toArray(),
        child.stderr.setEncoding("utf8").toArray(),
        once(child, "close"),
      ])
      if (code !== 0) throw new Error(`${command} ${args.join(" ")} ended with code ${code}\n${stderr.join("")}`)
      return stdout.join("")
    },

    /** Resolves once every process and file is gone. Safe to call twice. */
    async stop() {
      keeper.stdin.end()
      await removed
    },
  }

  const startDaemon = async (name, command, args, ready) => {
    const child = desktop.spawn(command, args, { stdio: ["ignore", "pipe", "pipe"] })
    desktop.pids[name] = child.pid
    return announcement(child, ready)
  }
  const useDisplay = (number) => {
    env.DISPLAY = `:${number}`
    entrust({ file: `/tmp/.X11-unix/X${number}` })
    entrust({ file: `/tmp/.X${number}-lock` })
  }
  return { desktop, startDaemon, useDisplay }
}

const startXvfb = async ({ desktop, startDaemon, useDisplay }, attempts = 5) => {
  // Not the lowest free number: a client that outlives a killed server would reconnect to the next test's.
  const number = randomInt(100, 30_000)
  const args = [`:${number}`, "-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp", "-noreset"]
  try {
    await startDaemon("xServer", "Xvfb", args, /^\d+\n/m)
  } catch (error) {
    if (attempts === 1 || !/already/.test(error.message)) throw error
    return startXvfb({ desktop, startDaemon, useDisplay }, attempts - 1)
  }
  useDisplay(number)
  Object.assign(desktop.env, { XDG_SESSION_TYPE: "x11" })
}

const startWeston = async ({ desktop, startDaemon, useDisplay }, { xwayland }) => {
  const socket = "wayland-private"
  const args = ["--backend=headless-backend.so", `--socket=${socket}`, "--no-config", "--idle-time=0", "--use-pixman"]
  if (xwayland) {
    // X servers make this folder for themselves; Weston expects it to be there.
    if (!existsSync("/tmp/.X11-unix")) await desktop.run("mkdir", ["-p", "-m", "1777", "/tmp/.X11-unix"])
    const [, number] = await startDaemon("compositor", "weston", [...args, "--xwayland"], /on display :(\d+)\n/)
    useDisplay(number)
  } else {
    await startDaemon("compositor", "weston", args, /launching /)
  }
  for (let waited = 0; !existsSync(join(desktop.env.XDG_RUNTIME_DIR, socket)); waited += 10) {
    if (waited > startLimitMs) throw new Error("weston opened no socket")
    await sleep(10)
  }
  Object.assign(desktop.env, { WAYLAND_DISPLAY: socket, GDK_BACKEND: "wayland", XDG_SESSION_TYPE: "wayland" })
}

const startBuses = async ({ desktop, startDaemon }) => {
  const session = `unix:path=${join(desktop.env.XDG_RUNTIME_DIR, "bus")}`
  const args = ["--session", "--nofork", "--nopidfile", `--address=${session}`, "--print-address"]
  await startDaemon("sessionBus", "dbus-daemon", args, /^unix:.*\n/m)
  desktop.env.DBUS_SESSION_BUS_ADDRESS = session

  const call = async (bus, name, path, ...message) =>
    (
      await desktop.run("dbus-send", [`--bus=${bus}`, "--print-reply=literal", `--dest=${name}`, path, ...message])
    ).trim()
  const askBus = (bus, method, ...values) =>
    call(bus, "org.freedesktop.DBus", "/org/freedesktop/DBus", `org.freedesktop.DBus.${method}`, ...values)
  const pidOf = async (bus, name) =>
    Number((await askBus(bus, "GetConnectionUnixProcessID", `string:${name}`)).split(" ").at(-1))

  // Both start by activation, as on a real desktop, wherever the distribution keeps them.
  const accessibility = await call(session, "org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus.GetAddress")
  await askBus(accessibility, "StartServiceByName", "string:org.a11y.atspi.Registry", "uint32:0")
  const [busLauncher, accessibilityBus, registry] = await Promise.all([
    pidOf(session, "org.a11y.Bus"),
    pidOf(accessibility, "org.freedesktop.DBus"),
    pidOf(accessibility, "org.a11y.atspi.Registry"),
  ])
  Object.assign(desktop.pids, { busLauncher, accessibilityBus, registry })
  desktop.accessibilityBusAddress = accessibility
}

/**
 * Starts a desktop that shares nothing with the user's. Under "xwayland", GTK apps are native unless they are given
 * `GDK_BACKEND: "x11"`, and Weston starts the X server when its first client connects.
 *
 * @param {{ display?: "x11" | "wayland" | "xwayland", windowManager?: boolean }} options
 */
export const startPrivateDesktop = async ({ display = "x11", windowManager = true } = {}) => {
  const parts = createDesktop()
  try {
    if (display === "x11") await startXvfb(parts)
    else await startWeston(parts, { xwayland: display === "xwayland" })
    await Promise.all([
      startBuses(parts),
      display === "x11" &&
        windowManager &&
        parts.startDaemon("windowManager", "openbox", ["--sm-disable", "--startup", "echo managing"], /^managing$/m),
    ])
    return parts.desktop
  } catch (error) {
    await parts.desktop.stop()
    throw error
  }
}
