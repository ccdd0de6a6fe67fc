import type { Tree, TreeQuery, WindowFacts } from "deskwait/port"
import { CallBatch } from "../atspi/CallBatch.js"
import type { Deadline } from "../io/Deadline.js"
import type { Session } from "../Session.js"
import * as Staleness from "../toolkits/web/Staleness.js"
import type { FoundFrame, FrameFinder } from "../windows/FrameFinder.js"
import { isWayland } from "../windows/WindowId.js"
import * as Popups from "../x11/Popups.js"
import * as Trees from "./Tree.js"

const coversWindow = ({ near, root, rootOnly }: TreeQuery) => root === undefined && near === undefined && !rootOnly

/** Reads a window's tree from the frame that it was last paired with, or pairs it again if that one has died. */
export const reader =
  (session: Session, frameFinder: FrameFinder) =>
  async (window: WindowFacts, query: TreeQuery, deadline: Deadline): Promise<Tree> => {
    const read = async ({ frame, peer, scale }: FoundFrame) => {
      const [frozen, x] = await Promise.all([
        Staleness.check(session, peer, window, deadline),
        coversWindow(query) && !isWayland(window)
          ? session.x.use(deadline, (server) => Popups.of(server, window.id))
          : undefined,
      ])
      const found = await CallBatch.run(peer, deadline, (calls) =>
        Trees.read({ calls, window, scale, popups: x?.value }, frame, query),
      )
      return frozen && found.root ? { ...found, gaps: [frozen, ...found.gaps], isStale: true } : found
    }
    const remembered = frameFinder.recall(window)
    // Most screens are not scaled, and there a read is spared the check.
    const current =
      remembered && remembered.scale !== 1 ? await frameFinder.rescaled(remembered, window, deadline) : remembered
    const first = current && (await read(current))
    if (first && (first.root !== undefined || first.gaps[0]?.reason !== "incomplete_read")) return first
    const found = await frameFinder.find(window, deadline)
    return "peer" in found ? read(found) : { root: undefined, gaps: [found] }
  }
