import { describe, it } from "vitest"
import { aButton, appears, fixture, gone, python, Room } from "../Room.js"
import { gapCases } from "./gaps.js"
import { inputCases } from "./input.js"
import { longCases } from "./long.js"
import { movingCases } from "./moving.js"
import { roleCases } from "./roles.js"
import { sightCases } from "./sight.js"
import { Tab } from "./Tab.js"
import { textCases } from "./text.js"

const room = new Room()

describe.each(["Chromium", "Firefox", "WebKit in GTK 4"] as const)("%s", (engine) => {
  const tab = new Tab(room, engine)
  textCases(tab)
  gapCases(tab)
  roleCases(tab)
  sightCases(tab)
  if (engine === "Chromium") {
    movingCases(tab)
    longCases(tab)
  }
  inputCases(tab)
})

describe("WebKit in GTK 3", () => {
  const tab = new Tab(room, "WebKit in GTK 3")
  textCases(tab)
  inputCases(tab)
})

it("reads the page of an engine that it does not know, and gives other plugs their own app's rules", async () => {
  const app = room.own(room.desktop.spawn(python, [fixture("untried-engine.py")]))
  await room.matches({ ...app, until: "text_contains", text: "Saving 3 files" })
  await room.timesOut({ ...app, until: "text_gone", text: "Out of view" }, ["no_accessibility"])
  const scope = { role: "group", title: "Plugged" }
  await room.matches({ ...app, scope, ...appears(aButton("Shown")) })
  await room.matches({ ...app, scope, ...gone(aButton("Hidden")) })
})
