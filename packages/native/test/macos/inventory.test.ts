/** Which surfaces are windows, and which windows are dialogs, in the states that real Macs have been seen in. */
import { describe, expect, it } from "vitest"
import { AXError, button, label, node, type Value } from "./support/App.js"
import { aButton, Desk, gone } from "./support/Desk.js"

const desk = new Desk()

const listed = async () => {
  const { gaps, value } = await desk.windows()
  return { titles: value.map(({ title }) => title), gaps: gaps.map(({ reason }) => reason) }
}

describe("a closed window that keeps its Space", () => {
  it("is gone, whether or not it was ever read", async () => {
    const [seen, unseen] = [desk.app.open("Seen", [label("Text")]), desk.app.open("Unseen", [label("Text")])]
    desk.app.closeButLinger(unseen)
    expect(await listed()).toEqual({ titles: ["Seen"], gaps: [] })
    desk.app.closeButLinger(seen)
    expect(await listed()).toEqual({ titles: [], gaps: [] })
  })

  it("is gone though its app still lists it, unless the app is hidden", async () => {
    const { node, surface } = desk.app.open("Notes", [label("Text")])
    desk.app.root.attributes.AXWindows = [node]
    surface.place = "this Space"
    expect(await listed()).toEqual({ titles: [], gaps: [] })
    desk.app.root.attributes.AXHidden = true
    expect(await listed()).toEqual({ titles: ["Notes"], gaps: [] })
  })

  it("can't be told from the window of a hidden app that lists none", async () => {
    const window = desk.app.open("Notes", [label("Text")])
    await listed()
    window.surface.place = "this Space"
    desk.app.root.attributes.AXHidden = true
    expect(await listed()).toEqual({ titles: [], gaps: ["partial_inventory"] })
    desk.app.closeButLinger(window)
    expect(await listed()).toEqual({ titles: [], gaps: [] })
  })

  it("is gone on another Space, once its element has died", async () => {
    const window = desk.app.open("Notes", [label("Text")])
    await listed()
    window.surface.place = "other Space"
    expect((await listed()).titles).toEqual(["Notes"])
    desk.app.closeButLinger(window)
    expect([await listed(), await listed()]).toEqual([1, 2].map(() => ({ titles: [], gaps: [] })))
  })

  it("is not taken for one that is off screen for a moment, as Spaces change", async () => {
    const { surface } = desk.app.open("Notes", [label("Text")])
    surface.place = "this Space"
    let looks = 0
    desk.mac.beforeSystemCall = ({ call }) => {
      if (call === "displays" && ++looks === 2) surface.place = "other Space"
    }
    expect((await desk.windows()).value).toMatchObject([{ id: surface.id }])
  })
})

describe("Stage Manager", () => {
  const tile = { X: 0, Y: 300, Width: 38, Height: 130 }

  it.each(["screen", "this Space", "nowhere"] as const)("a window off stage, on %s, is never gone", async (place) => {
    desk.mac.hasStageManager = true
    const { node, surface } = desk.app.open("Notes", [button("Save")])
    desk.mac.launch("Other")
    Object.assign(surface, { frame: tile, place })
    desk.app.root.attributes.AXWindows = []
    expect(await listed()).toEqual({ titles: [], gaps: ["partial_inventory"] })
    desk.app.root.attributes.AXWindows = [node]
    expect((await desk.windows()).value).toMatchObject([{ title: "Notes", isOnScreen: false }])
  })

  it("a window whose element has died is gone", async () => {
    desk.mac.hasStageManager = true
    const window = desk.app.open("Notes", [button("Save")])
    await listed()
    desk.app.closeButLinger(window)
    expect(await listed()).toEqual({ titles: [], gaps: [] })
  })
})

describe("windows as tabs", () => {
  const tab = (AXTitle: string, AXValue: number) =>
    node("AXRadioButton", { AXSubrole: "AXTabButton", AXTitle, AXValue })
  const openSecondTab = () => desk.app.open("Second", [node("AXTabGroup", {}, tab("First", 0), tab("Second", 1))])

  it("one that goes to the background is there until it is closed", async () => {
    const first = desk.app.open("First", [label("Text")])
    await listed()
    first.surface.place = "nowhere"
    const second = openSecondTab()
    expect(await listed()).toEqual({ titles: ["Second", "First"], gaps: [] })
    second.node.children.at(-1)?.destroy()
    expect(await listed()).toEqual({ titles: ["Second"], gaps: [] })
  })

  it("one that has always been in the background is there, with its contents unknown", async () => {
    const { surface } = desk.app.open("First", [button("Save")])
    surface.place = "nowhere"
    openSecondTab()
    await desk.timesOut({ until: "window_gone", window: surface.id })
    await desk.timesOut(gone(aButton("Save")), ["obscured"])
  })

  it("a full-screen window does not list its tabs, so none is gone", async () => {
    desk.app.open("First").surface.place = "nowhere"
    desk.app.open("Second", [label("Text")], { AXFullScreen: true })
    expect(await listed()).toEqual({ titles: ["Second"], gaps: ["partial_inventory"] })
  })
})

it("a surface inside a sheet or a file panel belongs to it", async () => {
  desk.app.openSheet(desk.app.open("Notes").node, [button("Save")])
  desk.app.addSurface({ frame: { X: 300, Y: 200, Width: 400, Height: 64 } })
  const panel = desk.app.open("Open", [button("Open")], { AXIdentifier: "open-panel" })
  panel.surface.frame.X = 700
  desk.app.addSurface({ frame: { X: 750, Y: 500, Width: 713, Height: 64 } })
  expect(await listed()).toEqual({ titles: ["Open", "Notes"], gaps: [] })
})

it("a window on another Space is no part of a panel that has its place on this one", async () => {
  const far = desk.app.open("Far", [button("Stop")])
  Object.assign(far.surface, { place: "other Space", frame: { X: 300, Y: 150, Width: 300, Height: 150 } })
  const isStillThere = () => desk.timesOut({ until: "window_gone", window: far.surface.id })
  const panel = desk.app.open("Open", [button("Open")], { AXIdentifier: "open-panel" })
  await isStillThere()
  desk.app.close(panel)
  desk.app.openSheet(desk.app.open("Notes").node, [button("Save")])
  await isStillThere()
})

it("a sheet's accessory view goes with it to another Space, and what is on a third is a window", async () => {
  const owner = desk.app.open("Notes")
  const sheet = desk.app.openSheet(owner.node, [button("Save")])
  const accessory = desk.app.addSurface({ frame: { X: 300, Y: 200, Width: 400, Height: 64 } })
  await listed()
  for (const surface of [owner.surface, sheet.surface, accessory]) surface.place = "other Space"
  expect(await listed()).toEqual({ titles: ["Notes"], gaps: [] })
  desk.app.addSurface({ frame: accessory.frame, place: "third Space" })
  expect((await listed()).titles).toHaveLength(2)
})

describe("a state that could not be read", () => {
  const unanswered = { error: AXError.cannotComplete }

  it("does not make a minimized window a closed one", async () => {
    const window = desk.app.open("Notes", [label("Text")])
    desk.app.minimize(window)
    window.node.attributes.AXMinimized = { error: AXError.failure }
    expect(await listed()).toEqual({ titles: [], gaps: ["partial_inventory"] })
  })

  it("does not make a hidden app's window a closed one", async () => {
    const { node, surface } = desk.app.open("Notes", [label("Text")])
    surface.place = "this Space"
    Object.assign(desk.app.root.attributes, { AXWindows: [node], AXHidden: unanswered })
    expect(await listed()).toEqual({ titles: [], gaps: ["partial_inventory"] })
  })

  it("does not make a dialog a plain window, though a routine failure does", async () => {
    const { node } = desk.app.open("Alert", [button("OK")], { AXModal: unanswered })
    await desk.timesOut({ until: "dialog_gone" }, ["partial_inventory"])
    node.attributes.AXModal = { error: AXError.failure }
    await desk.matches({ until: "dialog_gone" })
  })
})

it("a process with no surface is not asked for its windows, as it may never answer", async () => {
  desk.app.freeze()
  await desk.matches({ until: "window_gone", timeout_ms: 3_000 })
  expect(desk.mac.calls).toEqual([])
})

/** The shapes are those of recorded windows. What each should be is model-labelled. */
it("tells dialogs from windows and badges", async () => {
  const [cancel, ok] = [button("Cancel"), button("OK")]
  const shapes: ReadonlyArray<readonly [string, Record<string, Value>, width: number, height: number, layer: number]> =
    [
      ["dialog: Allow or Do Not Allow", { AXCancelButton: cancel, AXDefaultButton: ok }, 480, 375, 25],
      ["dialog: Join Network", { AXCancelButton: cancel }, 900, 578, 8],
      ["dialog: progress of an archive", { AXCancelButton: cancel }, 378, 138, 0],
      ["dialog: an alert", { AXSubrole: "AXDialog", AXModal: true, AXDefaultButton: ok }, 260, 252, 8],
      ["window: Mail", { AXDefaultButton: ok }, 900, 1124, 0],
      ["nothing: the badge on a shared window", { AXSubrole: "AXDialog" }, 66, 20, 0],
      ["nothing: a browser's sharing indicator", { AXSubrole: "AXDialog" }, 379, 32, 0],
    ]
  for (const [title, attributes, width, height, layer] of shapes.toReversed()) {
    desk.app.resize(desk.app.open(title, [button("Button")], attributes, layer), width, height)
  }
  const { value } = await desk.windows()
  const kindOf = (title: string) => {
    const window = value.find((each) => each.title === title)
    return window === undefined ? "nothing" : window.dialog ? "dialog" : "window"
  }
  expect(shapes.map(([title]) => title.replace(/^\w+/, kindOf(title)))).toEqual(shapes.map(([title]) => title))
})
