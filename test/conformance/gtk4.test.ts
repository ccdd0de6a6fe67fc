import { gtk4Stage, withVersion } from "./other-gtk.js"
import { conformance } from "./suite.js"

conformance(withVersion("GTK 4"), gtk4Stage("gtk4"), { noIdentifiers: true, inertCheckBoxes: true })
