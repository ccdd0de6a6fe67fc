// Debian 13's GNOME Shell, KWin and sway, headless. Like every program from Debian 13, they have no network.
import { randomInt } from "node:crypto"
import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  symlinkSync,
  writeFileSync,
} from "node:fs"
import { dirname, join } from "node:path"
import { fileURLToPath } from "node:url"
import { useDisplay } from "../../../packages/cli/src/desktop/X11.ts"
import { debian13 } from "../debian13.mjs"
import { askBus, nameAppears, startBuses, startLogind } from "./buses.mjs"
import { commandOf, eventually } from "./desktop.mjs"

const [width, height] = [1280, 900]
const xSockets = "/tmp/.X11-unix"

const write = (path, text) => {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, text)
}

const fileIn = (folder, pattern) =>
  eventually(`${pattern} in ${folder}`, () => readdirSync(folder).find((name) => pattern.test(name)))

/** What comes before any of the compositors: the session's variables, its buses and logind. */
const prepare = async (desktop, variables) => {
  Object.assign(desktop.env, {
    XDG_SESSION_TYPE: "wayland",
    QT_QPA_PLATFORM: "wayland",
    LIBGL_ALWAYS_SOFTWARE: "1",
    // deskwait runs on the host, and has to find the desktop files of the apps that run in Debian 13.
    XDG_DATA_DIRS: `/usr/share:${debian13}/usr/share`,
    ...variables,
  })
  // Apps choose for themselves whether to use the portal, as on a real desktop.
  delete desktop.env.GTK_USE_PORTAL
  await Promise.all([startBuses(desktop, { debian13: true }), startLogind(desktop)])
}

// A compositor takes the lowest display number that has no lock file, and replaces any socket that it finds there.
// That could be the user's, so it gets a folder of its own. Mutter looks in /run/systemd to see whether logind runs.
const withOwnSockets = `
  mount --bind "$1" ${xSockets} && mount -t tmpfs none /run && mkdir -p /run/systemd/seats && shift && exec "$@"`

/** Starts a compositor, and gives the desktop its Wayland socket and its XWayland. It logs to compositor.log. */
const startCompositor = async (desktop, command, env) => {
  const sockets = join(desktop.own.folder, "x11")
  for (const path of [sockets, xSockets].filter((each) => !existsSync(each))) {
    mkdirSync(path, { recursive: true })
    chmodSync(path, 0o1777)
  }
  const log = openSync(join(desktop.home, "compositor.log"), "w")
  const options = { debian13: true, env, stdio: ["ignore", log, log] }
  desktop.pids.compositor = desktop.spawn("sh", ["-c", withOwnSockets, "sh", sockets, ...command], options).pid

  desktop.env.WAYLAND_DISPLAY = await fileIn(desktop.env.XDG_RUNTIME_DIR, /^wayland-\d+$/)
  const own = await fileIn(sockets, /^X\d+$/)
  const number = randomInt(30_000, 59_000)
  symlinkSync(join(sockets, own), join(xSockets, `X${number}`))
  useDisplay(desktop.own, number)
  const removeLocksAtEnd = () => {
    for (const name of readdirSync(sockets)) desktop.own.removeAtEnd(`/tmp/.${name}-lock`)
  }
  removeLocksAtEnd()
  return { removeLocksAtEnd }
}

/** Services that the bus starts from now on, such as the portals, get the display too. */
const publishVariables = (desktop) => {
  const { env } = desktop
  const pairs = ["WAYLAND_DISPLAY", "DISPLAY", "XAUTHORITY", "SWAYSOCK"].flatMap((name) =>
    env[name] ? [name, env[name]] : [],
  )
  return askBus(desktop, env.DBUS_SESSION_BUS_ADDRESS, "UpdateActivationEnvironment", `dict:string:string:${pairs}`)
}

const gnomeSettings = `
[org/gnome/shell]
welcome-dialog-last-shown-version='999'
[org/gnome/desktop/session]
idle-delay=uint32 0
[org/gnome/desktop/interface]
enable-animations=false
`

/**
 * Starts GNOME Shell. Its keyboard comes from an interface of Mutter that asks for no consent, which only a test may
 * use.
 */
export const startGnome = async (desktop) => {
  write(join(desktop.home, ".config/glib-2.0/settings/keyfile"), gnomeSettings)
  // Without this file the shell warns that it can't lock the screen, in a banner that holds up every other
  // notification.
  write(join(desktop.home, ".local/share/gnome-shell/lock-warning-shown"), "")
  await prepare(desktop, { XDG_CURRENT_DESKTOP: "GNOME", GSETTINGS_BACKEND: "keyfile" })
  const shell = ["gnome-shell", "--headless", "--wayland", "--virtual-monitor", `${width}x${height}`]
  const { removeLocksAtEnd } = await startCompositor(desktop, shell)
  const runtime = desktop.env.XDG_RUNTIME_DIR
  desktop.env.XAUTHORITY = join(runtime, await fileIn(runtime, /^\.mutter-Xwaylandauth/))
  // Mutter has taken a second display by now, for its own services.
  removeLocksAtEnd()
  await publishVariables(desktop)
  await nameAppears(desktop, desktop.env.DBUS_SESSION_BUS_ADDRESS, "org.gnome.Shell")

  const script = fileURLToPath(new URL("gnome-keyboard.py", import.meta.url))
  await desktop.own.startServer("keyboard", commandOf("python3", [script], true), /^ready$/m)
  desktop.press = (chord) => writeFileSync(join(desktop.home, "keyboard"), `${chord}\n`)
}

export const startKwin = async (desktop) => {
  const plasma = { XDG_CURRENT_DESKTOP: "KDE", KDE_FULL_SESSION: "true", KDE_SESSION_VERSION: "6" }
  await prepare(desktop, plasma)
  // Debian's kwin_wayland has a file capability that a container may not grant, so a copy is run, which has none.
  const program = join(desktop.own.folder, "kwin_wayland")
  copyFileSync(join(debian13, "usr/bin/kwin_wayland"), program)
  const args = ["--virtual", `--width=${width}`, `--height=${height}`, "--xwayland", "--no-lockscreen"]
  // As a part of Plasma, KWin would wait for the portal, which waits for KWin.
  const alone = Object.fromEntries(Object.keys(plasma).map((name) => [name, undefined]))
  await startCompositor(desktop, [program, ...args], {
    ...alone,
    QT_QPA_PLATFORM: undefined,
    QT_NO_XDG_DESKTOP_PORTAL: "1",
    KWIN_COMPOSE: "Q",
    QT_FORCE_STDERR_LOGGING: "1",
  })
  await publishVariables(desktop)
  await nameAppears(desktop, desktop.env.DBUS_SESSION_BUS_ADDRESS, "org.kde.KWin")
}

export const startSway = async (desktop) => {
  await prepare(desktop, { XDG_CURRENT_DESKTOP: "sway" })
  const configuration = join(desktop.home, ".config/sway/config")
  write(configuration, `output HEADLESS-1 resolution ${width}x${height}\nswaybg_command -\n`)
  const headless = { WLR_BACKENDS: "headless", WLR_RENDERER: "pixman", WLR_LIBINPUT_NO_DEVICES: "1" }
  await startCompositor(desktop, ["sway", "--config", configuration], headless)
  const runtime = desktop.env.XDG_RUNTIME_DIR
  desktop.env.SWAYSOCK = join(runtime, await fileIn(runtime, /^sway-ipc\..*\.sock$/))
  await publishVariables(desktop)
  // A seat with no keyboard never makes a window active, so this one stays plugged in and types nothing.
  desktop.spawn("wtype", ["-s", "86400000", ""], { debian13: true })
  await eventually("sway's keyboard", async () =>
    (await desktop.run("swaymsg", ["-t", "get_inputs"], { debian13: true })).includes("keyboard"),
  )
}
