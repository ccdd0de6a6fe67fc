import type { Peer } from "../atspi/Peer.js"
import type { Basics, Node } from "../node/Node.js"
import type { Toolkit, Visit } from "../node/Toolkit.js"
import { gtk3 } from "./Gtk3.js"
import { gtk4 } from "./gtk4/index.js"
import { qt } from "./qt/index.js"
import { shell } from "./Shell.js"
import { untried } from "./Untried.js"
import { chromium } from "./web/Chromium.js"
import { engineAt } from "./web/Embedded.js"
import { firefox } from "./web/Firefox.js"

export type { Toolkit, Visit }

export const toolkitOf = ({ identity }: Peer): Toolkit => {
  const name = identity?.toolkit.toLowerCase()
  if (name === "chromium") return chromium
  if (name === "gecko") return firefox
  if (name === "clutter") return shell
  if (name === "qt") return qt
  const [major, minor = 0] = name === "gtk" ? (identity?.version ?? "").split(".").map(Number) : []
  if (major === 4) return gtk4(minor)
  return major === 3 ? gtk3 : untried
}

/** A subtree that another process or engine draws gets that engine's rules. */
export const rulesFor = (found: Basics, parent: Node | undefined, peer: Peer) =>
  parent === undefined ? toolkitOf(peer) : (engineAt(found, parent) ?? parent.toolkit)
