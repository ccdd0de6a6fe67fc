/** GNOME Shell, whose one top-level object holds its top bar, notifications, menus and dialogs. */
import type { Peer } from "../atspi/Peer.js"
import { Accessible } from "../atspi/Protocol.js"
import { shownIf, type Toolkit } from "../node/Toolkit.js"

export const isShell = ({ identity }: Peer) => identity?.toolkit === "clutter"

/** The layer that holds other apps' windows, as boxes with nothing in them. */
export const windowGroup = "Window group"

export const shell: Toolkit = {
  // Clutter calls an object "showing" exactly when it and all above it are to be drawn, even if it is scrolled away.
  presence: (node, parent, { calls }) => {
    if (!node.states.has("showing")) return "hidden"
    // A label or a button repeats its text in a child that calls itself a field.
    if (node.native === "text" && parent.native === "label") return "hidden"
    const isLayer = node.depth === 2
    return isLayer
      ? calls
          .ask(node.at, Accessible.name)
          .then((name) => shownIf(!/^(window|top window|feedback) group$/i.test(name ?? "")))
      : "shown"
  },
  role: ({ native, states }) => (native === "text" && !states.has("editable") ? "static_text" : undefined),
  // Its dialogs all take the keyboard and the pointer for themselves.
  isModal: async () => true,
  labelsInside: true,
  hasNoScreenPositions: true,
  hasEmptyLayers: true,
  isSilent: true,
}
