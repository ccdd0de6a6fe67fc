import { describe, expect, it } from "@effect/vitest"
import { Until, wait } from "deskwait"
import { button, later, launch, scripted, timed } from "./support.js"

const blank = { id: "frame", role: "group", unpublished: "no_accessibility" }

describe("a dialog that is there before its content", () => {
  it.effect.each([
    ["a window", (app) => app.open({ title: "Discard?", dialogOf: "main", children: [blank] })],
    ["a sheet", (app) => app.add("main", { role: "dialog", title: "Discard?", children: [blank] })],
  ])("is described once that has come: %s", ([, show]) =>
    scripted(function* () {
      const app = yield* launch()
      yield* show(app)
      yield* later(45, app.add("frame", button("Cancel")))
      expect(yield* timed(wait(Until.dialogAppears(app)))).toMatchObject([[{ buttons: [{ title: "Cancel" }] }], 50])
    })(),
  )

  it.effect(
    "is reported as it is after 300 ms, if none comes",
    scripted(function* () {
      const app = yield* launch()
      yield* app.open({ title: "Preview", dialogOf: "main", children: [blank] })
      expect(yield* timed(wait(Until.dialogAppears(app)))).toMatchObject([[{ title: "Preview", buttons: [] }], 300])
    }),
  )
})

it.effect(
  "the button inside a drop-down is not one of a dialog's",
  scripted(function* () {
    const app = yield* launch()
    const filter = { role: "combo_box", title: "PGN files", children: [button("(None)")] }
    yield* app.open({ title: "Open", dialogOf: "main", children: [filter, button("Cancel")] })
    expect(yield* wait(Until.dialogAppears(app))).toMatchObject([{ buttons: [{ title: "Cancel" }] }])
  }),
)
