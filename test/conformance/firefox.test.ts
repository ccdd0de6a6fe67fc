import { linuxStage } from "../support/linux-stage.js"
import { conformance } from "./suite.js"

conformance("Firefox", () => linuxStage("firefox"), { browser: true, windowlessDialogs: true })
