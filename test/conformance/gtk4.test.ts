import { gtk4Stage, version, withVersion } from "./other-gtk.js"
import { conformance } from "./suite.js"

conformance(withVersion("GTK 4"), gtk4Stage("gtk4"), {
  noIdentifiers: true,
  shiftedBounds: version === "4.14",
})
