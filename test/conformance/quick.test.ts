import { linuxStage } from "../support/linux-stage.js"
import { conformance } from "./suite.js"

conformance("Qt Quick", () => linuxStage("quick"), {
  pathIdentifiers: true,
  headedDialogs: true,
  unmarkedModality: true,
  namelessPasswords: true,
  unmarkedAreas: true,
  valuelessProgress: true,
  windowlessDialogs: true,
})
