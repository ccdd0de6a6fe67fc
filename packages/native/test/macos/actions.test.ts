/** Each action, through the port and the compiled helper. */
import {
  chmodSync,
  closeSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs"
import { tmpdir } from "node:os"
import { dirname, join } from "node:path"
import { type Action, Actions, AppOutput, type Chord, DesktopError, type Sending } from "deskwait/port"
import * as Effect from "effect/Effect"
import * as ManagedRuntime from "effect/ManagedRuntime"
import { describe, expect, it, onTestFinished } from "vitest"
import { AXError, at, button, group, label, menu, menuItem, type Node, node } from "./support/App.js"
import { aButton, all, Desk, patience } from "./support/Desk.js"
import { layouts } from "./support/Devices.js"
import { standInPlatform } from "./support/platform.js"
import { bundle, TextEdit } from "./support/TextEdit.js"

const desk = new Desk()
const log = () => desk.mac.devices.log
const box = at(200, 200, 100, 20)

const perform = (action: Action, sending: Partial<Sending> = {}) =>
  desk.asker.runtime.runPromise(
    Effect.flatMap(Actions, ({ perform }) =>
      perform(action, { withinMs: patience, recheck: Effect.void, ...sending }),
    ).pipe(Effect.catchAll(({ message }) => Effect.succeed(message))),
  )

/** Opens a window, and finds the element in it whose identifier is "it". */
const target = async (...content: ReadonlyArray<Node>) => {
  desk.app.open("Notes", content)
  const window = await desk.front()
  const { root } = await desk.tree(window, { fields: ["title", "identifier", "bounds"], closedMenus: true })
  const element = all(root).find(({ identifier }) => identifier === "it")
  if (element === undefined) throw new Error("nothing is identified as it")
  return { window, element }
}
const marked = (role: string, attributes = {}, ...children: ReadonlyArray<Node>) =>
  node(role, { AXIdentifier: "it", ...box, ...attributes }, ...children)
const left = { _tag: "Click", button: "left", clicks: 1 } as const

describe("what public reports say of presses and writes", () => {
  it.each([-25200, -25205, -25206])("a press that is answered with %i is left to `expect`", async (error) => {
    const edit = button("Edit")
    const { node: window } = desk.app.open("Contacts", [edit])
    edit.onPress = () => window.add(button("Done")) && { error }
    const expectation = { until: "element_appears", element: aButton("Done"), timeout_ms: patience }
    const result = await desk.ask("desktop_click", { element: aButton("Edit"), expect: expectation })
    expect(result).toMatchObject({ expect: { status: "matched" } })
    expect(desk.mac.calls.filter(({ call }) => call === "perform")).toHaveLength(1)
  })

  it.each([AXError.cannotComplete, AXError.invalidUIElement])(
    "a press that ends its app before the answer, which gives %i, is left to `expect`",
    async (error) => {
      const quit = button("Quit")
      desk.app.open("Notes", [quit])
      quit.onPress = () => {
        desk.mac.quit(desk.app)
        return { error }
      }
      const expectation = { until: "app_quit", timeout_ms: patience }
      const result = await desk.ask("desktop_click", { element: aButton("Quit"), expect: expectation })
      expect(result).toMatchObject({ expect: { status: "matched" } })
    },
  )

  it("a value that was only written is reported as unconfirmed", async () => {
    desk.app.open("Notes", [node("AXTextArea", { AXValue: "old" })])
    const result = await desk.ask("desktop_type", { element: { role: "text_area", any: true }, text: "new" })
    expect(result.confirmed).toBe(false)
  })

  it("a field is typed into, since its app would not take a value that was only written", async () => {
    const field = node("AXTextField", { AXDescription: "Name", AXValue: "old" })
    let taken = "old"
    field.onEdit = (value) => {
      taken = value
    }
    desk.app.open("Automator", [field])
    await desk.ask("desktop_type", { element: { role: "text_field", title: "Name" }, text: "né 👩‍👩‍👧" })
    expect(taken).toBe("né 👩‍👩‍👧")
  })
})

describe("clicks", () => {
  it("a press that the app answers with an error is unconfirmed", async () => {
    const edit = Object.assign(marked("AXButton"), { onPress: () => ({ error: AXError.actionUnsupported }) })
    expect(await perform({ ...left, ...(await target(edit)) })).toEqual({
      unconfirmed: expect.stringContaining("-25206"),
    })
    expect(log()).toEqual([])
  })

  it.each([
    ["left", 1, ["leftMouseDown 1", "leftMouseUp 1"]],
    ["left", 2, ["leftMouseDown 1", "leftMouseUp 1", "leftMouseDown 2", "leftMouseUp 2"]],
    ["right", 1, ["rightMouseDown 1", "rightMouseUp 1"]],
    ["middle", 1, ["otherMouseDown 1", "otherMouseUp 1"]],
  ] as const)(
    "%s × %i on what has no action is the real pointer's, after coming forward",
    async (button, clicks, events) => {
      const on = await target(marked("AXImage"))
      desk.mac.launch("Other").open("Over it")
      expect(await perform({ _tag: "Click", button, clicks, ...on })).toEqual({})
      expect(log()).toEqual(["mouseMoved", ...events].map((event) => `${event} at 250,210`))
    },
  )

  it("a right click asks for the menu, and a click on a row opens it, where they can", async () => {
    const done: Array<string> = []
    const row = marked("AXRow")
    for (const name of ["AXShowMenu", "AXOpen"]) row.actions[name] = () => done.push(name)
    const on = await target(node("AXTable", {}, row))
    expect(on.element.isSelectable).toBe(true)
    await perform({ ...left, ...on, button: "right" })
    await perform({ ...left, ...on })
    expect([done, log()]).toEqual([["AXShowMenu", "AXOpen"], []])
  })

  it("a page's tab with a button in it is not pressed, as WebKit would press that button", async () => {
    const pressed: Array<string> = []
    const tab = marked("AXRadioButton", { AXSubrole: "AXTabButton" }, button("Close", at(290, 200, 10, 10)))
    tab.onPress = () => pressed.push("Close")
    await perform({ ...left, ...(await target(node("AXWebArea", {}, tab))) })
    expect([pressed, log().at(-1)]).toEqual([[], "leftMouseUp 1 at 250,210"])
  })

  it("nothing is clicked through what covers it, or once it has changed", async () => {
    const cover = node("AXGroup", box)
    const on = await target(marked("AXImage"), cover)
    expect(await perform({ ...left, ...on })).toMatch(/^Nothing was sent: something else is in front/)
    cover.destroy()
    const recheck = new DesktopError({ reason: "action_failed", message: "It changed." })
    expect([await perform({ ...left, ...on }, { recheck }), log()]).toEqual(["It changed.", []])
  })

  it("a point counts from the window's corner, and a hover only moves", async () => {
    const on = await target(marked("AXButton"))
    await perform({ _tag: "ClickAt", window: on.window, button: "left", clicks: 1, point: { x: 5, y: 400 } })
    await perform({ _tag: "Hover", ...on })
    expect(log().slice(2)).toEqual(["leftMouseUp 1 at 105,500", "mouseMoved at 250,210"])
  })

  it("a menu item that stays disabled in front is refused", async () => {
    const item = menuItem("Revert")
    Object.assign(item.attributes, { AXIdentifier: "it", AXEnabled: false })
    desk.app.root.attributes.AXMenuBar = node("AXMenuBar", {}, menu("Apple"), menu("File", item))
    desk.mac.launch("Other")
    expect(await perform({ ...left, ...(await target(label("Text"))) })).toMatch(/^Nothing was sent: it is disabled/)
  })
})

describe("keys", () => {
  const chord = (character: string, ...modifiers: Chord["modifiers"]): Chord => ({ modifiers, key: { character } })
  const keys = { _tag: "Key", text: "", chords: [] } as const

  it.each(["us", "french", "russian"] as const)("chords go by the %s layout, and leave no key down", async (layout) => {
    desk.mac.devices.layout = layouts[layout]
    const chords = [
      chord("q", "primary"),
      chord("z", "meta", "shift"),
      { modifiers: ["alt"], key: { name: "delete" } },
    ] as const
    expect(await perform({ ...keys, ...(await target(marked("AXTextArea"))), text: "a\tb\n", chords })).toEqual({})
    expect(log()).toEqual(["a", "tab", "b", "return", "cmd+q", "shift+cmd+z", "alt+delete"])
    expect([...desk.mac.devices.keysDown]).toEqual([])
  })

  it("a character that needs Shift gets it, and one that no key types is refused before anything is sent", async () => {
    const on = { ...keys, ...(await target(marked("AXTextArea"))) }
    expect(await perform({ ...on, text: "x", chords: [chord("ж", "ctrl")] })).toMatch(/^Nothing was sent: no key/)
    await perform({ ...on, chords: [chord("+", "primary")] })
    expect(log()).toEqual(["shift+cmd+="])
  })

  it("stop when another app takes the focus, and say how far they got", async () => {
    const on = await target(marked("AXTextArea"))
    const thief = desk.mac.launch("Thief")
    desk.mac.devices.afterKey = () => desk.mac.activate(thief)
    const said = await perform({ ...keys, ...on, text: "hunter2 ".repeat(10) })
    expect(said).toMatch(/^8 of 80 keys were sent, .* lost the keyboard focus/)
    expect([log().length, said]).toEqual([8, expect.not.stringContaining("hunter")])
  })

  it("are not sent to a window that stays behind, or while a panel has the keyboard, or without the time", async () => {
    const on = { ...keys, ...(await target(marked("AXTextArea"))), text: "a" }
    expect(await perform({ ...on, text: "a".repeat(5_000) }, { withinMs: 5_000 })).toMatch(
      /^Nothing was sent: .* too long/,
    )
    desk.mac.keyboardHolder = desk.mac.launch("Spotlight")
    expect(await perform(on)).toMatch(/^Nothing was sent: .*keyboard focus/)
    desk.mac.activate(desk.mac.keyboardHolder)
    desk.mac.allowsActivation = false
    expect([await perform(on), log()]).toEqual([expect.stringMatching(/^Nothing was sent: .*come forward/), []])
  })
})

describe("typing a value", () => {
  it("a password is counted, and never read", async () => {
    const field = marked("AXTextField", { AXSubrole: "AXSecureTextField", AXValue: "old" })
    expect(await perform({ _tag: "Type", ...(await target(field)), text: "hunter2" })).toEqual({ hiddenLength: 7 })
    expect(desk.mac.calls.filter(({ names, token }) => token === field.token && names?.includes("AXValue"))).toEqual([])
  })

  it("an empty text empties the field", async () => {
    const field = marked("AXTextField", { AXValue: "old" })
    await perform({ _tag: "Type", ...(await target(field)), text: "" })
    expect([field.attributes.AXValue, log()]).toEqual(["", ["cmd+a", "backspace"]])
  })

  it.each([
    ["AXTextArea", "one", "one"],
    ["AXTextField", "one\ntwo", "one\ntwo"],
    ["AXSlider", "0.5", 0.5],
  ])("what keys would spoil in an %s is written, and unconfirmed", async (role, text, value) => {
    const field = marked(role)
    expect(await perform({ _tag: "Type", ...(await target(field)), text })).toEqual({
      unconfirmed: expect.any(String),
      mayBeUnheard: true,
    })
    expect([field.attributes.AXValue, log()]).toEqual([value, []])
  })

  it("a field that is read-only is refused", async () => {
    const field = Object.assign(marked("AXTextField"), { readOnly: ["AXValue"] })
    expect(await perform({ _tag: "Type", ...(await target(field)), text: "a" })).toMatch(
      /^Nothing was sent: .*read-only/,
    )
  })
})

describe("selecting, scrolling and focusing", () => {
  it("a cell's row becomes the only selected one", async () => {
    const [other, row] = [node("AXRow"), node("AXRow", {}, marked("AXCell"))]
    const table = node("AXTable", { AXSelectedRows: [other] }, other, row)
    table.onWrite = () => Object.assign(row.attributes, { AXSelected: true })
    expect(await perform({ _tag: "Select", ...(await target(table)) })).toEqual({ isVerified: true })
    expect(table.attributes.AXSelectedRows).toEqual([row])
  })

  it("selecting a row by its text is confirmed by the row, since a text is never selected itself", async () => {
    const row = node("AXRow", {}, node("AXCell", {}, label("Inbox")))
    const table = node("AXTable", { AXSelectedRows: [] }, row)
    table.onWrite = () => Object.assign(row.attributes, { AXSelected: true })
    desk.app.open("Mail", [table])
    const result = await desk.ask("desktop_act", { do: "select", element: { role: "static_text", title: "Inbox" } })
    expect(result.confirmed).toBe(true)
  })

  it("a tab is selected by a press, and a row that can't be selected is not activated instead", async () => {
    const pressed: Array<string> = []
    const pressable = (role: string, more = {}) =>
      Object.assign(marked(role, more), { onPress: () => pressed.push(role) })
    await perform({ _tag: "Select", ...(await target(pressable("AXRadioButton", { AXSubrole: "AXTabButton" }))) })
    expect(await perform({ _tag: "Select", ...(await target(pressable("AXRow"))) })).toMatch(/^Nothing was sent/)
    expect(pressed).toEqual(["AXRadioButton"])
  })

  const scroller = (content: Node) => {
    const bar = node("AXScrollBar", { AXValue: 0 })
    const attributes = {
      AXVerticalScrollBar: bar,
      AXContentSize: { width: 400, height: 1_000 },
      ...at(200, 200, 400, 200),
    }
    return { bar, area: node("AXScrollArea", attributes, group(content), bar) }
  }

  it("a scroll area moves by its bar, no further than its end", async () => {
    const { area, bar } = scroller(marked("AXStaticText"))
    const on = { _tag: "Scroll", direction: "down", ...(await target(area)) } as const
    await perform({ ...on, pages: 1 })
    expect(bar.attributes.AXValue).toBe(0.25)
    await perform({ ...on, pages: 9 })
    expect(bar.attributes.AXValue).toBe(1)
  })

  it("a part of a page is scrolled by the wheel", async () => {
    const { area } = scroller(node("AXWebArea", {}, marked("AXGroup")))
    await perform({ _tag: "Scroll", direction: "down", pages: 2, ...(await target(area)) })
    expect(log().at(-1)).toBe("scrollWheel -40,0 at 250,210")
  })

  it("an element is brought into view before the pointer goes to it", async () => {
    const image = marked("AXImage", at(200, 690, 100, 20))
    const { area, bar } = scroller(image)
    bar.onWrite = (_, value) => Object.assign(image.attributes, at(200, 690 - Number(value) * 800, 100, 20))
    await perform({ _tag: "Hover", ...(await target(area)) })
    expect([bar.attributes.AXValue, log()]).toEqual([0.5, ["mouseMoved at 250,300"]])
  })

  it("a minimized window of an app that is behind comes forward, with the focus on the element", async () => {
    const field = marked("AXTextField")
    const on = await target(field)
    const [window] = desk.app.windows
    if (window) desk.app.minimize(window)
    desk.app.open("Other")
    desk.mac.launch("Other")
    expect(await perform({ _tag: "Focus", ...on, window: { ...on.window, isMinimized: true } })).toEqual({})
    expect([desk.mac.apps[0], desk.app.listed()[0], desk.app.focus]).toEqual([desk.app, window?.node, field])
  })

  it("a drop-down is opened, and closed without a choice", async () => {
    const list = node("AXMenu", box, menuItem("One"))
    const popUp = marked("AXPopUpButton")
    popUp.onPress = () => popUp.add(list)
    list.actions.AXCancel = () => list.destroy()
    const on = { _tag: "ShowMenu", ...(await target(popUp)) } as const
    await perform({ ...on, isShown: true })
    expect(popUp.children).toEqual([list])
    await perform({ ...on, isShown: false })
    expect(popUp.children).toEqual([])
  })
})

describe("windows and apps", () => {
  const install = () => {
    const started: Array<string | undefined> = []
    const start = (file: string | undefined) => {
      started.push(file)
      return new TextEdit(desk.mac, { file }).app
    }
    desk.mac.installed.push(
      { path: bundle, bundleId: "com.apple.TextEdit", opens: [".txt"], start },
      { path: "/System/Applications/Utilities/Terminal.app", bundleId: "com.apple.Terminal", opens: [".odd"], start },
    )
    return started
  }
  const file = (name: string) => {
    writeFileSync(join(desk.mac.folder, name), "")
    return join(desk.mac.folder, name)
  }

  it("a window is closed by its close button, and one that has none is refused", async () => {
    const editor = new TextEdit(desk.mac)
    desk.app = editor.app
    expect([await perform({ _tag: "Close", window: await desk.front() }), editor.app.windows]).toEqual([{}, []])
    desk.app.open("Splash")
    expect(await perform({ _tag: "Close", window: await desk.front() })).toMatch(/^Nothing was sent: .*no close button/)
  })

  it("a close button that is disabled, as under a sheet, is not pressed", async () => {
    const close = node("AXButton", { AXSubrole: "AXCloseButton", AXEnabled: false })
    close.onPress = () => {}
    desk.app.open("Notes", [close], { AXCloseButton: close })
    expect(await perform({ _tag: "Close", window: await desk.front() })).toMatch(/^Nothing was sent: .*is disabled/)
  })

  it("an app is opened by its name, its id, or a file of its kind", async () => {
    const started = install()
    const note = file("a note.txt")
    for (const sought of [{ app: "TextEdit" }, { app: "com.apple.TextEdit" }, { file: note }]) {
      const outcome = await perform({ _tag: "Open", app: undefined, file: undefined, ...sought })
      expect(outcome).toEqual({ started: { pid: desk.mac.apps[0]?.pid, names: ["com.apple.TextEdit", "TextEdit"] } })
    }
    expect(started).toEqual([undefined, undefined, note])
  })

  it("nothing that opening could run is opened", async () => {
    const started = install()
    const [script, link, app] = [file("script.txt"), join(desk.mac.folder, "link.txt"), join(desk.mac.folder, "X.app")]
    chmodSync(script, 0o755)
    symlinkSync(file("run.COMMAND"), link)
    mkdirSync(app)
    const refused = [
      ...[script, link, app, file("a.odd"), "/no/such.txt", "https://example.invalid/a.txt"].map((file) => ({ file })),
      ...["/bin/sh", "../TextEdit", "No Such App"].map((app) => ({ app })),
      { app: "Terminal", file: file("plain.txt") },
    ]
    for (const sought of refused) {
      const outcome = await perform({ _tag: "Open", app: undefined, file: undefined, ...sought })
      expect(outcome, JSON.stringify(sought)).toMatch(/^Nothing was sent/)
    }
    expect(started).toEqual([])
  })

  it("a command's output goes where a trace asks for it", async () => {
    const file = join(mkdtempSync(join(tmpdir(), "deskwait-output-")), "printed")
    const output = openSync(file, "w")
    onTestFinished(() => rmSync(dirname(file), { recursive: true }))
    const run = Effect.flatMap(Actions, ({ perform }) =>
      perform({ _tag: "Run", command: ["/bin/echo", "Ready"] }, { withinMs: patience, recheck: Effect.void }),
    )
    await desk.asker.runtime.runPromise(Effect.provideService(run, AppOutput, () => output))
    closeSync(output)
    await expect.poll(() => readFileSync(file, "utf8"), { timeout: patience }).toBe("Ready\n")
  })

  it("a command is run without a shell, and one that is missing is named", async () => {
    expect(await perform({ _tag: "Run", command: ["/bin/true", "$(x)"] })).toMatchObject({
      started: { names: ["true"] },
    })
    expect(await perform({ _tag: "Run", command: ["/no/such"] })).toMatch(
      /^Nothing was sent: "\/no\/such" was not found/,
    )
  })

  it("two processes take turns", async () => {
    const other = ManagedRuntime.make(standInPlatform(desk.mac).layer)
    const turn = Effect.flatMap(Actions, ({ turn }) => turn ?? Effect.die("no turn"))
    const tryOther = (ms: number) => other.runPromise(Effect.scoped(turn).pipe(Effect.timeoutOption(ms)))
    await tryOther(patience)
    const meanwhile = await desk.asker.runtime.runPromise(Effect.scoped(Effect.andThen(turn, () => tryOther(300))))
    const afterwards = await tryOther(patience)
    await other.dispose()
    expect([meanwhile._tag, afterwards._tag]).toEqual(["None", "Some"])
  })
})
