import { conformance } from "../../../../test/conformance/suite.js"
import { macStage } from "./support/stage.js"

conformance("the Swift helper on stand-ins", macStage, { windowlessDialogs: true })
