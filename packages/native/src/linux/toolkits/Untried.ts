/** For a toolkit that has no rules of its own here: nothing is taken for hidden, or passed over, on a guess. */
import type { Node } from "../node/Node.js"
import type { Toolkit } from "../node/Toolkit.js"
import * as Unpublished from "../node/Unpublished.js"
import * as Captions from "./Captions.js"
import { gtk3 } from "./Gtk3.js"

const mayBeOutOfView = Unpublished.gap(
  "no_accessibility",
  "some elements are visible but not showing, which in this toolkit may mean either hidden or scrolled out of view",
)

/**
 * Whether a node could be either hidden or scrolled out of view. The other pages of a notebook, and a scroll bar that
 * is not needed, are known to be hidden in any toolkit.
 */
const isAmbiguous = ({ role, states }: Node, parent: Node) =>
  states.has("visible") && !states.has("showing") && role !== "scroll_bar" && parent.role !== "tab"

export const untried: Toolkit = {
  presence: async (node, parent, visit) => {
    // Swing removes a row's other states while it is scrolled out of view.
    if (node.states.has("transient")) return parent.presence
    const presence = await gtk3.presence(node, parent, visit)
    if (presence === "hidden" && isAmbiguous(node, parent) && !parent.shortfalls.includes(mayBeOutOfView)) {
      parent.shortfalls.push(mayBeOutOfView)
    }
    return presence
  },
  describe: Captions.ofContainer,
  withheld: Captions.ofProgressBar,
  remakesRows: true,
  helper: gtk3.helper,
  // These may have text and no name.
  ownsText: ({ native }) => /^(paragraph|heading|section)$/.test(native),
  listsAll: ({ isManaged }) => isManaged,
  mayBe: (node, visit) => (node.role === "unknown" ? Unpublished.contentRoles : gtk3.mayBe?.(node, visit)),
  namesChoice: true,
  isSilent: true,
}
