import { linuxStage } from "../support/linux-stage.js"
import { conformance } from "./suite.js"

conformance("Qt", () => linuxStage("qt"), { noIdentifiers: true })
