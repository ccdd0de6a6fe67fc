/** Remembers an app's labels and simple controls, so that a search for another role need not ask about them again. */
import { type Role, readLimits } from "deskwait/port"
import type { Peer } from "../atspi/Peer.js"
import type { Reference } from "../atspi/Protocol.js"
import type { Node } from "../node/Node.js"

type Roles = ReadonlyArray<Role.Role>

/** All that a childless element can ever be or hold. A field can gain icons, and in GTK 4 a label a context menu. */
const potential: Partial<Record<Role.Role, Roles>> = {
  static_text: ["static_text", "menu", "menu_item"],
  text_field: ["text_field", "password_field", "image", "menu", "menu_item"],
  image: ["image"],
  separator: ["separator"],
  scroll_bar: ["scroll_bar"],
  progress_bar: ["progress_bar"],
  check_box: ["check_box"],
}
/** GTK 4 gives a check box two children: its mark and its label. */
const drawnCheckBox: Roles = ["check_box", "group", "image", "static_text"]

const potentialOf = ({ count, role }: Node) => {
  if (count === 0) return potential[role]
  return role === "check_box" && count <= 2 ? drawnCheckBox : undefined
}

const remembered = new WeakMap<Peer, Map<string, Roles>>()

export class LeafCache {
  private readonly known: Map<string, Roles>

  constructor(
    private readonly peer: Peer,
    private readonly sought: Roles | undefined,
  ) {
    this.known = remembered.get(peer) ?? new Map()
    remembered.set(peer, this.known)
  }

  note(node: Node) {
    if (node.at.owner !== this.peer.name || node.isInPage) return
    if (this.known.size >= readLimits.elements) this.known.clear()
    const roles = potentialOf(node)
    if (roles === undefined) this.known.delete(node.at.path)
    else this.known.set(node.at.path, roles)
  }

  /** Leaves out those that can't be, or hold, what is sought. */
  worthReading(listed: ReadonlyArray<Reference>) {
    const { known, peer, sought } = this
    if (sought === undefined) return listed
    return listed.filter(
      ({ owner, path }) => owner !== peer.name || (known.get(path)?.some((role) => sought.includes(role)) ?? true),
    )
  }
}
