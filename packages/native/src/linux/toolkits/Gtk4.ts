import { Accessible } from "../atspi/Protocol.js"
import { shownIf, type Toolkit } from "./Toolkit.js"

/** A list of 100,000 rows exposed 205, with no sign of the rest. */
const recycledRows = 200

export const gtk4: Toolkit = {
  // Only windows are ever "showing".
  presence: ({ states }) => shownIf(states.has("visible")),
  // An unlabelled widget is named after its class, and every notebook tab "Tab".
  ownName: (name, { role }) => (/^(Gtk|Adw)[A-Z]\w+$/.test(name) || (role === "tab" && name === "Tab") ? "" : name),
  withheld: ({ at, count, role }, errand) => {
    if (count < recycledRows || !["list", "table", "tree"].includes(role)) return undefined
    const detail = `a list exposes only the ${count} rows around those in view; scroll to the others`
    return errand
      .ask(at, Accessible.name)
      .then((name) => (name === "GtkListBox" ? undefined : { reason: "virtualized", detail }))
  },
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
