import type { ElementGap, Role, WindowFacts } from "deskwait/port"
import type { CallBatch } from "../atspi/CallBatch.js"
import type { Frame } from "../atspi/Frames.js"
import type { Reference } from "../atspi/Protocol.js"
import type { Node, Presence } from "./Node.js"

/** The read that a toolkit is asked about. */
export interface Visit {
  readonly calls: CallBatch
  readonly window: WindowFacts
  /** How many of the screen's pixels make one of the toolkit's. */
  readonly scale: number
}

/** Where a toolkit departs from the plain reading of AT-SPI. */
export interface Toolkit {
  /** Asked only when the parent is not hidden. */
  readonly presence: (node: Node, parent: Node, visit: Visit) => Presence | Promise<Presence>
  /** Says that all of a node's children are "closed", which saves reading them. */
  readonly isClosedMenu?: (node: Node) => boolean
  /** A dialog inside a window that does not have the role of one. */
  readonly isDialog?: (node: Node) => boolean
  /** Asked of a dialog that does not say it is modal. */
  readonly isModal?: (dialog: Node, calls: CallBatch) => Promise<boolean>
  /** A top-level object that is not a window to the user. A popup's content counts as the front window's. */
  readonly helper?: (frame: Pick<Frame, "name" | "native">) => "popup" | "ignored" | undefined
  /** Strips a name that the toolkit made up. */
  readonly ownName?: (name: string, node: Node) => string
  /** The children worth reading, of a node that has too many to list. */
  readonly inView?: (node: Node, calls: CallBatch) => Promise<ReadonlyArray<Reference> | undefined>
  /** Why a node, whose children have been read, may have more than it lists. */
  readonly withheld?: (node: Node, calls: CallBatch) => Promise<ElementGap | undefined> | undefined
  /** Makes a node readable, where that takes a first call. False if it is not yet. */
  readonly prepare?: (node: Node, calls: CallBatch) => Promise<boolean> | undefined
  /** Whether a node's text is its own, with no child for each run of it. */
  readonly ownsText?: (node: Node) => boolean
  readonly isBrowser?: boolean
  /** Whether a whole window can be searched as a page is: that needs each object's own states to say if it is shown. */
  readonly isSearchable?: (roles: ReadonlyArray<Role.Role>) => boolean
  /** A path is never given to another object. Qt gives a deleted widget's to the next one made. */
  readonly keepsPaths?: boolean
  readonly labelsHaveText?: boolean
  readonly needsTextEnd?: boolean
  readonly hasNoScreenPositions?: boolean
  readonly keepsChildrenEnabled?: boolean
  /** A control may be nameless, with a label inside it. */
  readonly labelsInside?: boolean
  /** A drop-down's name is its current choice. */
  readonly namesChoice?: boolean
  /** How an item of a drop-down is chosen, where pressing it does not do that. */
  readonly choosing?: "by selection" | "impossible"
  /** How long a dialog that is not a page's must have been open before it takes a click. */
  readonly dialogGuardMs?: number
  /** Some changes bring no event, so they need the poller. */
  readonly isSilent?: boolean
  /** The app stops updating a window's tree while no part of the window can be seen. */
  readonly freezesUnseen?: boolean
}

export const shownIf = (isShown: boolean): Presence => (isShown ? "shown" : "hidden")
