import { describe, expect, it } from "vitest"
import { any, casesIn, lacks, shows } from "./Cases.js"
import { aButton, appears, fixture, gone, patience, python, Room } from "./Room.js"

const room = new Room()

const start = (version: string, debian13: boolean, windows: string) => () =>
  room.desktop.spawn(python, [fixture("cases-gtk.py"), version, ...windows.split(" ")], { debian13 })

type Open = ReturnType<typeof casesIn>

const inEveryVersion = (open: Open) => {
  it("a list box is read to its last row, and a click among its like buttons is refused", async () => {
    const window = await open("list_box")
    await room.matches({ ...window, ...shows("Row 39.") })
    await room.matches({ ...window, ...lacks("Row 40.") })
    expect((await room.matches({ ...window, ...appears(any("progress_bar")) })).match.match_count).toBe(40)
    const click = room.ask("desktop_click", { ...window, element: aButton("Pause"), timeout_ms: 1_000 })
    await expect(click).rejects.toThrow("41 match")
  })

  it.each(["filtered_list", "filtered_flow"])("what the filter of a %s leaves out is not shown", async (name) => {
    const window = await open(name)
    await room.matches({ ...window, ...shows("Once") })
    for (const label of ["Never", "No results"]) await room.matches({ ...window, ...lacks(label) })
    await room.ask("desktop_click", { ...window, element: aButton("Narrow") })
    await room.matches({ ...window, ...lacks("Once") })
    await room.matches({ ...window, ...shows("Always") })
    await room.ask("desktop_click", { ...window, element: aButton("Widen") })
    for (const label of ["Never", "Once"]) await room.matches({ ...window, ...shows(label) })
  })

  it("a canvas leaves what was never seen unknown, and a spinner beside it can be awaited", async () => {
    const window = await open("canvas")
    const { note } = await room.timesOut({ ...window, ...lacks("Painted") }, ["no_accessibility"])
    expect(note).toMatch(/\(\d+×120 at /)
    await room.matches({ ...window, until: "dialog_gone" })
    await room.matches({ ...window, until: "settled", scope: aButton("Finish") })
    await room.matches({ ...window, ...appears(any("spinner")) })
    const { steps } = await room.ask("desktop_workflow", {
      timeout_ms: patience,
      steps: [
        { do: "click", ...window, element: aButton("Finish") },
        { all: [gone(any("spinner")), lacks("Loading")].map((wait) => ({ ...window, ...wait })) },
      ],
    })
    expect(steps, JSON.stringify(steps)).toMatchObject([{ status: "matched" }, { status: "matched" }])
  })

  it("the caption of a progress bar is never gone", async () => {
    await room.timesOut({ ...(await open("caption")), ...lacks("Copying") }, ["no_accessibility"])
  })

  it("a stack shows one page, and proves the other absent", async () => {
    const window = await open("stack")
    await room.matches({ ...window, ...shows("Front") })
    await room.matches({ ...window, ...lacks("Back") })
    await room.matches({ ...window, until: "settled" })
  })

  it("an entry that hides its text is a password field, and one that begins with a star or a bullet is not", async () => {
    const window = await open("hidden_entry")
    const { state } = await room.ask("get_app_state", window)
    expect(state).toContain("password_field")
    expect(state).toContain('value="*.txt"')
    expect(state).toContain('value="• Milk"')
    expect(state).not.toContain("hunter2")
  })

  it("a switch is found as one", async () => {
    await room.matches({ ...(await open("switch")), ...appears(any("switch")) })
  })
}
const common = "list_box filtered_list filtered_flow caption stack hidden_entry switch canvas"

describe("GTK 3", () => {
  const open = casesIn(
    room,
    start(
      "3",
      false,
      `progress_cell status_bar drop_down icon_view disabled_icons check_cells grid role_change ${common}`,
    ),
  )
  inEveryVersion(open)

  it("a switch is still found as the toggle button that GTK calls it", async () => {
    await room.matches({ ...(await open("switch")), ...appears(any("toggle_button")) })
  })

  it("a drop-down whose model begins with an id has the text that it shows as its value", async () => {
    await room.matches({ ...(await open("drop_down")), ...appears({ role: "combo_box", value: "Deep red" }) })
  })

  it("the caption of a progress bar in a cell is never gone", async () => {
    await room.timesOut({ ...(await open("progress_cell")), ...lacks("Copying") }, ["no_accessibility"])
  })

  it("a label that is put in a status bar is never gone", async () => {
    await room.timesOut({ ...(await open("status_bar")), ...lacks("Column") }, ["no_accessibility"])
  })

  it("the labels of an icon view are read, in view or not", async () => {
    const window = await open("icon_view")
    await room.matches({ ...window, ...shows("Row 59.") })
    await room.matches({ ...window, ...appears({ role: "list_item", title: "Row 59." }) })
    await room.matches({ ...window, ...lacks("Row 60.") })
  })

  it("an icon is enabled if its view is, whatever it says itself", async () => {
    const icon = (title, enabled) => appears({ role: "list_item", title, enabled })
    await room.matches({ ...(await open("icon_view")), ...icon("Row 0.", true) })
    await room.matches({ ...(await open("disabled_icons")), ...icon("Greyed", false), timeout_ms: 10_000 })
  })

  it("an icon that is selected is the only one", async () => {
    const window = await open("icon_view")
    for (const title of ["Row 1.", "Row 2."]) {
      const result = await room.ask("desktop_act", { do: "select", ...window, element: { role: "list_item", title } })
      expect(result).toMatchObject({ confirmed: true })
    }
    const { match } = await room.matches({ ...window, ...appears({ ...any("list_item"), selected: true }) })
    expect(match.matches.map(({ title }) => title)).toEqual(["Row 2."])
  })

  it("a click on a cell with a check box toggles it", async () => {
    const window = await open("check_cells")
    for (const is_checked of [true, false]) {
      const result = await room.ask("desktop_click", { ...window, element: any("cell") })
      expect(result).toMatchObject({ confirmed: true, after: { is_checked } })
    }
  })

  it("a grid is read from its start", async () => {
    const window = await open("grid")
    expect((await room.ask("desktop_read", window)).text).toBe("Name\nSome name\nPlace\nSome place\nEnd")
    const { match } = await room.matches({ ...window, ...appears({ role: "text_field", nth: 1 }) })
    expect(match.matches).toMatchObject([{ value: "Some name" }])
  })

  it("a label that becomes a button is found by a server that knew it as a label", async () => {
    const window = await open("role_change")
    await room.matches({ ...window, ...gone(aButton("Changeling")) })
    await room.ask("desktop_click", { ...window, element: aButton("Change") })
    await room.timesOut({ ...window, ...gone(aButton("Changeling")), timeout_ms: 0 })
  })
})

describe.each([
  ["4.8", false],
  ["4.18", true],
])("GTK %s", (_, debian13) => {
  const views = ["list_view", "list_view_with_no_bar", "grid_view", "column_view"]
  const bareTexts = ["bare_text", "bare_text_beside_label"]
  const open = casesIn(
    room,
    start("4", debian13, `${[...views, ...bareTexts].join(" ")} short_list_view many_tabs tree_view ${common} menu`),
  )
  inEveryVersion(open)

  it.each(views)("row 900 of a %s is virtualized", async (view) => {
    const window = await open(view)
    await room.matches({ ...window, ...shows("Row 1.") })
    await room.timesOut({ ...window, ...lacks("Row 900.") }, ["virtualized"])
    await room.timesOut({ ...window, ...gone(aButton("Row 900.")) }, ["virtualized"])
    await room.matches({ ...window, until: "dialog_gone" })
  })

  it("a tab that is scrolled away is never gone", async () => {
    // GTK 4.8 publishes it, and 4.18 does not.
    await room.timesOut({ ...(await open("many_tabs")), ...lacks("Row 29.") }, debian13 ? ["virtualized"] : [])
  })

  it.each(bareTexts)("the text of a row, which may not be published, is never gone: %s", async (name) => {
    const result = await room.wait({ ...(await open(name)), ...lacks("Buy tea"), timeout_ms: 1_000 })
    expect(result.status).toBe("timed_out")
  })

  it("a list view whose rows are all in view proves an absence", async () => {
    await room.matches({ ...(await open("short_list_view")), ...lacks("Row 900.") })
  })

  it("the rows of a tree view, which are not published, are never gone", async () => {
    await room.timesOut({ ...(await open("tree_view")), ...lacks("Row 0.") }, ["no_accessibility"])
  })

  it("the items of an open menu are read, and its popup is no gap", async () => {
    const window = await open("menu")
    await room.ask("desktop_click", { ...window, element: aButton("Open") })
    await room.matches({ ...window, ...shows("Export As") })
    await room.matches({ ...window, ...appears({ role: "menu_item", title: "Export As" }) })
    await room.matches({ ...window, ...lacks("Import") })
  })
})

describe("libadwaita", () => {
  const open = casesIn(room, start("4", true, "adw_rows adw_spin_row adw_spinner adw_alert"))

  it("rows give their choice and their role, and keep their password", async () => {
    const window = await open("adw_rows")
    await room.matches({ ...window, ...appears({ role: "combo_box", title: "Colour", value: "Red" }) })
    await room.matches({ ...window, ...appears({ role: "switch", title: "Lights" }) })
    await room.matches({ ...window, ...appears({ role: "password_field", title: "Passphrase" }) })
    await room.matches({ ...window, ...lacks("hunter2") })
  })

  it("a spin row, which is left out of its list, is never gone", async () => {
    await room.timesOut({ ...(await open("adw_spin_row")), ...lacks("Decimals") }, ["no_accessibility"])
  })

  it("a spinner with no role is never gone, and hides nothing else", async () => {
    const window = await open("adw_spinner")
    await room.timesOut({ ...window, ...gone(any("spinner")) }, ["no_accessibility"])
    await room.matches({ ...window, ...gone(aButton("Absent")) })
  })

  it("an alert is a modal dialog, and what is behind it can't be clicked", async () => {
    const window = await open("adw_alert")
    await room.ask("desktop_click", { ...window, element: aButton("Ask") })
    const { match } = await room.matches({ ...window, until: "dialog_appears" })
    expect(match.dialogs).toMatchObject([{ title: "Discard?", is_modal: true, buttons: [{ title: "Cancel" }] }])
    const behind = room.ask("desktop_click", { ...window, element: aButton("Behind"), timeout_ms: 1_000 })
    await expect(behind).rejects.toThrow(/dialog/)
    await room.ask("desktop_click", { ...window, element: aButton("Cancel") })
    await room.matches({ ...window, until: "dialog_gone" })
  })
})

describe.each([
  ["Console", "kgx", ["--"]],
  ["Xfce Terminal", "xfce4-terminal", ["--disable-server", "-x"]],
  ["Xfce Terminal with no scroll bar", "xfce4-terminal", ["--disable-server", "--hide-scrollbar", "-x"]],
])("in %s", (_, program, flags) => {
  it("a line is absent until some have scrolled away, and a change is seen either way", async () => {
    const script = "echo ERROR; read line; seq 200; read line; echo Done; read line"
    const app = room.own(room.desktop.spawn(program, [...flags, "sh", "-c", script], { debian13: true }))
    await room.matches({ ...app, ...shows("ERROR") })
    await room.matches({ ...app, ...lacks("WARNING") })
    await room.matches({ ...app, until: "app_frontmost" })
    await room.desktop.run("xdotool", ["key", "Return"])
    const element = any("text_area")
    const { match } = await room.matches({ ...app, ...shows("200"), element })
    await room.timesOut({ ...app, ...lacks("ERROR") }, ["virtualized"])
    await room.desktop.run("xdotool", ["key", "Return"])
    await room.matches({ ...app, until: "text_changes", element, from: match.text })
  })
})
