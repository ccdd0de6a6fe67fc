/** An app as Accessibility shows it: nodes with attributes, and the window server's surfaces. */
export const AXError = {
  failure: -25200,
  illegalArgument: -25201,
  invalidUIElement: -25202,
  cannotComplete: -25204,
  attributeUnsupported: -25205,
  actionUnsupported: -25206,
  apiDisabled: -25211,
} as const

export interface Failure {
  readonly error: number
}

type Geometry = { readonly x: number; readonly y: number } | { readonly width: number; readonly height: number }
export type Value = string | number | boolean | Geometry | Failure | Node | ReadonlyArray<Node> | undefined

let lastToken = 0

export class Node {
  readonly token = ++lastToken
  parent: Node | undefined
  children: Array<Node> = []
  /** A hidden view is left out of its parent's children. */
  isHidden = false
  isDead = false
  /** What `_AXUIElementGetWindow` gives. */
  windowId: number | undefined
  /** The actions that it lists, by name. One that gives a `Failure` has been carried out all the same. */
  readonly actions: Record<string, (() => unknown) | undefined> = {}
  /** Attributes that it has, but that can't be set. */
  readOnly: ReadonlyArray<string> = []
  /** The app takes a value that is typed. One that is written only reads back. */
  onEdit: ((value: string) => unknown) | undefined
  onWrite: ((name: string, value: Value) => unknown) | undefined
  onPointer: ((event: string) => unknown) | undefined

  constructor(readonly attributes: Record<string, Value>) {}

  set onPress(press: () => unknown) {
    this.actions.AXPress = press
  }

  contains(x: number, y: number) {
    const { AXPosition: corner, AXSize: size } = this.attributes as Partial<ReturnType<typeof at>>
    if (corner === undefined || size === undefined) return false
    return x >= corner.x && x < corner.x + size.width && y >= corner.y && y < corner.y + size.height
  }

  add(...children: ReadonlyArray<Node>) {
    for (const child of children) child.parent = this
    this.children.push(...children)
    return this
  }

  /** Takes it out of its parent, alive. */
  detach() {
    if (this.parent) this.parent.children = this.parent.children.filter((child) => child !== this)
    return this
  }

  destroy() {
    for (const node of this.detach().all()) node.isDead = true
  }

  replaceWith(other: Node) {
    this.parent?.add(other)
    this.destroy()
    return other
  }

  all(): ReadonlyArray<Node> {
    return [this, ...this.children.flatMap((child) => child.all())]
  }

  read(name: string): Value {
    if (name === "AXParent") return this.parent
    return this.attributes[name] ?? (name === "AXChildren" ? this.children.filter((each) => !each.isHidden) : undefined)
  }
}

export const node = (role: string, attributes: Record<string, Value> = {}, ...children: ReadonlyArray<Node>) =>
  new Node({ AXRole: role, ...attributes }).add(...children)

export const button = (title: string, more = {}) => node("AXButton", { AXTitle: title, AXEnabled: true, ...more })
export const label = (text: string) => node("AXStaticText", { AXValue: text })
export const group = (...children: ReadonlyArray<Node>) => node("AXGroup", {}, ...children)
export const at = (x: number, y: number, width: number, height: number) => ({
  AXPosition: { x, y },
  AXSize: { width, height },
})

/** A closed menu and its items have no size. */
export const menuItem = (AXTitle: string, onPress: () => unknown = () => {}) =>
  Object.assign(node("AXMenuItem", { AXTitle, ...at(0, 0, 0, 0) }), { onPress })
export const menu = (AXTitle: string, ...items: ReadonlyArray<Node>) =>
  node("AXMenuBarItem", { AXTitle }, node("AXMenu", at(0, 0, 0, 0), ...items))

export interface Surface {
  readonly id: number
  frame: { X: number; Y: number; Width: number; Height: number }
  layer: number
  /** All but the first are off screen. "nowhere" is on no Space: minimized, in a background tab, or never shown. */
  place: "screen" | "this Space" | "other Space" | "third Space" | "nowhere"
}

export interface Window {
  readonly node: Node
  readonly surface: Surface
}

export interface AppSpec {
  readonly pid: number
  readonly name: string
  /** A folder laid out as an app bundle. */
  readonly bundle?: string
  readonly bundleId?: string
}

let lastSurface = 100
let lastStart = 1_700_000_000

export class App {
  readonly startedAt = ++lastStart
  readonly root = node("AXApplication")
  /** Front first. */
  surfaces: Array<Surface> = []
  windows: Array<Window> = []
  isZombie = false
  focus: Node | undefined
  /** By chord, such as "cmd+s". */
  shortcuts: Record<string, () => unknown> = {}
  onQuit: (() => unknown) | undefined
  /** Calls wait for this, as they do for an app's main thread. */
  busyUntil: Promise<void> | undefined

  constructor(readonly spec: AppSpec) {}

  get pid() {
    return this.spec.pid
  }

  /** Gives the function that lets it answer again. */
  freeze() {
    let resume = () => {}
    this.busyUntil = new Promise((resolve) => {
      resume = resolve
    })
    return () => {
      this.busyUntil = undefined
      resume()
    }
  }

  addSurface(more: Partial<Surface> = {}) {
    const frame = { X: 100, Y: 100, Width: 800, Height: 600 }
    const surface: Surface = { id: ++lastSurface, frame, layer: 0, place: "screen", ...more }
    this.surfaces.unshift(surface)
    return surface
  }

  private place(element: Node, surface: Surface): Window {
    const { Height, Width, X, Y } = surface.frame
    Object.assign(element.attributes, { AXPosition: { x: X, y: Y }, AXSize: { width: Width, height: Height } })
    element.windowId = surface.id
    return { node: element, surface }
  }

  open(title: string, content: ReadonlyArray<Node> = [], attributes: Record<string, Value> = {}, layer = 0) {
    const titleBar = ["AXCloseButton", "AXMinimizeButton"].map((AXSubrole) => node("AXButton", { AXSubrole }))
    const element = node("AXWindow", { AXSubrole: "AXStandardWindow", AXTitle: title, ...attributes }, ...titleBar)
    return this.show(element.add(...content), { layer })
  }

  show(element: Node, surface: Partial<Surface>) {
    const window = this.place(element, this.addSurface(surface))
    element.actions.AXRaise = () => {
      this.windows = [window, ...this.windows.filter((each) => each !== window)]
      this.surfaces = [window.surface, ...this.surfaces.filter((each) => each !== window.surface)]
    }
    element.onWrite = (name, value) => {
      if (name === "AXMinimized" && value === false) window.surface.place = "screen"
    }
    this.windows.unshift(window)
    return window
  }

  /** A menu or a tooltip: a surface of its own, and a child of the app. */
  popUp(element: Node, frame: Surface["frame"], layer = 101) {
    this.root.add(element)
    return this.place(element, this.addSurface({ frame, layer }))
  }

  everyNode() {
    return [...this.windows.flatMap((window) => window.node.all()), ...this.root.all()]
  }

  openSheet(
    owner: Node,
    content: ReadonlyArray<Node>,
    attributes: Record<string, Value> = {},
    frame = { X: 300, Y: 128, Width: 400, Height: 200 },
  ) {
    const sheet = node("AXSheet", attributes, ...content)
    owner.add(sheet)
    return this.place(sheet, this.addSurface({ frame }))
  }

  close(window: Window) {
    window.node.destroy()
    this.windows = this.windows.filter((each) => each !== window)
    this.surfaces = this.surfaces.filter((each) => each !== window.surface)
  }

  /** AppKit keeps the surface of a window that it has closed, on the Space where it was. */
  closeButLinger(window: Window) {
    this.close(window)
    if (window.surface.place === "screen") window.surface.place = "this Space"
    this.surfaces.push(window.surface)
  }

  resize({ node, surface }: Window, width: number, height: number) {
    Object.assign(surface.frame, { Width: width, Height: height })
    node.attributes.AXSize = { width, height }
  }

  minimize(window: Window) {
    window.node.attributes.AXMinimized = true
    window.surface.place = "nowhere"
  }

  /** AXWindows omits other Spaces, and windows that are merely ordered out. */
  listed() {
    return this.windows
      .filter(({ node, surface }) => surface.place === "screen" || node.attributes.AXMinimized)
      .map((window) => window.node)
  }
}
