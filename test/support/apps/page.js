// The scripted app for browsers. The URL's fragment is the loopback address that commands come from and replies go to.
// With no fragment, the program that shows the page calls `answer` itself.
const channel = location.hash.slice(1)
const windows = new Map()
const nodes = new Map()
const specs = new WeakMap()
const pressed = []

const shapes = {
  button: ["button", { type: "button" }],
  label: ["p", {}],
  field: ["input", { autocomplete: "off" }],
  password: ["input", { type: "password" }],
  area: ["textarea", {}],
  checkbox: ["input", { type: "checkbox" }],
  progress: ["progress", { max: 100 }],
  group: ["div", { role: "group" }],
}

const nodeOf = (id) => {
  if (!nodes.get(id)?.isConnected) throw new Error(`there is no widget ${id}`)
  return nodes.get(id)
}

const update = (node, change) => {
  const spec = Object.assign(specs.get(node), change)
  if ("label" in change) node[["button", "label"].includes(spec.kind) ? "textContent" : "ariaLabel"] = change.label
  if ("enabled" in change) node.disabled = !change.enabled
  if ("hidden" in change) node.style.display = change.hidden ? "none" : "block"
  for (const key of ["value", "checked"]) if (key in change) node[key] = change[key]
}

const create = ({ children = [], ...spec }) => {
  const [tag, properties] = shapes[spec.kind]
  const node = Object.assign(document.createElement(tag), properties, { id: spec.id })
  node.style.display = "block"
  nodes.set(spec.id, node)
  specs.set(node, {})
  update(node, spec)
  if (spec.kind === "button") node.addEventListener("click", () => pressed.push(spec.id))
  node.append(...children.map(create))
  return node
}

const describe = (node) => ({ ...specs.get(node), children: [...node.children].map(describe) })

const fill = (container, spec) => {
  nodes.set(spec.id, container)
  container.replaceChildren(...spec.widgets.map(create))
}

const commands = {
  /** The first window is this page, which has to stay open to take commands; the others are pop-ups. */
  open(spec) {
    const view = windows.size === 0 ? window : window.open("", "", "popup,width=480,height=400")
    // Chromium gives a pop-up the size on its command line, at which it would hide the first window.
    if (view !== window) view.resizeTo(480, 400)
    windows.set(spec.id, view)
    view.document.title = spec.title
    fill(view.document.body, spec)
  },
  openDialog(owner, spec) {
    const dialog = Object.assign(document.createElement("dialog"), { ariaLabel: spec.title })
    fill(dialog, spec)
    nodeOf(owner).append(dialog)
    dialog.showModal()
  },
  close(id) {
    if (windows.get(id) === window) throw new Error("the first window of a browser cannot be closed")
    if (windows.has(id)) windows.get(id).close()
    else nodeOf(id).remove()
    windows.delete(id)
  },
  retitle(id, title) {
    if (windows.has(id)) windows.get(id).document.title = title
    else nodeOf(id).ariaLabel = title
  },
  add: (parent, spec) => nodeOf(parent).append(create(spec)),
  remove: (id) => nodeOf(id).remove(),
  set: (id, change) => update(nodeOf(id), change),
  rebuild(id, index) {
    const old = nodeOf(id)
    const parent = old.parentNode
    const place = index ?? [...parent.children].indexOf(old)
    old.remove()
    parent.insertBefore(create(describe(old)), parent.children[place] ?? null)
  },
  presses: () => pressed,
  ping() {},
}

const answer = ({ id, command, args }) => {
  const at = performance.now()
  try {
    const value = commands[command](...args)
    return { id, at, doneAt: performance.now(), value }
  } catch (error) {
    return { id, error: String(error) }
  }
}

if (channel) {
  new EventSource(channel).onmessage = ({ data }) =>
    fetch(channel, { method: "POST", body: JSON.stringify(answer(JSON.parse(data))) })
}
