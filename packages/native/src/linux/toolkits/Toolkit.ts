import type { Gap } from "deskwait/port"
import type { Errand } from "../atspi/Errand.js"
import type { Frame } from "../atspi/Frames.js"
import type { Node, Presence } from "../tree/Node.js"

/** Where a toolkit departs from the plain reading of AT-SPI. */
export interface Toolkit {
  /** Asked only when the parent is not hidden. */
  readonly presence: (node: Node, parent: Node, errand: Errand) => Presence | Promise<Presence>
  /** A top-level object that is not a window to the user. A popup's content counts as the front window's. */
  readonly helper?: (frame: Frame) => "popup" | "ignored" | undefined
  /** Strips a name that the toolkit made up. */
  readonly ownName?: (name: string, node: Node) => string
  /** Why a node may have more children than it lists. */
  readonly withheld?: (node: Node, errand: Errand) => Promise<Gap | undefined> | undefined
  /** Makes a frame or a web document readable. False if it is not yet. */
  readonly prepare?: (node: Node, errand: Errand) => Promise<boolean> | undefined
  readonly isBrowser?: boolean
  /** Whether a node's text is its own, with no child for each run of it. */
  readonly ownsText?: (node: Node) => boolean
  readonly labelsHaveText?: boolean
  readonly needsTextEnd?: boolean
  readonly hasNoScreenPositions?: boolean
  readonly keepsChildrenEnabled?: boolean
  /** A control may be nameless, with a label inside it. */
  readonly labelsInside?: boolean
  /** A drop-down's name is its current choice. */
  readonly namesChoice?: boolean
  /** Some changes bring no event, so they need a probe. */
  readonly isSilent?: boolean
  /** The app stops updating its tree while it is minimized. */
  readonly freezesOffScreen?: boolean
}

export const shownIf = (isShown: boolean): Presence => (isShown ? "shown" : "hidden")
