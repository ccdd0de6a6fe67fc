import { Component } from "../atspi/Protocol.js"
import { shownIf, type Toolkit } from "../node/Toolkit.js"

export const qt: Toolkit = {
  presence: ({ at, native, states }, parent, { calls }) => {
    const hasArea = async () => ((await calls.ask(at, Component.onScreen))?.width ?? 1) > 0
    // A closed menu and its items have the states of hidden widgets.
    if (parent.presence === "closed") return "closed"
    // A closed drop-down's list says that it is showing, but has no size.
    if (parent.native === "combo box" && native === "list")
      return hasArea().then((isOpen) => (isOpen ? "shown" : "closed"))
    if (states.has("visible")) return "shown"
    if (native === "popup menu") return "closed"
    // So has a row that is scrolled out of view, but unlike a hidden row it has a size.
    return parent.isManaged ? hasArea().then(shownIf) : "hidden"
  },
  namesChoice: true,
  // Pressing an item only highlights it.
  choosing: "impossible",
  // Removing or moving a widget, and changing or adding a row, bring no event.
  isSilent: true,
}
