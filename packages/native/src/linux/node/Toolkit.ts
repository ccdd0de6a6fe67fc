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
  /** The read wants the text of the whole tree, rather than elements of certain roles. */
  readonly isWhole: boolean
  /** The app has a menu or the like open on a surface of its own. */
  readonly hasPopups: boolean
}

export type Roles = ReadonlyArray<Role.Role>

/** Reads something about a node into its `details`. False if the node did not answer, and so may have died. */
export type Reader = (node: Node, visit: Visit) => Promise<boolean>

/** A node's children as the app lists them. Undefined if it did not answer. */
export type Listing = ReadonlyArray<Reference> | undefined

/** A way to have the app itself find the sought elements below a node, instead of walking the tree to each. */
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
  /** Readers that replace the plain ones for these fields. They may call the plain ones. */
  readonly readers?: Partial<Record<Field, Reader>>
  /** Reads whatever else the toolkit needs to know of a shown node, sought or not. */
  readonly describe?: (node: Node, visit: Visit) => Promise<boolean> | undefined
  readonly search?: Search
  /**
   * Runs after the walk, on the topmost node that has these rules. It adds a gap wherever the tree does not account for
   * what is on the screen.
   */
  readonly audit?: (top: Node, visit: Visit) => Promise<unknown> | undefined
  /** The toolkit's large empty elements are only there for layout, and are known to paint nothing. */
  readonly hasEmptyLayers?: boolean
  /**
   * The toolkit may make a new object for a transient row each time it lists it, so two lists of rows can be compared
   * only by their length.
   */
  readonly remakesRows?: boolean
  /** Undoes the changes that the toolkit makes to a text when it publishes it. */
  readonly cleanText?: (text: string) => string
  /** Whether a dialog is modal, though its states do not say so. */
  readonly isModal?: (dialog: Node, calls: CallBatch) => Promise<boolean>
  /**
   * Picks out the top-level objects that are not windows to the user. The content of a "popup" is read as a part of a
   * window, and an "ignored" object is left out.
   */
  readonly helper?: (frame: Pick<Frame, "name" | "native">) => "popup" | "ignored" | undefined
  /** Strips a name that the toolkit made up. */
  readonly ownName?: (name: string, node: Node) => string
  /** The children worth reading, of a node that has too many to list. */
  readonly inView?: (node: Node, calls: CallBatch) => Promise<ReadonlyArray<Reference> | undefined>
  /** Why a node, whose children have been read, may have more than it lists. */
  readonly withheld?: (node: Node, visit: Visit) => Promise<ElementGap | undefined> | undefined
  /**
   * Makes the calls that the toolkit needs before it will publish a node's content. Gives a gap if the content is still
   * not there.
   */
  readonly prepare?: (node: Node, calls: CallBatch) => Promise<ElementGap | undefined> | undefined
  /** Whether a node's text is its own, with no child for each run of it. */
  readonly ownsText?: (node: Node) => boolean
  /**
   * A single call that shows whether a remembered label or simple control is unchanged: while its answer is the same,
   * the object can hold nothing new. A toolkit that reuses object paths can have no such check. Qt, for one, gives a
   * deleted widget's path to the next widget that is made.
   */
  readonly leafCheck?: Method<number>
  /** An object keeps its role for life, and its path is never given to another. */
  readonly hasFixedRoles?: boolean
  /** A node's own scale, for a toolkit that does not measure all of a window in the same pixels. */
  readonly scaleOf?: (node: Node, visit: Visit) => Promise<number>
  /** On a scaled screen, a hit test takes the device's pixels, unlike the boxes that it is a test of. */
  readonly hitTestsIgnoreScale?: boolean
  /** A label's shown text is read through the Text interface, since its name may be something else. */
  readonly labelsHaveText?: boolean
  /** GetText must be given the text's real length, because it does not take -1 for the end. */
  readonly needsTextEnd?: boolean
  /** Its positions on the screen can't be used, so they are worked out from positions in the window. */
  readonly hasNoScreenPositions?: boolean
  /** Its positions in the window can't be used, so they are worked out from positions on the screen. */
  readonly hasNoWindowPositions?: boolean
  /** A widget inside a disabled container still says that it is enabled. */
  readonly keepsChildrenEnabled?: boolean
  /** Whether a node's own states say nothing of its being enabled, so that it is enabled whenever its parent is. */
  readonly isEnabledByParent?: (node: Node) => boolean
  /** Whether a node is selected, for a toolkit that does not always say so by that state. */
  readonly isSelected?: (node: Node) => boolean
  /** Whether a container lists its children from the last to the first. */
  readonly listsBackwards?: (node: Node) => boolean
  /** An editable text with no field round it is left out, and the box that holds it seems empty. */
  readonly dropsBareText?: boolean
  /** A control may be nameless, with a label inside it. */
  readonly labelsInside?: boolean
  /** A drop-down's name is its current choice. */
  readonly namesChoice?: boolean
  /** Loads the toolkit's own rules for actions. They are loaded on demand, because no read needs them. */
  readonly input?: () => Promise<Partial<InputRules>>
  /** For this long after something is first shown, real input to it is dropped without a sign. */
  readonly dropsEarlyInputMs?: number
  /** Some changes bring no event, so they need the poller. */
  readonly isSilent?: boolean
  /**
   * When the app stops updating a window's tree. "unseen" is whenever no part of the window can be seen. "undrawn" is
   * only while the app is not asked to draw: when it is minimized, and on Wayland also when it can't be seen.
   */
  readonly freezesWhen?: "unseen" | "undrawn"
}

/** Whether a read is after any of these roles, so that telling them apart is worth a call. */
export const seeks = ({ query }: Visit, ...roles: Roles) => query.roles?.some((role) => roles.includes(role)) ?? true

export const shownIf = (isShown: boolean): Presence => (isShown ? "shown" : "hidden")
