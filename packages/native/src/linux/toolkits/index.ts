import type { Peer } from "../atspi/Peer.js"
import type { Toolkit, Visit } from "../node/Toolkit.js"
import { chromium, firefox } from "./Browsers.js"
import { gtk3 } from "./Gtk3.js"
import { gtk4 } from "./Gtk4.js"
import { qt } from "./Qt.js"

export type { Toolkit, Visit }

/** Read as GTK 3 is, but with no shortcut, and with the poller in case it announces nothing. */
const unknown: Toolkit = { ...gtk3, keepsPaths: false, labelsHaveText: false, isSilent: true }

export const toolkitOf = ({ identity }: Peer): Toolkit => {
  const name = identity?.toolkit.toLowerCase()
  if (name === "chromium") return chromium
  if (name === "gecko") return firefox
  if (name === "qt") return qt
  if (name !== "gtk") return unknown
  return Number.parseInt(identity?.version ?? "", 10) >= 4 ? gtk4 : gtk3
}

/** How to get an app onto the accessibility bus, going by its names. */
export const howToTurnOn = (names: ReadonlyArray<string>) => {
  const isAny = (pattern: RegExp) => names.some((name) => pattern.test(name))
  if (isAny(/chrom|electron|brave|msedge|vivaldi|opera|^code$/i)) {
    return "start it with ACCESSIBILITY_ENABLED=1 and --force-renderer-accessibility"
  }
  if (isAny(/firefox|thunderbird|librewolf/i)) return "start it with GNOME_ACCESSIBILITY=1"
  if (isAny(/^(u?xterm|u?rxvt)$/i)) return "it has none to turn on, so only its windows can be waited on"
  return (
    "if it has finished starting, start it again with QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1 (Qt), " +
    "ACCESSIBILITY_ENABLED=1 (Electron), or without NO_AT_BRIDGE and GTK_A11Y (GTK)"
  )
}
