import { gtk4Stage, withVersion } from "./other-gtk.js"
import { conformance } from "./suite.js"

conformance(withVersion("libadwaita"), gtk4Stage("adwaita"), {
  noIdentifiers: true,
  headedDialogs: true,
  windowlessDialogs: true,
})
