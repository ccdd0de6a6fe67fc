import { Accessible } from "../../atspi/Protocol.js"
import { shownIf, type Toolkit } from "../../node/Toolkit.js"
import * as Lists from "./Lists.js"
import * as OldPages from "./OldPages.js"
import * as Spinners from "./Spinners.js"
import * as Widgets from "./Widgets.js"

/** Seen on 4.22. */
const current: Toolkit = {
  // What is hidden leaves the tree, but a stack's hidden page stays behind as an empty shell with a random box.
  presence: ({ at, count, native, states }, _, { calls }) =>
    states.has("visible") && native === "panel" && count === 0 && !states.has("horizontal") && !states.has("vertical")
      ? calls.ask(at, Accessible.roleName).then((name) => shownIf(name !== "tab panel"))
      : shownIf(states.has("visible")),
  role: Widgets.role,
  // A dialog inside a window is libadwaita's, which blocks the window and does not say so.
  isModal: async ({ parent }) => parent !== undefined,
  ownName: Widgets.ownName,
  readers: { value: Widgets.value },
  withheld: Lists.withheld,
  // A widget's role is fixed, but any widget can be given a popover.
  leafCheck: Accessible.childCount,
  labelsHaveText: true,
  labelsInside: true,
  // GetText gives "" for an end of -1.
  needsTextEnd: true,
  // Every window is said to be at 0,0.
  hasNoScreenPositions: true,
  // A widget in an insensitive container still says that it is sensitive.
  keepsChildrenEnabled: true,
  // Adding a widget or a row brings no event.
  isSilent: true,
}

/** Seen on 4.14 and 4.18. */
const withoutSpinners: Toolkit = {
  ...current,
  role: (node, visit) => Spinners.role(node, visit) ?? Widgets.role(node, visit),
  mayBe: Spinners.mayBe,
}

/** Seen on 4.8. */
const old: Toolkit = {
  ...withoutSpinners,
  presence: OldPages.presence,
  listsAll: Lists.isShortList,
  mayBe: (node, visit) => {
    if (node.native === "push button") return ["toggle_button", "link"]
    return node.native === "check box" ? ["radio_button"] : Spinners.mayBe(node, visit)
  },
}

export const gtk4 = (minor: number) => (minor >= 22 ? current : minor >= 10 ? withoutSpinners : old)
