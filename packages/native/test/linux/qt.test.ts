import { describe, it } from "vitest"
import { any, casesIn, lacks, shows } from "./Cases.js"
import { aButton, appears, fixture, gone, python, Room } from "./Room.js"

const room = new Room()

describe.each([
  ["5", false],
  ["6", true],
])("the widgets of Qt %s", (version, debian13) => {
  const windows = [
    "cell_widget",
    "shut_column",
    "group_box",
    "docks",
    "docked_dialog_in_main_window",
    "header_widget",
    "tabs",
    "docks_in_main_window",
    "canvas_in_main_window",
    "canvas",
    "canvas_with_hidden_child",
    "bypass",
    "context_menu",
  ]
  const open = casesIn(room, () =>
    room.desktop.spawn(python, [fixture("cases-qt.py"), version, ...windows], { debian13 }),
  )

  it("a button in a table's cell, which is not published, is never gone", async () => {
    const window = await open("cell_widget")
    await room.timesOut({ ...window, ...gone(aButton("Pay")) }, ["no_accessibility"])
    await room.matches({ ...window, ...gone({ role: "cell", title: "Receipt" }) })
  })

  it("a column of no width is not shown", async () => {
    const window = await open("shut_column")
    await room.matches({ ...window, ...shows("Invoice") })
    await room.matches({ ...window, ...lacks("Secret") })
  })

  it("a row, which Qt can't express, is never gone while a cell has its title", async () => {
    const window = await open("shut_column")
    await room.timesOut({ ...window, ...gone({ role: "row", title: "Invoice" }) }, ["no_accessibility"])
    await room.matches({ ...window, ...gone({ role: "row", title: "Receipt" }) })
  })

  it("the caption of a group box is text", async () => {
    await room.matches({ ...(await open("group_box")), ...shows("Delivery") })
  })

  it("a dock that is closed, or behind another, is not shown", async () => {
    const window = await open("docks")
    await room.matches({ ...window, ...shows("In Front") })
    await room.matches({ ...window, ...lacks("Closed") })
    await room.matches({ ...window, ...lacks("In Behind") })
  })

  it("a dock that has never been opened is not shown", async () => {
    const window = await open("docks_in_main_window")
    await room.matches({ ...window, ...shows("In dock 0") })
    await room.timesOut({ ...window, ...shows("In dock 1") })
  })

  it("a dialog that is built into a window as a panel is no dialog", async () => {
    const window = await open("docked_dialog_in_main_window")
    await room.matches({ ...window, ...shows("In the panel") })
    await room.timesOut({ ...window, until: "dialog_appears" })
  })

  it("a field in a table's header, which is not published, is never gone", async () => {
    await room.timesOut({ ...(await open("header_widget")), ...lacks("Filter") }, ["no_accessibility"])
  })

  it("the current tab is the selected one", async () => {
    const [window, selected] = [await open("tabs"), (title) => ({ role: "tab", title, selected: true })]
    await room.timesOut({ ...window, ...gone(selected("Second")) })
    await room.matches({ ...window, ...gone(selected("First")) })
  })

  it.each(["canvas", "canvas_in_main_window", "canvas_with_hidden_child"])("a %s is a gap", async (title) => {
    await room.timesOut({ ...(await open(title)), ...lacks("Painted") }, ["no_accessibility"])
  })

  it("a dialog that bypasses the window manager is read", async () => {
    const window = await open("bypass")
    await room.ask("desktop_click", { ...window, element: aButton("Open") })
    await room.matches({ ...window, ...shows("Unmanaged") })
    await room.matches({ ...window, ...lacks("Absent") })
  })

  it("a context menu, which is not published, is a gap for as long as it is open", async () => {
    const window = await open("context_menu")
    await room.matches({ ...window, ...lacks("Rename") })
    await room.ask("desktop_click", { ...window, element: aButton("Open") })
    await room.matches({ ...window, ...appears(any("unknown")) })
    await room.timesOut({ ...window, ...lacks("Rename") }, ["no_accessibility"])
    await room.desktop.run("xdotool", ["key", "Escape"])
    await room.matches({ ...window, ...lacks("Rename") })
  })
})

describe("Qt Quick", () => {
  const open = casesIn(room, () =>
    room.desktop.spawn("/usr/lib/qt6/bin/qml", [fixture("cases.qml")], { debian13: true }),
  )

  it("a button that is scrolled out of view is shown, and a hidden one is not", async () => {
    const window = await open("scroll_view")
    await room.matches({ ...window, ...appears(aButton("Row 59.")) })
    await room.matches({ ...window, ...gone(aButton("Hidden")) })
  })

  it.each(["list_view", "list_of_labels", "list_in_scroll_view", "list_of_layouts", "horizontal_list", "table_view"])(
    "row 900 of a %s is virtualized",
    async (view) => {
      const window = await open(view)
      await room.matches({ ...window, ...shows("Row 1.") })
      await room.timesOut({ ...window, ...lacks("Row 900.") }, ["virtualized"])
    },
  )

  it("a switch is found, and a busy indicator is never gone", async () => {
    const window = await open("controls")
    await room.matches({ ...window, ...appears({ role: "switch", title: "Lights" }) })
    await room.timesOut({ ...window, ...gone(any("spinner")) }, ["no_accessibility"])
  })
})
