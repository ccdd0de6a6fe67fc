import * as Boxes from "../node/Boxes.js"
import type { Toolkit } from "../node/Toolkit.js"
import * as Unpublished from "../node/Unpublished.js"

const thinnestWithCaption = 14

/** No version of GTK publishes the caption of a progress bar, such as "Copying…". A bar that has one is thicker. */
export const caption: NonNullable<Toolkit["withheld"]> = (node, visit) =>
  node.native === "progress bar" && node.role === "progress_bar" && visit.isWhole
    ? Boxes.of(node, visit.calls).then(async (box) =>
        box && Math.min(box.width, box.height) >= thinnestWithCaption
          ? { ...(await Unpublished.painted(node, visit)), only: [] }
          : undefined,
      )
    : undefined
