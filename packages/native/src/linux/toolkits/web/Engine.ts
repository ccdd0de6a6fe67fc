import type { CallBatch } from "../../atspi/CallBatch.js"
import type { Node } from "../../node/Node.js"
import type { Roles, Visit } from "../../node/Toolkit.js"
import type { Disguises } from "./AriaRoles.js"
import type { Collapsed } from "./Collapsed.js"

/** Where a browser engine departs from the rules that all pages share. */
export interface Engine {
  readonly disguises: Disguises
  /** The roles that the engine does not always publish, so that a search for one of them can't prove an absence. */
  readonly inexpressible: Roles
  readonly collapsed?: Collapsed
  /**
   * Whether the browser's window, around the pages, can be searched for these roles. If this is left out, not even
   * pages are searched.
   */
  readonly isWindowSearchable?: (roles: Roles) => boolean
  /** It stops updating another site's frame that is out of view. */
  readonly freezesFrames?: boolean
  /** It leaves out an element that is empty, so one that is in the tree with no children wraps something that is not. */
  readonly dropsEmptyElements?: boolean
  /** It leaves out an element that does nothing but scroll. */
  readonly dropsScrollers?: boolean
  /** Whether a document is loading, where its states do not say. */
  readonly isLoading?: (page: Node, calls: CallBatch) => boolean
  /** Brings the text of these nodes, which come parents first, to the form in which it is shown. */
  readonly arrangeText: (nodes: ReadonlyArray<Node>, visit: Visit) => Promise<unknown> | undefined
}
