import { Accessible } from "../../atspi/Protocol.js"
import type { Toolkit } from "../../node/Toolkit.js"
import * as Captions from "../Captions.js"
import * as Lists from "./Lists.js"
import * as OldPresence from "./OldPresence.js"
import * as Spinners from "./Spinners.js"
import * as Widgets from "./Widgets.js"

/** The rules for the newest GTK 4, as observed on 4.22. */
const current: Toolkit = {
  presence: Widgets.presence,
  role: (node, visit) => Spinners.ifValueless(node, visit) ?? Widgets.role(node, visit),
  mayBe: Widgets.mayBe,
  // A dialog inside a window is libadwaita's, which blocks the window and does not say so.
  isModal: async ({ parent }) => parent !== undefined,
  ownName: Widgets.ownName,
  readers: { value: Widgets.value, bounds: Widgets.bounds },
  withheld: (node, visit) => Lists.withheld(node, visit) ?? Captions.ofProgressBar(node, visit),
  hasFixedRoles: true,
  // Any widget can be given a popover, so a cached leaf is checked by its number of children.
  leafCheck: Accessible.childCount,
  labelsHaveText: true,
  labelsInside: true,
  dropsBareText: true,
  // GetText gives "" for an end of -1.
  needsTextEnd: true,
  // Every window is said to be at 0,0.
  hasNoScreenPositions: true,
  // A widget in an insensitive container still says that it is sensitive.
  keepsChildrenEnabled: true,
  // In 4.8, adding a widget or a row brings no event. In 4.18 it does, but showing a widget that came hidden inside
  // another does not.
  isSilent: true,
  input: async () => (await import("./input/index.js")).current,
}

/** The rules for versions in which a spinner is harder to recognize, as observed on 4.14 and 4.18. */
const withoutSpinners: Toolkit = {
  ...current,
  role: (node, visit) => Spinners.role(node, visit) ?? Widgets.role(node, visit),
  mayBe: (node, visit) => Spinners.mayBe(node, visit) ?? Widgets.mayBe(node, visit),
}

/** 4.20 has not been tried, so its spinners are looked for in both ways. */
const between: Toolkit = {
  ...withoutSpinners,
  role: (node, visit) => Spinners.role(node, visit) ?? current.role?.(node, visit),
}

/** The rules for the oldest versions, as observed on 4.8. */
const old: Toolkit = {
  ...withoutSpinners,
  presence: OldPresence.presence,
  listsAll: Lists.isShortList,
  input: async () => (await import("./input/index.js")).old,
  mayBe: (node, visit) => {
    if (node.native === "push button") return ["toggle_button", "link"]
    return node.native === "check box" ? ["radio_button"] : withoutSpinners.mayBe?.(node, visit)
  },
}

export const gtk4 = (minor: number) => {
  if (minor >= 22) return current
  if (minor >= 19) return between
  return minor >= 10 ? withoutSpinners : old
}
