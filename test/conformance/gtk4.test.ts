import { linuxStage } from "../support/linux-stage.js"
import { conformance } from "./suite.js"

conformance("GTK 4", () => linuxStage("gtk4"), { noIdentifiers: true, inertCheckBoxes: true })
