import { describe } from "vitest"
import type { Stage } from "../support/Stage.js"
import { actionCases } from "./cases/actions.js"
import { appCases } from "./cases/apps.js"
import { dialogCases } from "./cases/dialogs.js"
import { elementCases } from "./cases/elements.js"
import { readCases } from "./cases/reads.js"
import { settlingCases } from "./cases/settling.js"
import { textCases } from "./cases/text.js"
import { windowCases } from "./cases/windows.js"
import { Scene, type Traits } from "./Scene.js"

export type { Traits }

/** What every Desktop and Actions layer must do, checked through the tools alone and in real time. */
export const conformance = (name: string, makeStage: () => Promise<Stage>, traits: Traits = {}) =>
  describe(`conformance of ${name}`, { timeout: 120_000 }, () => {
    const scene = new Scene(makeStage, traits)
    describe("elements", () => elementCases(scene))
    describe("text", () => textCases(scene))
    describe("reads", () => readCases(scene))
    describe("settling", () => settlingCases(scene))
    describe("actions", () => actionCases(scene))
    describe("dialogs", () => dialogCases(scene))
    describe("windows", () => windowCases(scene))
    describe("apps", () => appCases(scene))
  })
