import { it, vi } from "vitest"
import * as Toolkits from "../../src/linux/toolkits/index.js"
import { untried } from "../../src/linux/toolkits/Untried.js"
import { aButton, fixture, gone, python, Room } from "./Room.js"

const room = new Room()

it("a layer of a toolkit that has no rules keeps the doubt about a child that is not showing", async () => {
  vi.spyOn(Toolkits, "toolkitOf").mockReturnValue(untried)
  vi.spyOn(Toolkits, "rulesFor").mockReturnValue(untried)
  const app = room.own(room.desktop.spawn(python, [fixture("layers.py")]))
  await room.matches({ ...app, until: "text_contains", text: "Under the layer" })
  await room.timesOut({ ...app, ...gone(aButton("Parked")) }, ["no_accessibility"])
})
