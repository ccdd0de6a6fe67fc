import { startBuses } from "./desktops/buses.mjs"
import { createDesktop } from "./desktops/desktop.mjs"
import { startWeston, startXvfb } from "./desktops/displays.mjs"
import { startGnome, startKwin, startSway } from "./desktops/environments.mjs"

export { openInChromium, openInFirefox } from "./browsers.mjs"

const startX11 = async (parts, { windowManager }) => {
  await startXvfb(parts)
  await Promise.all([
    startBuses(parts),
    windowManager &&
      parts.startDaemon("windowManager", "openbox", ["--sm-disable", "--startup", "echo managing"], /^managing$/m),
  ])
}

const starters = {
  x11: startX11,
  wayland: (parts) => startWeston(parts, { xwayland: false }).then(() => startBuses(parts)),
  xwayland: (parts) => startWeston(parts, { xwayland: true }).then(() => startBuses(parts)),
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
  const parts = createDesktop()
  try {
    await starters[display](parts, { windowManager })
    return parts.desktop
  } catch (error) {
    await parts.desktop.stop()
    throw error
  }
}
