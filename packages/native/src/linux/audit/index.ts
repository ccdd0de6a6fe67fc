/**
 * Asks whether a tree that was read accounts for what its window shows, and adds a gap wherever it does not. These
 * checks rest on roles, boxes and scroll bars alone, so they hold for a toolkit that nobody has tried.
 */
import type { Node } from "../node/Node.js"
import type { Visit } from "../node/Toolkit.js"
import * as BlankAreas from "./BlankAreas.js"
import * as Scrollers from "./Scrollers.js"
import * as Terminals from "./Terminals.js"

export const run = async (root: Node, visit: Visit) => {
  const nodes = root.shownTree()
  const tops = nodes.filter((node) => node === root || node.toolkit !== node.parent?.toolkit)
  // A page's boxes and scroll bars follow its engine's rules, so the engine audits it.
  const widgets = visit.query.rootOnly ? [] : nodes.filter((node) => !node.isInPage && !node.isPage)
  await Promise.all([
    ...tops.map((top) => top.toolkit.audit?.(top, visit)),
    BlankAreas.audit(widgets, visit),
    Scrollers.audit(widgets, visit),
    Terminals.audit(widgets, visit),
  ])
}
