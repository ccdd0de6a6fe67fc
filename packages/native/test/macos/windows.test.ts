import { describe, expect, it } from "vitest"
import { AXError, button, label, node } from "./support/App.js"
import { aButton, Desk } from "./support/Desk.js"

const desk = new Desk()

const titles = async () => {
  const { gaps, value } = await desk.windows()
  expect(gaps).toEqual([])
  return value.map(({ title }) => title)
}

describe("windows", () => {
  it("a window that is minimized, then moved to another Space, is gone only once it is closed", async () => {
    const window = desk.app.open("Notes", [button("Save")])
    const gone = { until: "window_gone", title: "Notes" }
    await desk.timesOut(gone)
    desk.app.minimize(window)
    expect((await desk.timesOut(gone)).last_observation.windows).toMatchObject([{ is_minimized: true }])
    window.node.attributes.AXMinimized = false
    window.surface.place = "other Space"
    expect((await desk.timesOut(gone)).last_observation.windows).toMatchObject([
      { window_title: "Notes", is_on_screen: false, is_minimized: false },
    ])
    await desk.timesOut({ until: "element_gone", element: aButton("Save") })
    await desk.matches(gone, () => desk.app.close(window))
  })

  it("a window that has only ever been on another Space is there, with its title and contents unknown", async () => {
    const { surface } = desk.app.open("Notes", [button("Save")])
    surface.place = "other Space"
    await desk.matches({ until: "window_appears", window: surface.id })
    await desk.timesOut({ until: "window_gone", title: "Notes" }, ["incomplete_read"])
    await desk.timesOut({ until: "element_gone", element: aButton("Save") }, ["obscured"])
  })

  it("Finder's strips are no windows, and nor is its desktop", async () => {
    for (const Y of [0, 1080]) desk.app.addSurface({ frame: { X: 0, Y, Width: 1920, Height: 24 }, place: "nowhere" })
    desk.app.addSurface({ frame: { X: 0, Y: 0, Width: 1920, Height: 37 }, place: "other Space" })
    desk.app.root.attributes.AXWindows = [node("AXScrollArea", { AXDescription: "desktop" })]
    await desk.timesOut({ until: "window_appears" })
    await desk.matches({ until: "window_gone" })
  })

  it("a closed window that stays in the window server's list is gone", async () => {
    const window = desk.app.open("Downloads", [label("Empty")])
    await desk.matches({ until: "window_gone", window: window.surface.id }, () => {
      desk.app.close(window)
      desk.app.surfaces.push({ ...window.surface, place: "nowhere" })
    })
  })

  it("a window that its app lists but does not show appears only once it is shown", async () => {
    const { node, surface } = desk.app.open("Hidden", [label("Ready")])
    desk.app.root.attributes.AXWindows = [node]
    surface.place = "nowhere"
    await desk.matches({ until: "window_appears" }, () => {
      surface.place = "screen"
    })
  })

  it("the windows of a hidden app are still there, and no dialogs", async () => {
    const { node, surface } = desk.app.open("Notes", [button("Save")], { AXSubrole: "AXDialog" })
    Object.assign(desk.app.root.attributes, { AXWindows: [node], AXHidden: true })
    surface.place = "nowhere"
    expect(await titles()).toEqual(["Notes"])
    await desk.timesOut({ until: "dialog_appears" })
  })

  it("a window that opens between the two lists is found, with its place", async () => {
    desk.app.addSurface({ frame: { X: 0, Y: 0, Width: 1512, Height: 33 }, place: "nowhere" })
    desk.mac.beforeCall = () => desk.app.windows.length === 0 && desk.app.open("Late")
    expect((await desk.windows()).value).toMatchObject([{ title: "Late", isOnScreen: true, bounds: { width: 800 } }])
  })

  it("a window whose element is rebuilt during the read is never missed", async () => {
    const { node: first, surface } = desk.app.open("Notes")
    await desk.windows()
    desk.mac.beforeCall = (_, target) => {
      if (target !== first) return
      first.destroy()
      desk.app.windows = [
        { surface, node: Object.assign(node("AXWindow", first.attributes), { windowId: surface.id }) },
      ]
    }
    expect((await desk.windows()).value).toMatchObject([{ id: surface.id }])
    expect(await titles()).toEqual(["Notes"])
  })

  it("lists windows front first, without tooltips, menus and badges", async () => {
    desk.app.open("Back")
    desk.app.resize(desk.app.open("Tooltip", [], { AXSubrole: "AXUnknown" }, 101), 800, 18)
    desk.app.open("", [], { AXSubrole: "AXUnknown" }, 101)
    desk.app.resize(desk.app.open("", [], { AXSubrole: "AXDialog" }, 3), 84, 77)
    desk.app.open("Front")
    expect(await titles()).toEqual(["Front", "Back"])
  })

  it("without the private calls, no window is gone", async () => {
    desk.mac.hasPrivateCalls = false
    desk.app.open("Notes").surface.place = "other Space"
    await desk.timesOut({ until: "window_gone" }, ["partial_inventory"])
  })

  it("a title that can't be read is not another title", async () => {
    desk.app.open("", [], { AXTitle: { error: AXError.failure } })
    await desk.timesOut({ until: "window_gone", title: "Notes" }, ["incomplete_read"])
  })
})

describe("dialogs", () => {
  it("finds several: a sheet, the sheet on it, a modal alert and a file panel", async () => {
    const { node: window } = desk.app.open("Notes", [label("Text")])
    const save = button("Save")
    const sheet = desk.app.openSheet(window, [save], { AXIdentifier: "save-panel", AXDefaultButton: save })
    desk.app.openSheet(sheet.node, [button("Replace")], { AXDescription: "alert" })
    const alert = desk.app.open("Update", [button("OK")], { AXSubrole: "AXDialog", AXModal: true }, 8)
    const panel = desk.app.open("Open", [button("Open")], { AXIdentifier: "open-panel" })

    const { match } = await desk.matches({ until: "dialog_appears" })
    expect(match.dialogs).toMatchObject([
      { title: "Open", is_file_dialog: true, is_modal: false },
      { title: "Update", is_file_dialog: false, is_modal: true },
      { role: "sheet", is_file_dialog: true, is_modal: true },
      { role: "sheet", title: "alert" },
    ])
    expect(match.dialogs[2].buttons[0]).toMatchObject({ title: "Save", is_default: true })
    expect(await titles()).toEqual(["Open", "Update", "Notes"])

    desk.app.close(alert)
    desk.app.close(panel)
    await desk.matches({ until: "dialog_gone" }, () => {
      desk.app.close(sheet)
      desk.app.surfaces = desk.app.surfaces.slice(-1)
    })
  })

  it("knows a sheet that another process draws by its frame", async () => {
    desk.app.openSheet(desk.app.open("Notes").node, [button("Save")]).node.windowId = undefined
    expect(await titles()).toEqual(["Notes"])
  })

  it("takes neither a popup nor a minimized window for a dialog, whatever their subrole", async () => {
    desk.app.minimize(desk.app.open("Notes", [button("Save")], { AXSubrole: "AXDialog" }))
    const popup = desk.app.open("Suggestions", [label("One"), label("Two")], { AXSubrole: "AXDialog" })
    await desk.matches({ until: "dialog_gone" })
    await desk.matches({ until: "dialog_appears" }, () => popup.node.add(button("Apply")))
  })

  it("a window that Accessibility can't reach leaves dialog_gone unmatched", async () => {
    desk.app.open("Notes", [label("Text")])
    const stranger = desk.app.addSurface({ layer: 8 })
    const { note } = await desk.timesOut({ until: "dialog_gone" }, ["no_accessibility"])
    expect(note).toContain(`can't reach window ${stranger.id}`)
    await desk.matches({ until: "dialog_gone" }, () => desk.app.surfaces.shift())
  })
})

describe("a locked screen", () => {
  it("makes no element, text, dialog or window gone or changed, and leaves app conditions working", async () => {
    desk.app.openSheet(desk.app.open("Notes", [label("Draft")]).node, [button("Save")])
    const waits = [
      { until: "element_gone", element: aButton("Save") },
      { until: "text_gone", text: "Draft" },
      { until: "text_changes", from: "Draft\nSave" },
      { until: "dialog_gone" },
      { until: "window_gone", title: "Notes" },
    ]
    for (const wait of waits) await desk.timesOut(wait)
    desk.mac.session = "locked"
    for (const wait of [...waits, { until: "settled", settle_ms: 50 }]) {
      const result = await desk.ask("desktop_wait", { ...wait, timeout_ms: 200 })
      expect(result.status).toBe("timed_out")
      expect(result.gaps).toContainEqual({ reason: "locked", detail: "the screen is locked" })
    }
    await desk.matches({ until: "app_running" })
    await desk.matches({ until: "app_frontmost" })
    await desk.matches({ until: "app_quit" }, () => desk.mac.quit(desk.app))
  })

  it("spoils a read that it interrupts", async () => {
    desk.app.open("Notes", [button("Save")])
    const window = await desk.front()
    desk.mac.beforeCall = () => {
      desk.mac.session = "locked"
    }
    expect(await desk.tree(window)).toMatchObject({ root: undefined, gaps: [{ reason: "locked" }] })
  })

  it("is waited out", async () => {
    const text = label("Draft")
    desk.app.open("Notes", [text])
    desk.mac.session = "locked"
    const { match } = await desk.matches({ until: "text_changes", from: "Draft" }, () => {
      text.attributes.AXValue = "Final"
      desk.mac.session = "open"
    })
    expect(match.text).toBe("Final")
  })
})

describe("apps", () => {
  it("a reused pid is another app, which is never read", async () => {
    const { pid } = desk.app
    await desk.timesOut({ until: "app_quit" })
    await desk.matches({ until: "app_quit" }, () => {
      desk.mac.quit(desk.app)
      desk.mac.launch("Newcomer", { pid }).open("Other")
    })
    expect(desk.mac.calls).toEqual([])
  })

  it("an app that the workspace still lists has quit once its process has ended", async () => {
    await desk.matches({ until: "app_quit", pid: undefined, bundle_id: "COM.example.editor" }, () => {
      desk.app.isZombie = true
    })
  })

  it("with no login session, nothing is gone", async () => {
    desk.mac.session = "missing"
    await expect(desk.ask("desktop_wait", { until: "window_gone" })).rejects.toMatchObject({
      reason: "desktop_unavailable",
      message: expect.stringContaining("SSH"),
    })
  })
})
