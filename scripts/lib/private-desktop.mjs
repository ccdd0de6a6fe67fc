import * as X11 from "../../packages/cli/src/desktop/X11.ts"
import { startBuses } from "./desktops/buses.mjs"
import { createDesktop } from "./desktops/desktop.mjs"
import { startGnome, startKwin, startSway } from "./desktops/environments.mjs"
import { startWeston } from "./desktops/weston.mjs"

export { openInChromium, openInFirefox } from "./browsers.mjs"

const startX11 = async (desktop, { windowManager }) => {
  await X11.startServer(desktop.own)
  await Promise.all([startBuses(desktop), windowManager && X11.startWindowManager(desktop.own)])
}

const starters = {
  x11: startX11,
  wayland: (desktop) => startWeston(desktop, { xwayland: false }),
  xwayland: (desktop) => startWeston(desktop, { xwayland: true }),
  gnome: startGnome,
  kwin: startKwin,
  sway: startSway,
}

/**
 * Starts a desktop that shares nothing with the user's. "wayland" and "xwayland" are Weston. "gnome", "kwin" and
 * "sway" are Debian 13's, each with XWayland, its portal and a mock logind. Under all but "x11", GTK apps are native
 * unless they are given `GDK_BACKEND: "x11"`.
 *
 * @param {{ display?: keyof typeof starters, windowManager?: boolean }} options
 */
export const startPrivateDesktop = async ({ display = "x11", windowManager = true } = {}) => {
  const desktop = createDesktop()
  try {
    await starters[display](desktop, { windowManager })
    return desktop
  } catch (error) {
    await desktop.stop()
    throw error
  }
}
