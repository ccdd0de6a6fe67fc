/** Apps that log the input they receive, and whose labels and focus a test can change. */
import { fileURLToPath } from "node:url"
import { openInChromium, openInFirefox } from "../../scripts/lib/private-desktop.mjs"
import { signal, withDescendants } from "../../scripts/lib/processes.mjs"
import { type Channel, overLoopback, overPipes } from "../support/app-channel.js"
import type { PrivateDesktop } from "../support/linux-apps.js"

/** Each toolkit, with the role of its rows. */
export const rowRoles = {
  gtk3: "cell",
  gtk4: "list_item",
  qt: "list_item",
  chromium: "list_item",
  firefox: "list_item",
}
export type Toolkit = keyof typeof rowRoles
export const toolkits = Object.keys(rowRoles) as ReadonlyArray<Toolkit>

export const isBrowser = (toolkit: Toolkit) => toolkit === "chromium" || toolkit === "firefox"

export interface Layout {
  readonly title: string
  readonly corner: readonly [x: number, y: number]
  /** Each widget's role by its name, which is also its first label. */
  readonly widgets: Readonly<Record<string, "button" | "check_box" | "text_field" | "password_field">>
  readonly rows: ReadonlyArray<string>
}

export interface Event {
  readonly widget: string
  readonly kind: "pressed" | "edited" | "selected"
  /** The widget's label at that moment, or a field's whole text. */
  readonly text: string
  readonly at: number
}

const source = (file: string) => new URL(`apps/${file}`, import.meta.url)

const start = (desktop: PrivateDesktop, toolkit: Toolkit): Channel | Promise<Channel> => {
  if (isBrowser(toolkit)) {
    const options = { stdio: ["ignore", "ignore", "pipe"] }
    return overLoopback((address) => {
      const page = `${source("page.html")}#${address}`
      return toolkit === "chromium"
        ? openInChromium(desktop, page, { ...options, args: ["--window-position=0,0"] })
        : openInFirefox(desktop, page, { ...options, preferences: { "privacy.reduceTimerPrecision": false } })
    })
  }
  const args = [fileURLToPath(source("logging_app.py")), toolkit]
  return overPipes(desktop.spawn("/usr/bin/python3", args, { stdio: "pipe", debian13: toolkit !== "gtk3" }))
}

export const launch = async (desktop: PrivateDesktop, toolkit: Toolkit, layout: Layout) => {
  const { child, send } = await start(desktop, toolkit)
  await send("open", layout)
  return {
    pid: child.pid as number,
    send,
    /** What it has logged since it was last asked. */
    drain: async (): Promise<ReadonlyArray<Event>> => {
      const { at, value } = await send("drain")
      return (value as ReadonlyArray<Event & { ago: number }>).map(({ ago, ...event }) => ({ ...event, at: at - ago }))
    },
    quit: () => {
      for (const pid of withDescendants([child.pid])) signal(pid, "SIGKILL")
    },
  }
}

export type LoggingApp = Awaited<ReturnType<typeof launch>>
