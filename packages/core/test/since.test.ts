import { describe, expect, it } from "@effect/vitest"
import { Until, wait } from "deskwait"
import * as Effect from "effect/Effect"
import * as Since from "../src/read/Since.js"
import { button, call, editor, finish, label, later, launch, reasons, scripted, waitFor, withTrees } from "./support.js"

/** The script's ids are identifiers too, which would only clutter the lines. It can't sort, so `expanded` does that. */
const staged = ({ children, ...element }) => ({
  ...element,
  identifier: undefined,
  children: (element.states.includes("expanded") ? children.toReversed() : children).map(staged),
})
const withStaging = withTrees((tree) => ({ ...tree, root: tree.root && staged(tree.root) }))
const story = (body) =>
  scripted(function* () {
    yield* withStaging(Effect.gen(body))
  })

const state = (request = editor) => finish(call("get_app_state", request))
const since = ({ snapshot_id }, more = {}) => state({ since: snapshot_id, ...more })
const lines = ({ state }) => state.split("\n").filter(Boolean)
const list = (id, children, more = {}) => ({ id, role: "list" as const, title: id, children, ...more })
const press = ({ snapshot_id }, element_id) => finish(call("desktop_click", { snapshot: snapshot_id, element_id }))

describe("since", () => {
  it.effect(
    "gives the few of 500 that changed, and every id that was ever listed can be acted on",
    story(function* () {
      const app = yield* launch(...Array.from({ length: 500 }, (_, n) => button(`b${n}`)), label("status", "Idle"))
      const first = yield* state()
      yield* Effect.all([
        app.remove("b0"),
        app.set("b400", { enabled: false }),
        app.set("b401", { title: "Retry" }),
        app.set("status", { title: "Busy" }),
        app.add("main", list("Jobs", [button("Stop")])),
      ])
      const second = yield* since(first, editor)
      expect(lines(second)).toEqual([
        '- [2] button "b0"',
        '~ [402] button "b400" (disabled), was enabled',
        '~ [403] button "Retry", was "b401"',
        '~ [502] static_text "Busy", was "Idle"',
        '+ [503] list "Jobs", in [1] window "Notes"',
        '+   [504] button "Stop"',
      ])
      expect(second).toMatchObject({ added: [503, 504], removed: [2], changed: [402, 403, 502], gaps: [] })

      const third = yield* since(second)
      expect(third).toMatchObject({ state: "", note: "Nothing has changed.", target: first.target })
      for (const id of [3, 403, 504]) yield* press(third, id)
      expect(yield* app.presses).toEqual(["b1", "b401", "Stop"])
      expect((yield* Effect.flip(press(third, 2))).reason).toBe("stale_snapshot")
      expect(lines(yield* since(first))).toEqual(lines(second))
    }),
  )

  it.effect(
    "lists nothing in a gap as removed, and catches up once the gap has closed",
    story(function* () {
      const app = yield* launch(list("Files", [button("a"), button("b")]))
      const first = yield* state()
      yield* Effect.all([app.set("Files", { gap: "virtualized" }), app.remove("a")])
      const hidden = yield* since(first)
      expect([hidden.state, reasons(hidden)]).toEqual(["", ["virtualized"]])
      expect(hidden.note).toMatch(/^2 elements can't be seen now/)
      yield* app.setFrozen(true)
      const hung = yield* since(hidden)
      expect([hung.state, reasons(hung)]).toEqual(["", ["unresponsive"]])
      yield* Effect.all([app.setFrozen(false), app.set("Files", { gap: undefined })])
      expect(lines(yield* since(hung))).toEqual(['- [3] button "a"'])
    }),
  )

  it.effect(
    "follows a dialog that opens and closes, and the app's end, but no window that it had not read",
    story(function* () {
      const app = yield* launch(
        list(
          "Files",
          Array.from({ length: 12 }, (_, n) => button(`f${n}`)),
        ),
      )
      yield* app.open({ id: "other", title: "Other" })
      const first = yield* state({ ...editor, title: "Notes" })
      yield* app.open({ id: "ask", title: "Sure?", dialogOf: "main", children: [button("Yes")] })
      yield* app.add("other", button("Elsewhere"))
      const asked = yield* since(first, editor)
      expect(lines(asked)).toEqual(['+ [15] dialog "Sure?"', '+   [16] button "Yes"'])
      yield* press(asked, 16)
      yield* app.quit
      const ended = yield* since(asked, { settle_ms: 300 })
      expect(lines(ended)).toEqual([
        '- [15] dialog "Sure?"',
        '-   [16] button "Yes"',
        '- [1] window "Notes", with the 13 elements in it',
      ])
      expect(ended).toMatchObject({ target: null, note: "The window has closed.", settle: { waited_ms: 300 } })
    }),
  )

  it.effect(
    "tells of a new order, and of a change deep in a long text",
    story(function* () {
      const text = "word ".repeat(2_000)
      const app = yield* launch(list("Rows", [button("a"), button("b")]), { id: "doc", role: "text_area", value: text })
      const first = yield* state()
      yield* Effect.all([app.set("doc", { value: `${text}end` }), app.set("Rows", { expanded: true })])
      expect(lines(yield* since(first))).toEqual([
        '~ [2] list "Rows" (expanded), was not expanded',
        expect.stringMatching(/^~ \[5\] text_area value="…(word ){20}end", was value="…(word ){20}"$/),
        '~ [2] list "Rows" now holds, in this order: [4] [3]',
      ])
    }),
  )

  it.effect(
    "keeps to its snapshot's scope, and refuses another scope or window",
    story(function* () {
      const app = yield* launch(list("Cart", [button("Tea")]), button("Help"))
      const scope = { role: "list", title: "Cart" }
      const first = yield* state({ ...editor, scope })
      yield* Effect.all([app.remove("Help"), app.remove("Tea"), app.open({ title: "Other" })])
      for (const more of [{}, { ...editor, scope }])
        expect(lines(yield* since(first, more))).toEqual(['- [2] button "Tea"'])
      for (const more of [{ title: "Other" }, { scope: { role: "list", any: true } }])
        expect((yield* Effect.flip(since(first, more))).message).toMatch(/a snapshot of another (window|scope)/)
      expect((yield* Effect.flip(since({ snapshot_id: "s1" }))).reason).toBe("stale_snapshot")
    }),
  )

  it.effect(
    "gives the whole state, and says so, for a snapshot of a wait's matches",
    story(function* () {
      yield* launch(button("Save"))
      const { inspection } = yield* finish(waitFor({ until: "element_appears", element: { title: "Save" } }))
      const answer = yield* since(inspection)
      expect(lines(answer)).toEqual(['[1] window "Notes"', '  [2] button "Save"'])
      expect(answer.note).toMatch(/so this is the whole state/)
    }),
  )
})

describe("the changes that follow an action", () => {
  it.effect(
    "wait for the window behind a dialog to settle",
    story(function* () {
      const app = yield* launch(label("status", "Asking"))
      yield* app.open({ id: "ask", title: "Sure?", dialogOf: "main", children: [button("Yes")] })
      const [{ target }] = yield* wait(Until.dialogAppears(editor))
      const changes = yield* Since.track(target)
      yield* app.remove("ask")
      yield* later(200, app.set("status", { title: "Working" }))
      yield* later(400, app.set("status", { title: "Done" }))
      const result = yield* finish(changes)
      expect(lines(result)).toEqual([
        '- [1] dialog "Sure?"',
        '-   [2] button "Yes"',
        '~ [4] static_text "Done", was "Asking"',
      ])
      expect(result.settle.settled).toBe(true)
    }),
  )
})

describe("state", () => {
  it.effect(
    "leaves out empty cells and Qt's identifiers, which an inspection has",
    scripted(function* () {
      const cells = [{ role: "cell" }, { role: "cell", title: "7" }, { role: "cell", children: [{ role: "button" }] }]
      const panel = {
        id: "QApplication.Main.panel",
        role: "group",
        children: [button("OK", { id: "Pad::Singleton.ok" })],
      }
      yield* launch({ id: "grid", role: "table", children: cells }, panel)
      expect(lines(yield* state()).slice(1)).toEqual([
        '  [2] table identifier="grid"',
        '    [4] cell "7"',
        "    [5] cell",
        "      [6] button",
        '  [8] button "OK"',
      ])
      expect((yield* call("desktop_inspect", editor)).elements).toHaveLength(8)
    }),
  )
})

it.effect.each([
  ["a text that a page has replaced takes one read", [label("new", "Done")], 1],
  ["a text that has only gone takes two", [], 2],
])("since: %s", ([, added, expected]) =>
  scripted(function* () {
    const app = yield* launch({ id: "page", role: "document", children: [label("old", "Saving"), button("Stop")] })
    let reads = 0
    const replace = Effect.all([app.remove("old"), ...added.map((each) => app.add("page", each))])
    const both = Effect.flatMap(Effect.zipLeft(state(), replace), (first) => {
      reads = 0
      return since(first)
    })
    const changes = yield* withTrees((tree, { root }) => (root || ++reads) && tree)(both)
    expect([changes.state.includes("Saving"), reads]).toEqual([true, expected])
  })(),
)

it.effect(
  "since: a text that one read misses as it moves is not removed, though another has taken its place",
  scripted(function* () {
    const app = yield* launch({ id: "page", role: "document", children: [label("old", "Saving")] })
    let isTorn = false
    const tearing = withTrees((tree, { root }) => {
      if (!isTorn || root) return tree
      isTorn = false
      const [page] = tree.root.children
      return { ...tree, root: { ...tree.root, children: [{ ...page, children: page.children.slice(1) }] } }
    })
    const both = Effect.flatMap(Effect.zipLeft(state(), app.add("page", label("new", "Done"))), (first) => {
      isTorn = true
      return since(first)
    })
    expect(yield* tearing(both)).toMatchObject({ removed: [], state: expect.not.stringContaining("Saving") })
  }),
)

it.effect(
  "a state, and what has changed since, read only the fields that their lines show",
  scripted(function* () {
    yield* launch(button("Save"))
    const asked = new Set()
    const noting = withTrees((tree, { fields }) => asked.add(fields.join()) && tree)
    const state = (request) => call("get_app_state", { ...request, screenshot: false })
    yield* noting(Effect.flatMap(state(editor), ({ snapshot_id }) => state({ since: snapshot_id })))
    expect([...asked]).toEqual(["title,value,identifier"])
  }),
)
