import { linuxStage } from "../support/linux-stage.js"
import { conformance } from "./suite.js"

conformance("WebKitGTK", () => linuxStage("webkit"), { browser: true, windowlessDialogs: true })
