// The logging app for browsers. The URL's fragment is the loopback address that commands come from and replies go to.
const channel = location.hash.slice(1)
const events = []
const log = (widget, kind, text) => events.push({ widget, kind, text, at: performance.now() })
const byId = (id) => document.getElementById(id)

const add = (parent, tag, properties) =>
  parent.appendChild(Object.assign(document.createElement(tag), { style: "display: block" }, properties))

const shapes = {
  button: ["button", {}],
  check_box: ["input", { type: "checkbox" }],
  text_field: ["input", { autocomplete: "off" }],
  password_field: ["input", { type: "password" }],
}

const selectOnly = (chosen) => {
  for (const row of document.querySelectorAll("[role=option]")) row.ariaSelected = String(row === chosen)
}

const commands = {
  open({ rows, title, widgets }) {
    document.title = title
    for (const [id, kind] of Object.entries(widgets)) {
      const [tag, properties] = shapes[kind]
      const node = add(document.body, tag, { id, ...properties })
      commands.relabel(id, id)
      if (kind.endsWith("field")) node.oninput = () => log(id, "edited", node.value)
      else node.onclick = () => log(id, "pressed", node.ariaLabel ?? node.textContent)
    }
    const list = add(document.body, "div", { role: "listbox", ariaLabel: "Rows" })
    for (const id of rows) {
      const row = add(list, "div", { role: "option", textContent: id })
      // In a page, an option is selected by a click and has no activation apart from that.
      row.onclick = () => {
        selectOnly(row)
        log(id, "selected", id)
      }
    }
  },
  relabel(id, label) {
    byId(id)[byId(id).tagName === "BUTTON" ? "textContent" : "ariaLabel"] = label
  },
  focus: (id) => byId(id).focus(),
  reset() {
    selectOnly(undefined)
    for (const field of document.querySelectorAll("input:not([type=checkbox])")) field.value = "-"
  },
  drain: () => events.splice(0).map((event) => ({ ...event, ago: performance.now() - event.at })),
  ping() {},
}

new EventSource(channel).onmessage = ({ data }) => {
  const { args, command, id } = JSON.parse(data)
  const at = performance.now()
  const value = commands[command](...args)
  fetch(channel, { method: "POST", body: JSON.stringify({ id, at, doneAt: performance.now(), value }) })
}
