import { linuxStage } from "../support/linux-stage.js"
import { conformance } from "./suite.js"

conformance("GTK 3", () => linuxStage("gtk3"))
