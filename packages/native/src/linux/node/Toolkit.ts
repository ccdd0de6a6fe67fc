import type { ElementGap, Field, Role, TreeQuery, WindowFacts } from "deskwait/port"
import type { CallBatch } from "../atspi/CallBatch.js"
import type { Frame } from "../atspi/Frames.js"
import type { Reference } from "../atspi/Protocol.js"
import type { Method } from "../dbus/Message.js"
import type { InputRules } from "../input/Rules.js"
import type { Node, Presence } from "./Node.js"
import type { Texts } from "./Texts.js"

/** The read that a toolkit is asked about. */
export interface Visit {
  readonly calls: CallBatch
  readonly window: WindowFacts
  /** How many of the screen's pixels make one of the toolkit's. */
  readonly scale: number
  readonly query: TreeQuery
  readonly texts: Texts
  /** The text of the whole tree is wanted, so it matters where each piece is shown. */
  readonly isWhole: boolean
  /** The app has a menu or the like open on a surface of its own. */
  readonly hasPopups: boolean
}

export type Roles = ReadonlyArray<Role.Role>

/** Reads something about a node into its `details`. False if the node did not answer, and so may have died. */
export type Reader = (node: Node, visit: Visit) => Promise<boolean>

/** A node's children as the app lists them. Undefined if it did not answer. */
export type Listing = ReadonlyArray<Reference> | undefined

/** A way to have the app find the sought elements below a node, in place of walking to each. */
export interface Search {
  readonly applies: (node: Node, visit: Visit, isRoot: boolean) => boolean
  readonly list: (node: Node, visit: Visit) => Promise<Listing>
}

/** Where a toolkit departs from the plain reading of AT-SPI. */
export interface Toolkit {
  /** Asked only when the parent is not hidden. */
  readonly presence: (node: Node, parent: Node, visit: Visit) => Presence | Promise<Presence>
  /** Says that all of a node's children are "closed", which saves reading them. */
  readonly isClosedMenu?: (node: Node) => boolean
  /** A node's role, where that is not what its native role usually means. It is asked once the node is known to be shown. */
  readonly role?: (node: Node, visit: Visit) => Role.Role | undefined | Promise<Role.Role | undefined>
  /** The roles that a node may really have, which the toolkit has no way to express. Asked only in a search by role. */
  readonly mayBe?: (node: Node, visit: Visit) => Roles | undefined | Promise<Roles | undefined>
  /** Whether a container holds nothing but rows or cells, and lists every one of them, in view or not. */
  readonly holdsOnlyRows?: (node: Node) => boolean
  /** Whether a container is known to list all that can be scrolled to in it, whatever its scroll bar says. */
  readonly listsAll?: (node: Node) => boolean
  /** These take the place of the plain readers, which they may call. */
  readonly readers?: Partial<Record<Field, Reader>>
  /** Reads whatever else the toolkit needs to know of a shown node, sought or not. */
  readonly describe?: (node: Node, visit: Visit) => Promise<boolean> | undefined
  readonly search?: Search
  /** Runs after the walk, on the topmost node that has these rules, and adds a gap wherever the tree does not add up. */
  readonly audit?: (top: Node, visit: Visit) => Promise<unknown> | undefined
  /** Its large empty elements are layers to lay things out in, and are known to paint nothing. */
  readonly hasEmptyLayers?: boolean
  /** A row that is transient may be a new object each time that it is listed, so only their number can be compared. */
  readonly remakesRows?: boolean
  /** Undoes what the toolkit does to text on its way out. */
  readonly cleanText?: (text: string) => string
  /** Asked of a dialog that does not say it is modal. */
  readonly isModal?: (dialog: Node, calls: CallBatch) => Promise<boolean>
  /** A top-level object that is not a window to the user. A popup's content counts as the front window's. */
  readonly helper?: (frame: Pick<Frame, "name" | "native">) => "popup" | "ignored" | undefined
  /** Strips a name that the toolkit made up. */
  readonly ownName?: (name: string, node: Node) => string
  /** The children worth reading, of a node that has too many to list. */
  readonly inView?: (node: Node, calls: CallBatch) => Promise<ReadonlyArray<Reference> | undefined>
  /** Why a node, whose children have been read, may have more than it lists. */
  readonly withheld?: (node: Node, visit: Visit) => Promise<ElementGap | undefined> | undefined
  /** Makes a node readable, where that takes a first call. Gives a gap if it is not readable yet. */
  readonly prepare?: (node: Node, calls: CallBatch) => Promise<ElementGap | undefined> | undefined
  /** Whether a node's text is its own, with no child for each run of it. */
  readonly ownsText?: (node: Node) => boolean
  /**
   * One call whose answer stays the same for as long as a label or a simple control can hold nothing new. There is none
   * where a path is reused: Qt gives a deleted widget's to the next one made.
   */
  readonly leafCheck?: Method<number>
  readonly labelsHaveText?: boolean
  readonly needsTextEnd?: boolean
  readonly hasNoScreenPositions?: boolean
  readonly hasNoWindowPositions?: boolean
  readonly keepsChildrenEnabled?: boolean
  /** A control may be nameless, with a label inside it. */
  readonly labelsInside?: boolean
  /** A drop-down's name is its current choice. */
  readonly namesChoice?: boolean
  /** Loads the ways in which acting on its elements differs, which no read needs. */
  readonly input?: () => Promise<Partial<InputRules>>
  /** For this long after something is first shown, real input to it is dropped without a sign. */
  readonly dropsEarlyInputMs?: number
  /** Some changes bring no event, so they need the poller. */
  readonly isSilent?: boolean
  /**
   * The app stops updating a window's tree while no part of the window can be seen. Or it does so only while it is not
   * asked to draw: when minimized, and on Wayland when it can't be seen.
   */
  readonly freezesWhen?: "unseen" | "undrawn"
}

/** Whether a read is after any of these roles, so that telling them apart is worth a call. */
export const seeks = ({ query }: Visit, ...roles: Roles) => query.roles?.some((role) => roles.includes(role)) ?? true

export const shownIf = (isShown: boolean): Presence => (isShown ? "shown" : "hidden")
