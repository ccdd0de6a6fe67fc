/** Remembers an app's labels and other plain leaves, so that a search for another role need not ask about them again. */
import { type Role, readLimits } from "deskwait/port"
import type { Peer } from "../atspi/Peer.js"
import type { Reference } from "../atspi/Protocol.js"
import type { Node } from "./Node.js"

/** Outside web pages these keep their role, and gain no children. */
const plain: ReadonlyArray<Role.Role> = ["static_text", "separator", "image", "scroll_bar", "progress_bar"]

const remembered = new WeakMap<Peer, Map<string, Role.Role>>()

export class Leaves {
  private readonly roles: Map<string, Role.Role>
  /** In GTK 4 a label's context menu becomes its child. */
  private readonly maySkip: boolean

  constructor(
    private readonly peer: Peer,
    private readonly sought: ReadonlyArray<Role.Role> | undefined,
  ) {
    this.roles = remembered.get(peer) ?? new Map()
    this.maySkip = sought !== undefined && !sought.includes("menu") && !sought.includes("menu_item")
    remembered.set(peer, this.roles)
  }

  note({ at, count, isInPage, role }: Node) {
    if (at.owner !== this.peer.name || isInPage) return
    if (this.roles.size >= readLimits.elements) this.roles.clear()
    if (count === 0 && plain.includes(role)) this.roles.set(at.path, role)
    else this.roles.delete(at.path)
  }

  /** Leaves out those that can't be, or hold, what is sought. */
  worthReading(listed: ReadonlyArray<Reference>) {
    if (!this.maySkip) return listed
    return listed.filter(({ owner, path }) => {
      const role = owner === this.peer.name ? this.roles.get(path) : undefined
      return role === undefined || this.sought?.includes(role)
    })
  }
}
