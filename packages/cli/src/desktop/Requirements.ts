/** The system packages that a private desktop is made of. */
import { existsSync } from "node:fs"
import { join } from "node:path"
import * as Programs from "./Programs.js"

interface Requirement {
  readonly isMet: () => boolean
  /** The package, under each package manager. */
  readonly apt: string
  readonly dnf: string
  readonly pacman: string
}

const program = (name: string) => () => Programs.find(name) !== undefined

const hasAccessibilityBus = () =>
  [...(process.env.XDG_DATA_DIRS || "/usr/local/share").split(":"), "/usr/share"].some((folder) =>
    existsSync(join(folder, "dbus-1/services/org.a11y.Bus.service")),
  )

const requirements: ReadonlyArray<Requirement> = [
  { isMet: program("Xvfb"), apt: "xvfb", dnf: "xorg-x11-server-Xvfb", pacman: "xorg-server-xvfb" },
  { isMet: program("openbox"), apt: "openbox", dnf: "openbox", pacman: "openbox" },
  { isMet: program("dbus-daemon"), apt: "dbus", dnf: "dbus-daemon", pacman: "dbus" },
  { isMet: program("dbus-send"), apt: "dbus", dnf: "dbus-tools", pacman: "dbus" },
  { isMet: hasAccessibilityBus, apt: "at-spi2-core", dnf: "at-spi2-core", pacman: "at-spi2-core" },
  { isMet: program("prlimit"), apt: "util-linux", dnf: "util-linux", pacman: "util-linux" },
]

const installers = { apt: "apt install", dnf: "dnf install", pacman: "pacman -S" } as const

/** A sentence that names the packages that this system lacks, if it lacks any. */
export const unmet = () => {
  const missing = requirements.filter(({ isMet }) => !isMet())
  if (missing.length === 0) return undefined
  const manager = (["apt", "dnf", "pacman"] as const).find(Programs.find)
  const names = [...new Set(missing.map((each) => each[manager ?? "apt"]))].join(" ")
  return manager === undefined
    ? `A private desktop needs packages that this system lacks. Install what Debian calls: ${names}`
    : `A private desktop needs packages that this system lacks. As root, run: ${installers[manager]} ${names}`
}
