/**
 * TextEdit, after public recordings of it; docs/macos.md names them. The document window and the unlisted surfaces have
 * the recorded roles and sizes. No recording has the inside of the Save sheet or of the menus, so those are supposed.
 */
import { basename } from "node:path"
import { type App, AXError, at, button, label, menu, menuItem, type Node, node, type Window } from "./App.js"
import type { Mac } from "./Mac.js"

export const bundle = "/System/Applications/TextEdit.app"

/** What a real Save sheet and the menus show of their user, which no recording may keep. */
export const personal = ["Tax return 2031", "Diary of Ada.rtf", "Holiday photos", "Move to Ada’s iPad"] as const

const failure = { error: AXError.failure }

/** A submenu is named by the item that opens it. */
const withSubmenu = (item: Node) =>
  item.add(node("AXMenu", { AXTitle: item.attributes.AXTitle, AXTitleUIElement: item, ...at(0, 0, 0, 0) }))

/** The window's own parts, which it has whatever it shows. */
export const titleBar = (title: string) => {
  const light = (AXSubrole: string, x: number, ...parts: ReadonlyArray<Node>) =>
    node("AXButton", { AXSubrole, AXEnabled: true, ...at(x, 81, 16, 16) }, ...parts)
  const close = light("AXCloseButton", 160)
  const proxy = node("AXImage", { AXTitle: title, ...at(233, 79, 18, 18) })
  const text = node("AXStaticText", { AXValue: title, ...at(252, 81, 56, 16) })
  const parts = [
    close,
    light("AXFullScreenButton", 206, node("AXGroup", at(207, 82, 14, 14))),
    light("AXMinimizeButton", 183),
    node("AXMenuButton", { AXTitle: "", AXDescription: "document actions", AXEnabled: false, ...at(307, 80, 12, 18) }),
    proxy,
    text,
  ]
  return { parts, close, attributes: { AXCloseButton: close, AXProxy: proxy, AXTitleUIElement: text } }
}

export class TextEdit {
  readonly app: App
  readonly window: Window
  readonly text = node("AXTextArea", {
    AXIdentifier: "First Text View",
    AXValue: "",
    AXDescription: failure,
    ...at(152, 105, 656, 384),
  })
  sheet: { readonly panel: Window; readonly accessory: Window["surface"] } | undefined

  constructor(
    private readonly mac: Mac,
    { file, pid }: { readonly file?: string | undefined; readonly pid?: number | undefined } = {},
  ) {
    this.app = mac.launch("TextEdit", { bundleId: "com.apple.TextEdit", ...(pid && { pid }) })
    // Surfaces that Accessibility does not list: four strips as wide as the menu bar, and one square.
    for (let strip = 0; strip < 4; strip++) {
      this.app.addSurface({ frame: { X: 0, Y: 0, Width: 1512, Height: 33 }, place: "nowhere" })
    }
    this.app.addSurface({ frame: { X: 0, Y: 482, Width: 500, Height: 500 }, place: "nowhere" })

    const title = file === undefined ? "Untitled" : basename(file)
    const { attributes, close, parts } = titleBar(title)
    const bars = [at(158.5, 477, 643, 19), at(790, 104, 19, 384.5)].map((box) =>
      node("AXScrollBar", { AXEnabled: true, AXValue: 0, ...box }),
    )
    const scroller = node("AXScrollArea", at(152, 105, 656, 390), this.text, ...bars)
    const element = node(
      "AXWindow",
      { AXSubrole: "AXStandardWindow", AXTitle: title, ...attributes },
      scroller,
      ...parts,
    )
    this.window = this.app.show(element, { frame: { X: 152, Y: 73, Width: 656, Height: 422 } })
    this.app.focus = this.text

    const save = () => file === undefined && this.showSheet()
    close.onPress = () => this.close()
    this.app.shortcuts = { "cmd+s": save, "cmd+w": () => this.close(), escape: () => this.cancelSheet() }
    this.app.root.attributes.AXMenuBar = node(
      "AXMenuBar",
      {},
      menu("Apple", menuItem("Restart…")),
      menu(
        "TextEdit",
        menuItem("Services"),
        menuItem("Quit TextEdit", () => this.app.onQuit?.()),
      ),
      menu(
        "File",
        menuItem("Open Recent").add(node("AXMenu", at(0, 0, 0, 0), menuItem(personal[1]))),
        this.forDocument(menuItem("Close", () => this.close())),
        this.forDocument(menuItem(file === undefined ? "Save…" : "Save", save)),
        this.forDocument(menuItem("Save As…", () => this.showSheet())),
      ),
      menu("Window", withSubmenu(menuItem(personal[3]))),
    )
  }

  /** AppKit enables a document's commands only while its app is in front. */
  private forDocument(item: Node) {
    Object.defineProperty(item.attributes, "AXEnabled", { get: () => this.mac.apps[0] === this.app })
    return item
  }

  private showSheet() {
    const [cancel, save] = [button("Cancel", at(640, 440, 80, 24)), button("Save", at(730, 440, 80, 24))]
    const name = node("AXTextField", {
      AXIdentifier: "saveAsNameTextField",
      AXValue: "Untitled",
      ...at(380, 130, 240, 22),
    })
    const row = (text: string) => node("AXRow", { AXSubrole: "AXOutlineRow" }, node("AXCell", {}, label(text)))
    const content = node(
      "AXSplitGroup",
      {},
      node("AXScrollArea", {}, node("AXOutline", { AXDescription: "sidebar" }, row(personal[0]))),
      label("Save As:"),
      name,
      node("AXPopUpButton", { AXTitle: "Where:", AXValue: personal[2] }),
      cancel,
      save,
    )
    const attributes = {
      AXIdentifier: "save-panel",
      AXDescription: "save",
      AXDefaultButton: save,
      AXCancelButton: cancel,
    }
    const panel = this.app.openSheet(this.window.node, [content], attributes, {
      X: 124,
      Y: 101,
      Width: 713,
      Height: 380,
    })
    const accessory = this.app.addSurface({ frame: { X: 124, Y: 360, Width: 713, Height: 64 } })
    cancel.onPress = () => this.cancelSheet()
    this.sheet = { panel, accessory }
    this.app.focus = name
    this.mac.notify(this.app, "AXSheetCreated")
  }

  private cancelSheet() {
    if (this.sheet === undefined) return
    this.app.closeButLinger(this.sheet.panel)
    this.sheet.accessory.place = "this Space"
    this.sheet = undefined
    this.app.focus = this.text
  }

  private close() {
    this.app.closeButLinger(this.window)
  }
}
