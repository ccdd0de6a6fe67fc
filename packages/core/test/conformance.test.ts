import { TestDesktop } from "deskwait/testing"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as ManagedRuntime from "effect/ManagedRuntime"
import { conformance } from "../../../test/conformance/suite.js"

const roles = {
  button: "button",
  label: "static_text",
  field: "text_field",
  password: "password_field",
  area: "text_area",
  checkbox: "check_box",
  progress: "progress_bar",
  group: "group",
}

const traits = ({ label, ...rest }) => ({ ...rest, ...(label !== undefined && { title: label }) })
const element = ({ kind, children = [], ...rest }) => ({
  ...traits(rest),
  role: roles[kind],
  children: children.map(element),
})
const window = ({ id, title, widgets }, dialogOf?) => ({ id, title, dialogOf, children: widgets.map(element) })

conformance("deskwait/testing", async () => {
  const runtime = ManagedRuntime.make(TestDesktop.layer())
  const run = runtime.runPromise
  const name = "scripted"
  return {
    layer: Layer.succeedContext((await runtime.runtime()).context),
    stop: () => runtime.dispose(),
    launch: async (first) => {
      const app = await run(Effect.flatMap(TestDesktop, ({ launch }) => launch({ name, windows: [window(first)] })))
      return {
        pid: app.pid,
        name,
        open: (spec) => run(app.open(window(spec))),
        openDialog: (owner, spec) => run(app.open(window(spec, owner))),
        close: (id) => run(app.remove(id)),
        retitle: (id, title) => run(app.set(id, { title })),
        add: (parent, widget) => run(app.add(parent, element(widget))),
        remove: (id) => run(app.remove(id)),
        set: (id, change) => run(app.set(id, traits(change))),
        presses: () => run(app.presses),
        freeze: () => run(app.setFrozen(true)),
        thaw: () => run(app.setFrozen(false)),
        quit: () => run(app.quit),
      }
    },
  }
})
