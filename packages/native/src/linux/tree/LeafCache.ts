/** Remembers an app's labels and simple controls, so that a search for another role can pass over them cheaply. */
import { type Role, readLimits } from "deskwait/port"
import * as NativeRole from "../atspi/NativeRole.js"
import type { Peer } from "../atspi/Peer.js"
import { Accessible, type Reference } from "../atspi/Protocol.js"
import type { Method } from "../dbus/Message.js"
import type { Node } from "../node/Node.js"
import type { Roles, Visit } from "../node/Toolkit.js"

/**
 * For a childless element of each role, every role that it could match or come to contain. A field, for example, can
 * gain icons and a menu.
 */
const potential: Partial<Record<Role.Role, Roles>> = {
  static_text: ["static_text", "link", "menu", "menu_item"],
  text_field: ["text_field", "password_field", "image", "menu", "menu_item"],
  image: ["image"],
  separator: ["separator"],
  progress_bar: ["progress_bar", "spinner"],
  check_box: ["check_box", "switch", "radio_button"],
}
/** GTK 4 gives a check box two children: its mark and its label. */
const drawnCheckBox: Roles = ["check_box", "switch", "radio_button", "group", "image", "static_text"]

const potentialOf = ({ count, role, toolkit }: Node) => {
  if (count === 0) return potential[role]
  return role === "check_box" && count === 2 && toolkit.labelsInside ? drawnCheckBox : undefined
}

interface Leaf {
  readonly roles: Roles
  /** What the toolkit's `leafCheck` gave when the leaf was read. Another answer means that the leaf has changed. */
  readonly answer: number | undefined
  /** Whether the leaf may have changed unnoticed, as when nobody was listening to the app. */
  isInDoubt: boolean
}

const remembered = new WeakMap<Peer, Map<string, Leaf>>()

/**
 * Marks all of an app's leaves to be checked again, when listening to the app begins. From then on, a leaf that changes
 * brings a hint, which has it read again.
 */
export const doubt = (peer: Peer) => {
  for (const leaf of remembered.get(peer)?.values() ?? []) leaf.isInDoubt = true
}

export class LeafCache {
  /** Whether a leaf was passed over unchecked, in which case this read can't prove an absence. */
  hasTrusted = false
  private readonly known: Map<string, Leaf>

  constructor(
    private readonly visit: Visit,
    private readonly check: Method<number>,
  ) {
    this.known = remembered.get(visit.calls.peer) ?? new Map()
    remembered.set(visit.calls.peer, this.known)
  }

  note(node: Node) {
    if (node.at.owner !== this.visit.calls.peer.name || node.isInPage) return
    if (this.known.size >= readLimits.elements) this.known.clear()
    const roles = potentialOf(node)
    const answer = this.check === Accessible.role ? NativeRole.numberOf(node.native) : node.count
    if (roles === undefined) this.known.delete(node.at.path)
    else this.known.set(node.at.path, { roles, answer, isInDoubt: false })
  }

  /** Leaves out the children that are known neither to have a sought role nor to contain one. */
  async worthReading(listed: ReadonlyArray<Reference>) {
    const answers = listed.map((at) => this.isWorthReading(at))
    const areWorth = answers.some((answer) => answer instanceof Promise) ? await Promise.all(answers) : answers
    return listed.filter((_, index) => areWorth[index])
  }

  private isWorthReading(at: Reference) {
    const { calls, query } = this.visit
    const leaf = at.owner === calls.peer.name ? this.known.get(at.path) : undefined
    if (leaf === undefined || leaf.roles.some((role) => query.roles?.includes(role) ?? true)) return true
    if (query.mayMiss && !leaf.isInDoubt) {
      this.hasTrusted = true
      return false
    }
    return calls.ask(at, this.check).then((answer) => {
      leaf.isInDoubt = answer !== leaf.answer
      return leaf.isInDoubt
    })
  }
}
