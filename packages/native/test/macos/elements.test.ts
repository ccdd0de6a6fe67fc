import { mkdirSync } from "node:fs"
import { join } from "node:path"
import { describe, expect, it } from "vitest"
import { AXError, button, group, label, type Node, node } from "./support/App.js"
import { aButton, all, appears, Desk, gone } from "./support/Desk.js"

const desk = new Desk()

const failure = { error: AXError.failure }

describe("attributes", () => {
  it("finds the close button as an AXButton with XCUITest's identifier", async () => {
    desk.app.open("Notes", [label("Text")])
    const { match } = await desk.matches(appears({ role: "AXButton", identifier: "_XCUI:CloseWindow" }))
    expect(match).toMatchObject({ match_count: 1, matches: [{ native_role: "AXButton" }] })
  })

  it("names an element by its title, description, label or placeholder", async () => {
    const caption = label("City")
    desk.app.open("Form", [
      button("Send", { AXDescription: "ignored" }),
      node("AXButton", { AXDescription: "Attach" }),
      caption,
      node("AXTextField", { AXTitleUIElement: caption, AXPlaceholderValue: "ignored" }),
      node("AXTextField", { AXSubrole: "AXSearchField", AXPlaceholderValue: "Search" }),
    ])
    expect((await desk.tree(await desk.front())).root?.children.slice(2)).toMatchObject([
      { title: "Send" },
      { title: "Attach" },
      { role: "static_text", title: "City" },
      { title: "City", titleSource: "label", value: "" },
      { role: "text_field", title: "Search", titleSource: "placeholder" },
    ])
  })

  it("reads states from wherever each role keeps them", async () => {
    desk.app.open("States", [
      node("AXRadioButton", { AXSubrole: "AXTabButton", AXValue: 1 }),
      node("AXCheckBox", { AXSubrole: "AXSwitch", AXValue: 1, AXEnabled: false }),
      node("AXCheckBox", { AXValue: 2, AXFocused: true }),
      node("AXDisclosureTriangle", { AXValue: 1 }),
      node("AXRow", { AXSubrole: "AXOutlineRow", AXDisclosing: true, AXElementBusy: true }),
    ])
    const { root } = await desk.tree(await desk.front(), { fields: [] })
    expect(root?.children.slice(2).map(({ role, states }) => [role, ...states].join(" "))).toEqual([
      "tab enabled selected",
      "switch checked",
      "check_box enabled focused",
      "button enabled expanded",
      "tree_item enabled expanded busy",
    ])
  })

  it("routine failures on healthy elements leave absence provable", async () => {
    desk.app.open("Untitled", [
      node("AXTextArea", { AXDescription: failure, AXValue: "Dear Ada" }),
      node("AXCell", { AXValue: failure, AXTitleUIElement: failure }),
      button("Bold", { AXDescription: failure, AXChildren: failure, AXExpanded: failure }),
    ])
    await desk.matches(gone(aButton("Cancel")))
    await desk.matches(gone({ role: "text_area", title: "Comment" }))
    await desk.matches({ until: "text_equals", text: "Dear Ada\nBold" })
  })

  it("a failure hides only the attribute that failed", async () => {
    desk.app.open("Notes", [node("AXButton", { AXTitle: failure }), node("AXTextField", { AXValue: failure })])
    await desk.timesOut(gone(aButton("Cancel")), ["incomplete_read"])
    await desk.timesOut({ until: "text_gone", text: "Loading" }, ["incomplete_read"])
    await desk.matches(gone({ role: "button", identifier: "cancel" }))
  })

  it("a failure is not routine once the attribute has had a value", async () => {
    const status = node("AXGroup", { AXDescription: "Uploading" })
    desk.app.open("Notes", [status, label("Text")])
    await desk.timesOut(gone({ role: "group", title: "Uploading" }))
    status.attributes.AXDescription = failure
    await desk.timesOut(gone({ role: "group", title: "Uploading" }), ["incomplete_read"])
  })

  it("never asks a secure field for its value, nor one that may be secure", async () => {
    const fields = [
      node("AXTextField", { AXSubrole: "AXSecureTextField", AXValue: "hunter2" }),
      node("AXSecureTextField", { AXValue: "hunter2" }, label("hunter2")),
      node("AXTextField", { AXSubrole: failure, AXValue: "hunter2" }),
    ]
    desk.app.open("Log in", fields)
    const window = await desk.front()
    const trees = [await desk.tree(window), await desk.tree(window)]
    expect(trees[1]?.root?.children.slice(2)).toMatchObject([
      { role: "password_field" },
      { role: "password_field" },
      { role: "text_field", gaps: [{ hides: "value" }] },
    ])
    expect(JSON.stringify(trees)).not.toContain("hunter2")
    expect(desk.mac.calls.filter(({ names }) => names?.includes("AXValue"))).toEqual([])
  })

  it("does not prove the absence of a role that macOS has no name for", async () => {
    desk.app.open("Page", [group(label("Text"))])
    await desk.timesOut(gone({ role: "paragraph", any: true }), ["no_accessibility"])
  })
})

describe("web content", () => {
  const openBrowser = (...content: ReadonlyArray<Node>) => {
    const bundle = join(desk.mac.folder, "Chat.app")
    mkdirSync(join(bundle, "Contents/Frameworks/Electron Framework.framework"), { recursive: true })
    desk.app = desk.mac.launch("Chat", { bundle })
    return desk.app.open("Chat", [group(), ...content])
  }
  const writes = () => desk.mac.calls.filter(({ call }) => call === "write").flatMap(({ names }) => names)

  it("a dormant tree proves nothing, and is switched on only when that is allowed, once", async () => {
    const { node: window } = openBrowser()
    const { note } = await desk.timesOut(gone(aButton("Send")), ["no_accessibility"])
    expect(note).toContain("web_accessibility")
    await desk.matches({ until: "window_appears", title: "Chat" })
    expect(writes()).toEqual([])
    await desk.matches(appears(aButton("Send"), { web_accessibility: true }), () =>
      window.add(node("AXWebArea", {}, button("Send"))),
    )
    expect(writes()).toEqual(["AXManualAccessibility"])
  })

  it.each([true, undefined])("what is behind a modal dialog is obscured, with AXModal %s", async (AXModal) => {
    const dialog = node("AXGroup", { AXSubrole: "AXApplicationDialog", AXModal }, button("OK"))
    openBrowser(node("AXWebArea", {}, group(dialog)))
    await desk.matches({ until: "dialog_appears" })
    await desk.timesOut(gone(aButton("Send")), ["obscured"])
  })

  it("a minimized page is obscured", async () => {
    const window = openBrowser(node("AXWebArea", {}, button("Send")))
    await desk.matches(gone(aButton("Retry")))
    desk.app.minimize(window)
    await desk.timesOut(gone(aButton("Retry")), ["obscured"])
  })

  it("runs of text make one line", async () => {
    openBrowser(node("AXWebArea", {}, group(label("Read the "), node("AXLink", {}, label("terms")), label(" first"))))
    await desk.matches({ until: "text_equals", text: "Read the terms first" })
  })
})

describe("menus and refs", () => {
  it("an item of a closed menu is not shown but can be pressed, unless it is the Apple menu's", async () => {
    const pressed: Array<string> = []
    const closed = { AXSize: { width: 0, height: 0 } }
    const menu = (name: string, AXTitle: string) => {
      const item = Object.assign(node("AXMenuItem", { AXTitle, ...closed }), { onPress: () => pressed.push(AXTitle) })
      return node("AXMenuBarItem", { AXTitle: name }, node("AXMenu", closed, item))
    }
    desk.app.root.attributes.AXMenuBar = node("AXMenuBar", {}, menu("Apple", "Restart…"), menu("File", "Save As…"))
    desk.app.open("Notes", [label("Text")])
    const item = (title: string) => ({ role: "menu_item", title })
    await desk.timesOut(appears(item("Save As...")))
    await desk.ask("desktop_click", { element: item("Save As...") })
    await expect(desk.ask("desktop_click", { element: item("Restart..."), timeout_ms: 100 })).rejects.toMatchObject({
      reason: "action_failed",
    })
    expect(pressed).toEqual(["Save As…"])
  })

  it("a ref is the same in every read, reads alone, and dies with its element", async () => {
    const box = group(button("Inside"))
    desk.app.open("Notes", [box])
    const window = await desk.front()
    const [first, second] = [await desk.tree(window), await desk.tree(window, { roles: ["button"] })]
    expect(all(second.root).map(({ ref }) => ref)).toEqual(all(first.root).map(({ ref }) => ref))
    const root = first.root?.children[2]?.ref
    expect(await desk.tree(window, { root, rootOnly: true })).toMatchObject({ root: { role: "group", children: [] } })
    box.destroy()
    expect(await desk.tree(window, { root })).toMatchObject({ root: undefined, gaps: [{ reason: "incomplete_read" }] })
  })
})
