// Weston, which starts quickly and has no desktop environment round it.
import { existsSync } from "node:fs"
import { join } from "node:path"
import { useDisplay } from "../../../packages/cli/src/desktop/X11.ts"
import { startBuses } from "./buses.mjs"
import { eventually } from "./desktop.mjs"

export const startWeston = async (desktop, { xwayland }) => {
  const socket = "wayland-private"
  const weston = [
    "weston",
    "--backend=headless-backend.so",
    `--socket=${socket}`,
    "--no-config",
    "--idle-time=0",
    "--use-pixman",
  ]
  if (xwayland) {
    // X servers make this folder for themselves; Weston expects it to be there.
    if (!existsSync("/tmp/.X11-unix")) await desktop.run("mkdir", ["-p", "-m", "1777", "/tmp/.X11-unix"])
    const [, number] = await desktop.own.startServer("compositor", [...weston, "--xwayland"], /on display :(\d+)\n/)
    useDisplay(desktop.own, number)
  } else {
    await desktop.own.startServer("compositor", weston, /launching /)
  }
  await eventually("Weston's socket", () => existsSync(join(desktop.env.XDG_RUNTIME_DIR, socket)))
  Object.assign(desktop.env, { WAYLAND_DISPLAY: socket, GDK_BACKEND: "wayland", XDG_SESSION_TYPE: "wayland" })
  await startBuses(desktop)
}
