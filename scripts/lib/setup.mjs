// Everything here has to run before `npm ci` has, so it imports no package.
import { spawnSync } from "node:child_process"
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs"
import { join } from "node:path"
import { isOnPath, root, setUp } from "./commands.mjs"

const readJson = (path) => (existsSync(join(root, path)) ? JSON.parse(readFileSync(join(root, path), "utf8")) : {})

export const ensureNpmPackages = () => {
  const locked = Object.entries(readJson("package-lock.json").packages)
  // Optional packages are mostly for other systems, and a link is a workspace.
  const isInstalled = ([path, { link, optional, version }]) =>
    link || optional || readJson(`${path}/package.json`).version === version
  if (locked.filter(([path]) => path.includes("node_modules/")).every(isInstalled)) return
  console.error("Installing npm packages (npm ci)")
  setUp(["npm", "ci", "--include=dev", "--no-audit", "--no-fund"])
}

/**
 * Debian's packages, by what needs them. Each maps to one of its programs, if it has any, which shows that it is
 * installed on a system without dpkg.
 */
export const systemPackages = {
  desktop: { xvfb: "Xvfb", openbox: "openbox" },
  editor: {
    mousepad: "mousepad",
    dbus: "dbus-daemon",
    "at-spi2-core": undefined,
    // The apps only recommend these packages, but without them they draw no text, or abort at their first icon.
    "fonts-dejavu-core": undefined,
    "adwaita-icon-theme": undefined,
    "librsvg2-common": undefined,
    "shared-mime-info": undefined,
  },
  scriptedApps: {
    "python3-gi": "python3",
    "gir1.2-gtk-3.0": undefined,
    "gir1.2-gtk-4.0": undefined,
    "python3-pyqt5": undefined,
    chromium: "chromium",
    "firefox-esr": undefined,
  },
  tests: {
    git: "git",
    procps: "ps",
    // Writes /etc/hosts where there is none, without which Vitest cannot look up localhost.
    netbase: undefined,
    zenity: "zenity",
    featherpad: "featherpad",
    xterm: "xterm",
    "libreoffice-calc": "soffice",
    "libreoffice-writer": "soffice",
    "libreoffice-gtk3": undefined,
    weston: "weston",
    xwayland: "Xwayland",
    xdotool: "xdotool",
    wmctrl: "wmctrl",
    bubblewrap: "bwrap",
  },
  witness: {
    imagemagick: "import",
    "tesseract-ocr": "tesseract",
    "tesseract-ocr-eng": undefined,
    wamerican: undefined,
    speedcrunch: "speedcrunch",
    // These build and run the module that puts a spinner into a stock app. The last brings Python's shared library.
    gcc: "gcc",
    "libc6-dev": undefined,
    "libpython3-dev": undefined,
  },
}

const missingOf = (packages) => {
  const names = Object.keys(packages)
  if (!isOnPath("dpkg-query")) return names.filter((name) => packages[name] && !isOnPath(packages[name]))
  // biome-ignore lint/suspicious/noTemplateCurlyInString: dpkg's own format
  const format = "${Package} ${db:Status-Status}\n"
  const lines = spawnSync("dpkg-query", ["-W", "-f", format, ...names], { encoding: "utf8" }).stdout.split("\n")
  return names.filter((name) => !lines.includes(`${name} installed`))
}

/** The words that make a command run as root, or undefined if none do. */
export const asRoot = () => {
  if (process.getuid() === 0) return []
  const canSudo = isOnPath("sudo") && (process.stdin.isTTY || spawnSync("sudo", ["-n", "true"]).status === 0)
  return canSudo ? ["sudo"] : undefined
}

export const ensureSystemPackages = (...groups) => {
  const missing = missingOf(Object.assign({}, ...groups))
  if (missing.length === 0) return
  const prefix = isOnPath("apt-get") ? asRoot() : undefined
  if (!prefix) {
    console.error("Some system packages are missing, and can't be installed from here. On Debian, run as root:")
    console.error(`  apt-get install ${missing.join(" ")}`)
    process.exit(1)
  }
  console.error(`Installing system packages: ${missing.join(" ")}`)
  const apt = [...prefix, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=300"]
  setUp([...apt, "update"])
  setUp([...apt, "install", "-y", "--no-install-recommends", ...missing])
}

const timesOfFilesIn = (folder) =>
  existsSync(folder)
    ? readdirSync(folder, { recursive: true, withFileTypes: true })
        .filter((entry) => entry.isFile())
        .map((entry) => statSync(join(entry.parentPath, entry.name)).mtimeMs)
    : []

export const ensureBuilt = () => {
  const sources = [
    ...readdirSync(join(root, "packages")).flatMap((name) => timesOfFilesIn(join(root, "packages", name, "src"))),
    ...["package-lock.json", "scripts/build.mjs"].map((file) => statSync(join(root, file)).mtimeMs),
  ]
  if (Math.max(...timesOfFilesIn(join(root, "dist"))) > Math.max(...sources)) return
  console.error("Building deskwait")
  setUp([process.execPath, "scripts/build.mjs"])
}
