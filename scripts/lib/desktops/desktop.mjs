import { spawn } from "node:child_process"
import { once } from "node:events"
import { mkdirSync, mkdtempSync } from "node:fs"
import { tmpdir } from "node:os"
import { join } from "node:path"
import { setTimeout as sleep } from "node:timers/promises"
import { fileURLToPath } from "node:url"
import { inDebian13 } from "../debian13.mjs"
import { describeProcess } from "../processes.mjs"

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
  // Nothing listens here unless the desktop starts a system bus of its own, so the machine's logind is never asked.
  DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${join(folder, "system-bus")}`,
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

/** Asks again and again until `find` gives something, for a server that announces nothing when it is ready. */
export const eventually = async (what, find) => {
  for (const giveUpAt = performance.now() + startLimitMs; performance.now() < giveUpAt; await sleep(20)) {
    const found = await find()
    if (found) return found
  }
  throw new Error(`${what} did not come in time`)
}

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

/** The folder, variables and keeper of a desktop, with the means to start its servers. */
export const createDesktop = () => {
  const folder = mkdtempSync(join(tmpdir(), "deskwait-"))
  const keeper = spawn(process.execPath, [fileURLToPath(new URL("../desktop-keeper.mjs", import.meta.url)), folder], {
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
    /** @type {(chord: string) => void} Presses keys, such as "Super_L+h". Only GNOME has it. */
    press: () => {
      throw new Error("This desktop has no keyboard to press")
    },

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

  const startDaemon = async (name, command, args, ready, options) => {
    const child = desktop.spawn(command, args, { ...options, stdio: ["ignore", "pipe", "pipe"] })
    desktop.pids[name] = child.pid
    return announcement(child, ready)
  }
  const useDisplay = (number) => {
    env.DISPLAY = `:${number}`
    entrust({ file: `/tmp/.X11-unix/X${number}` })
    entrust({ file: `/tmp/.X${number}-lock` })
  }
  return { desktop, folder, entrust, startDaemon, useDisplay }
}
