import { describe, expect, it } from "@effect/vitest"
import { Condition, Until, wait } from "deskwait"
import { TestDesktop } from "deskwait/testing"
import * as Effect from "effect/Effect"
import { button, call, editor, ending, finish, label, later, launch, scripted, waitFor, withTrees } from "./support.js"

const once = (request) => waitFor({ timeout_ms: 0, ...request })
const outcome = ({ gaps, status }) => (gaps[0] ? gaps[0].reason : status)
const buttons = { role: "button", any: true }
const counting = (bounds, element = buttons) => once({ until: "element_appears", element, inspect: false, ...bounds })
const titles = (element) => Effect.map(counting({}, element), ({ match }) => match?.matches.map(({ title }) => title))
const group = (id, children, more = {}) => ({ id, role: "group" as const, children, ...more })
const canvas = { role: "canvas" as const, unpublished: "no_accessibility" as const }

/** As a browser's quick search may, a shortcut misses the first child. */
const withShortcuts = withTrees((tree, { mayMiss }) =>
  mayMiss ? { ...tree, mayHaveMissed: true, root: { ...tree.root, children: tree.root.children.slice(1) } } : tree,
)

describe("counts", () => {
  it.effect(
    "hold within their bounds, and say how many there were",
    scripted(function* () {
      yield* launch(button("a"), button("b"), button("c"))
      const within = [
        { min_count: 3 },
        { max_count: 3 },
        { min_count: 3, max_count: 3 },
        { min_count: 0, max_count: 9 },
      ]
      for (const bounds of within) expect((yield* counting(bounds)).match.match_count).toBe(3)
      for (const bounds of [{ min_count: 4 }, { max_count: 2 }, { max_count: 0 }, { min_count: 4, max_count: 5 }])
        expect(yield* counting(bounds)).toMatchObject({ gaps: [], last_observation: { match_count: 3 } })
      expect((yield* counting({ min_count: 4 })).note).toMatch(/until editor shows at least 4 of button: it shows 3\.$/)
      const links = { role: "link", any: true }
      expect((yield* counting({ max_count: 0 }, links)).match).toEqual({ matches: [], match_count: 0 })
      expect(outcome(yield* counting({ max_count: 2 }, links))).toBe("timed_out")
      expect(outcome(yield* counting({ max_count: 0, app: "mistyped" }))).toBe("timed_out")
      for (const bounds of [{ min_count: 0 }, { min_count: 3, max_count: 2 }])
        expect((yield* Effect.flip(counting(bounds))).message).toMatch(/always hold|never hold/)
    }),
  )

  it.effect(
    "behind a gap prove enough and too many, and nothing else",
    scripted(function* () {
      yield* launch(button("a"), button("b"), canvas)
      expect(outcome(yield* counting({ min_count: 2 }))).toBe("matched")
      expect(outcome(yield* counting({ max_count: 1 }))).toBe("timed_out")
      for (const bounds of [{ min_count: 3 }, { max_count: 2 }])
        expect(outcome(yield* counting(bounds))).toBe("no_accessibility")
    }),
  )

  it.effect(
    "take no gap for harmless because they saw some go beside it",
    scripted(function* () {
      const app = yield* launch(button("a"), button("b"), canvas)
      yield* later(300, app.remove("b"))
      const atMostOne = Until.elementCount(editor, buttons, { maxCount: 1 })
      const notTwo = Condition.not(Until.elementCount(editor, buttons, { minCount: 2 }))
      expect(yield* ending(Condition.any({ atMostOne, notTwo }))).toEqual(["no_accessibility"])
    }),
  )

  it.effect(
    "and nth trust no shortcut",
    scripted(function* () {
      yield* launch(button("a"), button("b"), button("c"))
      expect(yield* withShortcuts(ending(Until.elementCount(editor, buttons, { minCount: 3 })))).toBe(0)
      expect(yield* withShortcuts(ending(Until.elementCount(editor, buttons, { maxCount: 2 })))).toEqual([])
      const [first] = yield* withShortcuts(finish(wait(Until.elementAppears(editor, { role: "button", nth: 1 }))))
      expect(first.title).toBe("a")
    }),
  )
})

describe("nth", () => {
  it.effect(
    "counts in reading order, and minds only the gaps before it",
    scripted(function* () {
      yield* launch(group("g", [button("a")]), button("b", { gap: "incomplete_read" }), button("c"))
      expect(yield* titles({ role: "button", nth: 2 })).toEqual(["b"])
      for (const until of ["element_appears", "element_gone"])
        for (const nth of [3, 4])
          expect(outcome(yield* once({ until, element: { role: "button", nth } }))).toBe("incomplete_read")
    }),
  )

  it.effect(
    "is unknown inside a list that draws only some rows",
    scripted(function* () {
      yield* launch(group("list", [button("row 90")], { unpublished: "virtualized" }))
      expect(outcome(yield* counting({}, { role: "button", nth: 1 }))).toBe("virtualized")
    }),
  )

  it.effect(
    "follows the place and not the element, in a text, a scope and an action",
    scripted(function* () {
      const rows = [
        group("one", [button("Delete", { id: "first" })]),
        group("two", [button("Delete", { id: "second" })]),
      ]
      const app = yield* launch(label("new", "Newer", { hidden: true }), label("old", "Older"), ...rows)
      yield* later(300, app.set("new", { hidden: false }))
      expect(yield* ending(Until.textEquals(editor, "Newer", { element: { role: "static_text", nth: 1 } }))).toBe(300)
      yield* finish(call("desktop_click", { ...editor, element: { title: "Delete", nth: 2 } }))
      yield* finish(call("desktop_click", { ...editor, scope: { role: "group", nth: 1 }, element: buttons }))
      expect(yield* app.presses).toEqual(["second", "first"])
    }),
  )
})

describe("a matcher with no role", () => {
  it.effect(
    "finds any role, but not the window, nor a control's own label",
    scripted(function* () {
      const box = { role: "check_box", title: "Notes", checked: true, children: [label("inner", "Notes")] }
      yield* launch(box, { role: "link", title: "Notes" }, group("outer", [group("in", [label("text", "Deep")])]))
      const found = (element) =>
        Effect.map(counting({}, element), ({ match }) => match?.matches.map(({ role }) => role))
      expect(yield* found({ title: "Notes" })).toEqual(["check_box", "link"])
      expect(yield* found({ title: "Notes", checked: false })).toEqual(["link"])
      expect(yield* found({ identifier: "inner" })).toEqual(["static_text"])
      expect(yield* found({ contains_text: "Deep" })).toEqual(["static_text"])
      expect((yield* Effect.flip(counting({}, { enabled: true }))).message).toMatch(/`element.title`.*`element.any`/)
    }),
  )

  it.effect(
    "minds a gap that could hide only cells, and takes an empty value for a value",
    scripted(function* () {
      yield* launch({ role: "text_field", title: "Name", value: "Ann" })
      const cells = { reason: "virtualized", detail: "more cells", hides: "children", only: ["cell"] }
      const withSheet = withTrees((tree) => ({ ...tree, root: { ...tree.root, gaps: [cells] } }))
      expect(outcome(yield* withSheet(once({ until: "element_gone", element: { title: "B9" } })))).toBe("virtualized")
      expect(outcome(yield* counting({}, { title: "Name", value: "" }))).toBe("timed_out")
    }),
  )
})

describe("a window with no app", () => {
  it.effect(
    "is any app's",
    scripted(function* () {
      const anywhere = (request) => call("desktop_wait", { title: "Report", timeout_ms: 0, ...request })
      expect((yield* anywhere({ until: "window_gone" })).match).toEqual({ reason: "window_closed", seen: false })
      yield* launch(button("Save"))
      expect((yield* anywhere({ until: "window_appears" })).note).toMatch(
        /until any app's window titled "Report" is open: the desktop has no window titled "Report", only "Notes"/,
      )
      const desktop = yield* TestDesktop
      const viewer = yield* desktop.launch({
        name: "viewer",
        windows: [{ title: "Report", children: [button("Print")] }],
      })
      expect((yield* anywhere({ until: "window_appears" })).match.windows).toMatchObject([{ pid: viewer.pid }])
      expect((yield* call("desktop_read", { title: "Report" })).text).toBe("Print")
      expect(outcome(yield* anywhere({ until: "text_contains", text: "Save" }))).toBe("timed_out")
      yield* desktop.setLocked(true)
      expect(outcome(yield* anywhere({ until: "window_gone" }))).toBe("locked")
    }),
  )

  it.effect(
    "does not stand for an app, nor does nothing",
    scripted(function* () {
      yield* launch()
      expect((yield* Effect.flip(wait(Until.appQuit({ title: "Notes" })))).message).toMatch(/^Name the app/)
      expect((yield* Effect.flip(call("desktop_wait", { until: "window_gone" }))).message).toMatch(/^Name the app/)
    }),
  )
})
