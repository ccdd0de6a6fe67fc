import { randomBytes, randomInt } from "node:crypto"
import { writeFileSync } from "node:fs"
import { join } from "node:path"
import type { PrivateDesktop } from "./PrivateDesktop.js"

export const useDisplay = (desktop: PrivateDesktop, number: number | string) => {
  desktop.env.DISPLAY = `:${number}`
  desktop.removeAtEnd(`/tmp/.X11-unix/X${number}`)
  desktop.removeAtEnd(`/tmp/.X${number}-lock`)
}

/** Without a cookie, any user of the machine could watch the display and type on it. */
export const requireCookie = (desktop: PrivateDesktop) => {
  const counted = (bytes: Buffer) => Buffer.concat([Buffer.of(0, bytes.length), bytes])
  const [anyFamily, anyHost, anyDisplay] = [Buffer.of(0xff, 0xff), Buffer.of(), Buffer.of()]
  const fields = [anyHost, anyDisplay, Buffer.from("MIT-MAGIC-COOKIE-1"), randomBytes(16)]
  desktop.env.XAUTHORITY = join(desktop.folder, "Xauthority")
  writeFileSync(desktop.env.XAUTHORITY, Buffer.concat([anyFamily, ...fields.map(counted)]), { mode: 0o600 })
}

export const defaultSize = "1280x1024"

export const startServer = async (desktop: PrivateDesktop, size = defaultSize, attempts = 5): Promise<void> => {
  // The display number is random. With the lowest free one, a client that outlives a killed server would reconnect to
  // the next desktop's.
  const number = randomInt(100, 30_000)
  const { XAUTHORITY } = desktop.env
  const command = [
    ...["Xvfb", `:${number}`, "-displayfd", "1", "-screen", "0", `${size}x24`, "-nolisten", "tcp", "-noreset"],
    ...(XAUTHORITY === undefined ? [] : ["-auth", XAUTHORITY]),
  ]
  try {
    await desktop.startServer("xServer", command, /^\d+\n/m)
  } catch (error) {
    if (attempts === 1 || !/already/.test(String(error))) throw error
    return startServer(desktop, size, attempts - 1)
  }
  useDisplay(desktop, number)
  desktop.env.XDG_SESSION_TYPE = "x11"
}

export const startWindowManager = (desktop: PrivateDesktop) =>
  desktop.startServer("windowManager", ["openbox", "--sm-disable", "--startup", "echo managing"], /^managing$/m)
