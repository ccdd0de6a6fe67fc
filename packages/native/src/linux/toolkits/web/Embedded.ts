import type { Basics, Node } from "../../node/Node.js"
import type { Toolkit } from "../../node/Toolkit.js"
import * as Page from "./Page.js"

/** The objects around the page have no states at all, so only the page's own say what is shown. */
const webKit: Toolkit = {
  ...Page.rules,
  presence: ({ isInPage, states }) => (!isInPage || states.has("visible") ? "shown" : "hidden"),
  ownsText: ({ native }) => native === "paragraph" || native === "section" || native === "heading",
}

/** The engine whose page begins at this object, inside an app that is no browser. */
export const engineAt = ({ at }: Basics, parent: Node): Toolkit | undefined =>
  at.owner !== parent.at.owner && parent.toolkit !== webKit ? webKit : undefined
