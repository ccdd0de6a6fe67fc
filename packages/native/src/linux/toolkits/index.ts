import type { Peer } from "../atspi/Peer.js"
import type { Basics, Node } from "../node/Node.js"
import type { Toolkit, Visit } from "../node/Toolkit.js"
import { gtk3 } from "./Gtk3.js"
import { gtk4 } from "./Gtk4.js"
import { qt } from "./Qt.js"
import { chromium, firefox } from "./web/Browsers.js"
import { engineAt } from "./web/Embedded.js"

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

/** A subtree that another process or engine draws gets that engine's rules. */
export const rulesFor = (found: Basics, parent: Node | undefined, peer: Peer) =>
  parent === undefined ? toolkitOf(peer) : (engineAt(found, parent) ?? parent.toolkit)
