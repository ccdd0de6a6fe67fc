import { linuxStage } from "../support/linux-stage.js"
import { conformance } from "./suite.js"

conformance("Chromium", () => linuxStage("chromium"), { browser: true, windowlessDialogs: true })
