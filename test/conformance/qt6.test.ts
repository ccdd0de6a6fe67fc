import { linuxStage } from "../support/linux-stage.js"
import { conformance } from "./suite.js"

conformance("Qt 6 Widgets", () => linuxStage("qt6"), { pathIdentifiers: true })
