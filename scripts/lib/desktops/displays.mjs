// The host's own display servers, which start quickly and have no desktop environment round them.
import { randomInt } from "node:crypto"
import { existsSync } from "node:fs"
import { join } from "node:path"
import { eventually } from "./desktop.mjs"

export const startXvfb = async ({ desktop, startDaemon, useDisplay }, attempts = 5) => {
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

export const startWeston = async ({ desktop, startDaemon, useDisplay }, { xwayland }) => {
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
  await eventually("Weston's socket", () => existsSync(join(desktop.env.XDG_RUNTIME_DIR, socket)))
  Object.assign(desktop.env, { WAYLAND_DISPLAY: socket, GDK_BACKEND: "wayland", XDG_SESSION_TYPE: "wayland" })
}
