import { describe } from "vitest"
import { Room } from "../Room.js"
import { gapCases } from "./gaps.js"
import { roleCases } from "./roles.js"
import { sightCases } from "./sight.js"
import { Tab } from "./Tab.js"
import { inputCases, textCases } from "./text.js"

const room = new Room()

describe.each(["Chromium", "Firefox", "WebKit in GTK 4"] as const)("%s", (engine) => {
  const tab = new Tab(room, engine)
  textCases(tab)
  gapCases(tab)
  roleCases(tab)
  sightCases(tab)
  inputCases(tab)
})
