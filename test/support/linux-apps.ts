import { once } from "node:events"
import { fileURLToPath } from "node:url"
import { openInChromium, openInFirefox, type startPrivateDesktop } from "../../scripts/lib/private-desktop.mjs"
import { signal, withDescendants } from "../../scripts/lib/processes.mjs"
import { type Channel, overLoopback, overPipes, type Timing } from "./app-channel.js"
import type { StagedApp, Widget, WindowSpec } from "./Stage.js"

/** The Python apps. Those of Debian 13 have the current toolkits, and the host's the older ones. */
const scripts = {
  gtk3: { file: "gtk3.py", debian13: false },
  gtk4: { file: "gtk4.py", debian13: false },
  qt: { file: "qt.py", args: ["5"], debian13: false },
  adwaita: { file: "adwaita.py", debian13: true },
  qt6: { file: "qt.py", args: ["6"], debian13: true },
  quick: { file: "quick.py", debian13: true },
  webkit: { file: "webkit.py", debian13: true },
}

export const toolkits = [...(Object.keys(scripts) as Array<keyof typeof scripts>), "chromium", "firefox"] as const
export type Toolkit = (typeof toolkits)[number]
export type PrivateDesktop = Awaited<ReturnType<typeof startPrivateDesktop>>

/** A scripted app that says when it made each change. A browser's first window cannot be closed. */
export interface LinuxApp extends StagedApp {
  open(window: WindowSpec): Promise<Timing>
  openDialog(owner: string, dialog: WindowSpec): Promise<Timing>
  close(window: string): Promise<Timing>
  retitle(window: string, title: string): Promise<Timing>
  add(parent: string, widget: Widget): Promise<Timing>
  remove(widget: string): Promise<Timing>
  set(widget: string, change: Parameters<StagedApp["set"]>[1]): Promise<Timing>
  /** Replaces a widget with a copy, at `index` among its siblings, in one turn of the main loop: it is never absent. */
  rebuild(widget: string, index?: number): Promise<Timing>
}

export interface LaunchOptions {
  /** Variables for this app alone. */
  readonly env?: Readonly<Record<string, string | undefined>>
  /** A Python on the host that brings another version of the toolkit. */
  readonly python?: string
}

const source = (file: string) => new URL(`apps/${file}`, import.meta.url)

let launches = 0

const start = async (desktop: PrivateDesktop, toolkit: Toolkit, { env, python }: LaunchOptions) => {
  if (toolkit === "chromium" || toolkit === "firefox") {
    const stdio = ["ignore", "ignore", "pipe"]
    const preferences = { "dom.disable_open_during_load": false, "privacy.reduceTimerPrecision": false }
    // Chromium stops updating the tree of a window that is wholly covered, so each leaves a strip of the last.
    const offset = 24 * (launches++ % 8)
    const args = ["--disable-popup-blocking", `--window-position=${offset},${offset}`]
    const channel = await overLoopback((address) => {
      const page = `${source("page.html")}#${address}`
      return toolkit === "chromium"
        ? openInChromium(desktop, page, { args, env, stdio })
        : openInFirefox(desktop, page, { preferences, env, stdio })
    })
    return { name: toolkit, channel }
  }
  const name = `staged-${toolkit}-${process.pid}-${++launches}`
  const { file, args = [], debian13 }: { file: string; args?: Array<string>; debian13: boolean } = scripts[toolkit]
  const options = { env, stdio: "pipe", debian13: debian13 && python === undefined }
  // The system's Python, because that is the one that the toolkits' bindings are installed for.
  const child = desktop.spawn(python ?? "/usr/bin/python3", [fileURLToPath(source(file)), name, ...args], options)
  return { name, channel: overPipes(child) }
}

const quit = async ({ child }: Channel) => {
  if (child.exitCode !== null || child.signalCode !== null) return
  const ended = once(child, "exit")
  for (const pid of withDescendants([child.pid])) signal(pid, "SIGKILL")
  await ended
}

/** Starts a scripted app with one window. It may join the accessibility bus a moment after this resolves. */
export const launchApp = async (
  desktop: PrivateDesktop,
  toolkit: Toolkit,
  window: WindowSpec,
  options: LaunchOptions = {},
): Promise<LinuxApp> => {
  const { name, channel } = await start(desktop, toolkit, options)
  const command =
    (verb: string) =>
    (...args: ReadonlyArray<unknown>) =>
      channel.send(verb, ...args)
  await channel.send("open", window)
  return {
    pid: channel.child.pid as number,
    name,
    open: command("open"),
    openDialog: command("openDialog"),
    close: command("close"),
    retitle: command("retitle"),
    add: command("add"),
    remove: command("remove"),
    set: command("set"),
    rebuild: command("rebuild"),
    presses: async () => (await channel.send("presses")).value as ReadonlyArray<string>,
    freeze: async () => channel.child.kill("SIGSTOP"),
    thaw: async () => channel.child.kill("SIGCONT"),
    quit: () => quit(channel),
  }
}
