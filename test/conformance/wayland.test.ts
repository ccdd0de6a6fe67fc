import { linuxStage } from "../support/linux-stage.js"
import { conformance } from "./suite.js"

conformance("GTK 3 under Wayland", () => linuxStage("gtk3", { display: "wayland" }), {
  hiddenScreen: true,
  noFocus: true,
  ownTitleBars: true,
})
