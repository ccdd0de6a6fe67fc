import type { Stage, StagedApp, Widget, WindowSpec } from "../../../../../test/support/Stage.js"
import { type Node, node, type Window } from "./App.js"
import { Mac } from "./Mac.js"
import { standInPlatform } from "./platform.js"

/** How AppKit shows each widget: its role, and the attribute that holds its label. */
const kinds: Record<Widget["kind"], readonly [role: string, label: string]> = {
  button: ["AXButton", "AXTitle"],
  label: ["AXStaticText", "AXValue"],
  field: ["AXTextField", "AXDescription"],
  password: ["AXTextField", "AXDescription"],
  area: ["AXTextArea", "AXDescription"],
  checkbox: ["AXCheckBox", "AXTitle"],
  progress: ["AXProgressIndicator", "AXDescription"],
  group: ["AXGroup", "AXDescription"],
}

const change = (element: Node, kind: Widget["kind"], { checked, enabled, hidden, label, value }: Partial<Widget>) => {
  const { attributes } = element
  if (label !== undefined) attributes[kinds[kind][1]] = label
  if (value !== undefined) attributes.AXValue = kind === "progress" ? Number(value) / 100 : value
  if (checked !== undefined) attributes.AXValue = Number(checked)
  if (enabled !== undefined) attributes.AXEnabled = enabled
  if (hidden !== undefined) element.isHidden = hidden
}

const named = <A>(all: ReadonlyMap<string, A>, id: string) => {
  const found = all.get(id)
  if (found === undefined) throw new Error(`nothing is named ${id}`)
  return found
}

/** Like AppKit, it announces new values and titles, but no control coming, going or being enabled. */
const launch = (mac: Mac, first: WindowSpec): StagedApp => {
  const app = mac.launch("Staged")
  const windows = new Map<string, Window>()
  const widgets = new Map<string, { readonly element: Node; readonly kind: Widget["kind"] }>()
  const presses: Array<string> = []
  let rows = 0
  let thaw = () => {}

  const build = (widget: Widget): Node => {
    const { children = [], id, kind } = widget
    const element = node(kinds[kind][0], {
      AXIdentifier: id,
      AXSubrole: kind === "password" ? "AXSecureTextField" : undefined,
      AXPosition: { x: 110, y: 130 + rows++ / 2 },
      AXSize: { width: 200, height: 20 },
      ...(kind === "progress" && { AXMinValue: 0, AXMaxValue: 1 }),
    })
    // A group is a stack view, which is only as large as what it shows.
    const size = () => ({ width: 200, height: element.children.some(({ isHidden }) => !isHidden) ? 20 : 0 })
    if (kind === "group") Object.defineProperty(element.attributes, "AXSize", { get: size })
    change(element, kind, { enabled: true, checked: kind === "checkbox" ? false : undefined, ...widget })
    if (kind === "button") element.onPress = () => presses.push(id)
    if (kind === "checkbox") element.onPress = () => change(element, kind, { checked: !element.attributes.AXValue })
    widgets.set(id, { element, kind })
    return element.add(...children.map(build))
  }

  const open = ({ id, title, widgets: content }: WindowSpec) => windows.set(id, app.open(title, content.map(build)))
  open(first)

  return {
    pid: app.pid,
    name: app.spec.name,
    open: async (window) => {
      open(window)
      mac.notify(app, "AXWindowCreated")
    },
    openDialog: async (owner, { id, title, widgets: content }) => {
      windows.set(id, app.openSheet(named(windows, owner).node, content.map(build), { AXDescription: title }))
      mac.notify(app, "AXSheetCreated")
    },
    close: async (id) => app.close(named(windows, id)),
    retitle: async (id, title) => {
      named(windows, id).node.attributes.AXTitle = title
      mac.notify(app, "AXTitleChanged")
    },
    add: async (id, widget) => (widgets.get(id)?.element ?? named(windows, id).node).add(build(widget)),
    remove: async (id) => named(widgets, id).element.destroy(),
    set: async (id, changes) => {
      const { element, kind } = named(widgets, id)
      change(element, kind, changes)
      if ((changes.label ?? changes.value ?? changes.checked) !== undefined) mac.notify(app, "AXValueChanged")
    },
    presses: async () => [...presses],
    freeze: async () => {
      thaw = app.freeze()
    },
    thaw: async () => thaw(),
    quit: async () => mac.quit(app),
  }
}

export const macStage = async (): Promise<Stage> => {
  const mac = await Mac.start()
  return { layer: standInPlatform(mac).layer, launch: async (window) => launch(mac, window), stop: () => mac.stop() }
}
