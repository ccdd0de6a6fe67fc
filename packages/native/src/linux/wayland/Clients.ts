/** Finds the Wayland apps that are on no list: off the accessibility bus, under a compositor that tells nothing. */
import { realpathSync } from "node:fs"
import { uptime } from "node:os"
import * as Processes from "../apps/Processes.js"
import { type Env, waylandSocket } from "../session/Env.js"

/**
 * Reading every process's memory map is costly. A process is checked at every survey only while it is so young that it
 * may still be loading its toolkit, and after that every `restSeconds`.
 */
const startingSeconds = 15
const restSeconds = 5
const ticksPerSecond = 100

/**
 * Whether a process draws on Wayland, going by its memory map. Many services load a toolkit, or even a cursor, and
 * never draw, so the sign is a shared buffer or a GPU's driver.
 */
const draws = (pid: number, maps: string) =>
  /memfd:[\w-]*(wayland(?!-cursor)|weston)/.test(maps) ||
  (maps.includes("/libwayland-client") && /\/dev\/(dri|nvidia)|\/lib(gallium|vulkan_)/.test(maps)) ||
  // GTK 4 may free its buffers between frames, so its cursor has to do. That is needed only for an app that GTK_A11Y
  // keeps off the bus, since any other joins the bus with its first window.
  (maps.includes("memfd:wayland-cursor") && Processes.variables(pid)("GTK_A11Y") !== undefined)
const server = /\/lib(mutter|weston|wlroots|kwin)[-.]/

/** Chromium overwrites its variables, so a process with none goes by its parent's. */
const socketOf = (process: Processes.Process | undefined, depth = 0): string | undefined => {
  if (process === undefined || depth > 3) return undefined
  const value = Processes.variables(process.pid)
  const [XDG_RUNTIME_DIR, WAYLAND_DISPLAY = "wayland-0"] = [value("XDG_RUNTIME_DIR"), value("WAYLAND_DISPLAY")]
  if (XDG_RUNTIME_DIR === undefined) return socketOf(Processes.find(process.parent), depth + 1)
  const path = waylandSocket({ XDG_RUNTIME_DIR, WAYLAND_DISPLAY })
  return path && Processes.attempt(() => realpathSync(path))
}

/** A browser's or a web view's other processes draw into their app's windows. */
const isHelper = ({ command, pid }: Processes.Process) =>
  /^(WebKit|QtWebEngine|Xwayland|mutter-x11)/.test(command) ||
  /[\0 ](--type=|-contentproc)/.test(Processes.file(pid, "cmdline"))

const isClient = (process: Processes.Process, socket: string) => {
  if (socketOf(process) !== socket) return false
  const maps = Processes.file(process.pid, "maps")
  return draws(process.pid, maps) && !server.test(maps) && !isHelper(process)
}

export class Clients {
  /**
   * For each process, true if it is a Wayland client. Otherwise, the time of its last check, in seconds since the
   * machine started.
   */
  private verdicts = new Map<string, true | number>()

  constructor(private readonly env: Env) {}

  /** The user's processes, apart from those in `known`, that draw and whose variables lead to this compositor. */
  besides(known: ReadonlySet<number>) {
    const path = waylandSocket(this.env)
    const socket = path && Processes.attempt(() => realpathSync(path))
    if (socket === undefined) return []
    const now = uptime()
    const earlier = this.verdicts
    this.verdicts = new Map()
    const clients = Processes.own().filter((process) => {
      if (known.has(process.pid)) return false
      const key = `${process.pid} ${process.startedAt} ${process.command}`
      const last = earlier.get(key) ?? Number.NEGATIVE_INFINITY
      const isDue =
        last !== true &&
        (last - Number(process.startedAt) / ticksPerSecond < startingSeconds || now - last > restSeconds)
      const verdict = isDue ? isClient(process, socket) || now : last
      this.verdicts.set(key, verdict)
      return verdict === true
    })
    return clients.map(({ pid }) => pid)
  }
}
