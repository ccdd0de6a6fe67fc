/** Nothing is gone until the tree accounts for what the window shows. */
import { describe, expect, it } from "vitest"
import { at, button, group, label, menu, menuItem, type Node, node } from "./support/App.js"
import { aButton, all, appears, Desk, gone } from "./support/Desk.js"
import { titleBar } from "./support/TextEdit.js"

const desk = new Desk()

const textGone = (text: string) => ({ until: "text_gone", text })
const page = (...content: ReadonlyArray<Node>) => node("AXWebArea", { AXLoaded: true }, ...content)
const pane = at(100, 140, 800, 560)

describe("a first read", () => {
  const titles = async () => all((await desk.tree(await desk.front())).root).map(({ title }) => title)

  it("finds the page that WebKit builds only once it has been asked", async () => {
    const view = node("AXGroup", pane)
    desk.app.open("Safari", [button("Back"), view])
    let asked = 0
    desk.mac.beforeCall = ({ names }, target) => {
      if (target === view && names?.includes("AXChildren") && ++asked === 2) view.add(page(button("Send")))
    }
    expect(await titles()).toContain("Send")
  })

  it("finds a button that moves to a part already read", async () => {
    const stop = button("Stop")
    const [early, late] = [group(), group(stop)]
    desk.app.open("Notes", [early, late])
    desk.mac.beforeCall = (_, target) => target === late && stop.parent === late && early.add(stop.detach())
    expect(await titles()).toContain("Stop")
  })
})

describe("the window must add up", () => {
  it.each([
    ["an empty group", () => node("AXGroup", pane), "no_accessibility"],
    ["an empty web area", () => group(page()), "no_accessibility"],
    ["a page that is loading", () => node("AXWebArea", { AXLoaded: false }, label("Top")), "incomplete_read"],
    ["a canvas in a page", () => page(label("Top"), node("AXImage", pane)), "no_accessibility"],
    ["a large picture", () => node("AXImage", { AXDescription: "Map", ...pane }), "no_accessibility"],
  ])("%s could hide a text, in any app", async (_, make, reason) => {
    desk.app.open("Viewer", [button("Back"), make()])
    await desk.timesOut(textGone("Total"), [reason])
  })

  it("a spacer, an icon and a backdrop hide nothing", async () => {
    const editor = node("AXScrollArea", pane, node("AXTextArea", { AXValue: "Text", ...pane }))
    const parts = [node("AXGroup", at(100, 110, 14, 14)), node("AXImage", at(120, 110, 32, 32))]
    desk.app.open("Notes", [...parts, node("AXGroup", pane), editor])
    await desk.matches(textGone("Total"))
  })

  it("a spinner beside a canvas can be awaited", async () => {
    const spinner = node("AXBusyIndicator")
    desk.app.open("Viewer", [button("Back"), spinner, node("AXGroup", pane)])
    await desk.matches(gone({ role: "spinner", any: true }), () => spinner.destroy())
  })

  it("a title bar with a proxy icon is no content", async () => {
    const { attributes, parts } = titleBar("note.txt")
    const window = node("AXWindow", { AXSubrole: "AXStandardWindow", AXTitle: "note.txt", ...attributes }, ...parts)
    desk.app.show(window, { frame: { X: 152, Y: 73, Width: 656, Height: 422 } })
    await desk.timesOut(textGone("Total"), ["no_accessibility"])
  })

  const items = (count: number, role = "AXGroup") =>
    Array.from({ length: count }, (_, index) => node(role, at(100, 140 + index * 50, 800, 50), label(`Item ${index}`)))

  it.each([
    ["a collection", (count: number) => node("AXList", { AXSubrole: "AXCollectionList", ...pane }, ...items(count))],
    ["a lazy stack", (count: number) => node("AXOpaqueProviderGroup", pane, ...items(count))],
  ])("%s is virtualized once it fills its view", async (_, make) => {
    const short = make(3)
    desk.app.open("Files", [node("AXScrollArea", pane, short)])
    await desk.matches(textGone("Item 99"))
    short.replaceWith(make(12))
    await desk.timesOut(textGone("Item 99"), ["virtualized"])
  })

  it("a table is whole if its rows are as tall as it is", async () => {
    const table = node("AXTable", at(100, 140, 800, 1_030), ...items(20, "AXRow"))
    desk.app.open("Files", [node("AXScrollArea", pane, table)])
    await desk.matches(textGone("Item 99"))
    Object.assign(table.attributes, at(100, 140, 800, 5_000))
    await desk.timesOut(textGone("Item 99"), ["virtualized"])
  })

  it("a popup that no element accounts for could hold anything", async () => {
    desk.app.open("Notes", [label("Text")])
    desk.app.addSurface({ layer: 101, frame: { X: 200, Y: 200, Width: 180, Height: 240 } })
    await desk.timesOut(textGone("Paste"), ["no_accessibility"])
  })
})

describe("menus", () => {
  const item = (title: string) => ({ role: "menu_item", title })
  const frame = { X: 200, Y: 24, Width: 180, Height: 240 }

  it("the menu bar's titles are shown, and a menu's items while it is open", async () => {
    const save = menuItem("Save")
    const file = menu("File", save)
    desk.app.root.attributes.AXMenuBar = node("AXMenuBar", {}, menu("Apple"), file)
    desk.app.open("Notes", [label("Text")])
    await desk.timesOut(gone({ role: "AXMenuBarItem", title: "File" }))
    await desk.matches(gone(item("Save")))
    await desk.matches({ until: "text_equals", text: "Text" })

    for (const part of [save.parent, save]) Object.assign(part?.attributes ?? {}, at(200, 24, 180, 240))
    desk.app.addSurface({ layer: 101, frame })
    await desk.timesOut(gone(item("Save")))
    await desk.timesOut(textGone("Save"))
    await desk.matches(textGone("Print"))
  })

  it("a context menu and a tooltip, which belong to the app, are read with its main window", async () => {
    desk.app.open("Back", [label("Text")])
    desk.app.open("Notes", [label("Text")])
    desk.app.popUp(node("AXMenu", {}, node("AXMenuItem", { AXTitle: "Paste", ...at(200, 30, 180, 22) })), frame)
    desk.app.popUp(node("AXHelpTag", { AXTitle: "Bold" }), { X: 600, Y: 300, Width: 40, Height: 18 }, 103)
    expect((await desk.matches(appears(item("Paste")))).match.match_count).toBe(1)
    await desk.matches(appears({ role: "tooltip", title: "Bold" }))
    await desk.matches(gone(item("Print")))
  })

  it("an app that has no window may still have a menu open, as a status item does", async () => {
    const open = desk.app.popUp(node("AXMenu", {}, node("AXMenuItem", { AXTitle: "Pause" })), frame)
    await desk.timesOut(gone(item("Pause")), ["partial_inventory"])
    desk.app.closeButLinger(open)
    await desk.matches(gone(item("Pause")))
  })

  it("the Services menu is never listed", async () => {
    const services = node("AXMenu", at(0, 0, 0, 0), menuItem("Look Up"))
    desk.app.root.attributes.AXMenuBar = node(
      "AXMenuBar",
      {},
      menu("Apple"),
      menu("Editor", menuItem("Services").add(services)),
    )
    desk.app.open("Notes", [label("Text")])
    await desk.tree(await desk.front(), { closedMenus: true, fields: [] })
    expect(desk.mac.calls.filter(({ token }) => token === services.token)).toEqual([])
  })
})

it("what was on a page is unknown while that page is in a background tab", async () => {
  const stop = button("Stop")
  const [first, second] = [group(page(stop)), group(page(label("Other")))]
  const tabs = node("AXTabGroup", {}, first)
  desk.app.open("Safari", [tabs])
  let wasSeen = false
  desk.mac.beforeCall = (_, target) => {
    wasSeen ||= target === stop
  }
  const waiting = desk.timesOut({ ...gone(aButton("Stop")), timeout_ms: 2_500 }, ["obscured"])
  await expect.poll(() => wasSeen && desk.mac.observations.length > 0, { timeout: 30_000 }).toBe(true)
  first.detach()
  tabs.add(second)
  await waiting
})

it("a role that is accepted is found, by its own name and by its ARIA name", async () => {
  const titled = (role: string, AXTitle: string, AXSubrole?: string) => node(role, { AXTitle, AXSubrole })
  const [column, row] = [titled("AXCell", "Price"), titled("AXCell", "Apples")]
  const cells = node("AXRow", {}, column, row, titled("AXCell", "3"))
  desk.app.open("Roles", [
    node("AXOutline", {}, titled("AXRow", "Inbox", "AXOutlineRow")),
    titled("AXRadioButton", "General", "AXTabButton"),
    titled("AXCheckBox", "Bold", "AXToggle"),
    titled("AXDockItem", "Trash"),
    page(
      node("AXTable", { AXTitle: "Fruit", AXColumnHeaderUIElements: [column], AXRowHeaderUIElements: [row] }, cells),
      node("AXTable", {}, node("AXRow", {}, titled("AXCell", "Unsaid"))),
      node("AXList", {}, label("Red")),
      node("AXPopUpButton", { AXTitle: "More" }),
      titled("AXGroup", "Main", "AXLandmarkMain"),
      titled("AXGroup", "Letter", "AXDocument"),
      titled("AXGroup", "Sketch", "AXWebApplication"),
      titled("AXProgressIndicator", "Working"),
    ),
  ])
  const found = {
    Inbox: ["AXRow", "treeitem"],
    General: ["AXRadioButton", "tab"],
    Bold: ["AXCheckBox", "toggle_button"],
    Trash: ["unknown"],
    Price: ["columnheader", "AXCell"],
    Apples: ["rowheader"],
    Red: ["option", "AXStaticText"],
    More: ["button"],
    Main: ["AXGroup", "main"],
    Letter: ["document"],
    Sketch: ["application"],
    Working: ["spinner", "progressbar"],
  }
  const missed = []
  for (const [title, roles] of Object.entries(found)) {
    for (const role of roles) {
      const { status } = await desk.ask("desktop_wait", { ...appears({ role, title }), timeout_ms: 0 })
      if (status !== "matched") missed.push(`${role} ${title}`)
    }
  }
  expect(missed).toEqual([])
  await desk.matches(gone({ role: "columnheader", title: "3" }))
  await desk.timesOut(gone({ role: "columnheader", title: "Unsaid" }), ["no_accessibility"])
  await desk.timesOut(gone({ role: "treegrid", title: "Fruit" }), ["no_accessibility"])
})
