import { describe } from "vitest"
import { linuxStage } from "../support/linux-stage.js"
import { appCases } from "./cases/apps.js"
import { dialogCases } from "./cases/dialogs.js"
import { windowCases } from "./cases/windows.js"
import { Scene } from "./Scene.js"

// What is inside a window does not depend on the compositor, so only these cases are run again under each.
describe.each([
  { display: "gnome", toolkit: "gtk3", traits: { ownTitleBars: true } },
  { display: "kwin", toolkit: "qt6", traits: {} },
  { display: "sway", toolkit: "gtk3", traits: {} },
] as const)("conformance of $toolkit under $display", { timeout: 120_000 }, ({ display, toolkit, traits }) => {
  const scene = new Scene(() => linuxStage(toolkit, { display }), traits)
  describe("dialogs", () => dialogCases(scene))
  describe("windows", () => windowCases(scene))
  describe("apps", () => appCases(scene))
})
