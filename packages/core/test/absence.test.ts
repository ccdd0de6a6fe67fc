import { describe, expect, it } from "@effect/vitest"
import { Condition, Until, wait } from "deskwait"
import { TestDesktop } from "deskwait/testing"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import {
  aButton,
  button,
  call,
  editor,
  ending,
  finish,
  label,
  later,
  launch,
  reasons,
  scripted,
  tampered,
  waitFor,
  withTrees,
} from "./support.js"

const spinner = { id: "spinner", role: "spinner", title: "Loading" }
const aSpinner = { role: "spinner", any: true }
const canvas = { id: "canvas", role: "canvas", unpublished: "no_accessibility" }
const longList = (...children) => ({ id: "list", role: "list", unpublished: "virtualized", children })
const page = (id, ...children) => ({ id, role: "document", children })

const below = (element) => element.children.flatMap((child) => [child, ...below(child)])

/** Searches as a browser does: flat below each page, with the gaps of what is left out moved up, or by a shortcut lost. */
const likeABrowser = (reads = []) =>
  withTrees((tree, { mayMiss, roles }) => {
    reads.push(roles === undefined ? "whole" : mayMiss ? "shortcut" : "search")
    if (roles === undefined || tree.root === undefined) return tree
    const flat = (holder, all = below(holder)) => ({
      ...holder,
      children: all.filter(({ role }) => roles.includes(role)).map((each) => ({ ...each, children: [], gaps: [] })),
      gaps: mayMiss ? [] : [holder, ...all].flatMap(({ gaps }) => gaps),
    })
    const pages = tree.root.children.filter(({ role }) => role === "document")
    const root = pages.length > 0 ? { ...tree.root, children: pages.map((each) => flat(each)) } : flat(tree.root)
    return { ...tree, root, mayHaveMissed: mayMiss }
  })

const goneWaits = {
  element_gone: Until.elementGone(editor, aSpinner),
  text_gone: Until.textGone(editor, "Loading"),
  "text_gone of an element": Until.textGone(editor, "Loading", { element: aSpinner }),
  "not(elementAppears)": Condition.not(Until.elementAppears(editor, aSpinner)),
  "not(textContains)": Condition.not(Until.textContains(editor, "Loading")),
  "not(filterMap)": Condition.not(Until.elementAppears(editor, aSpinner).pipe(Condition.filterMap(Option.some))),
}
const backends = { nested: (effect) => effect, flat: likeABrowser() }

describe.each(Object.keys(goneWaits).flatMap((name) => Object.keys(backends).map((backend) => [name, backend])))(
  "%s, with %s searches",
  (name, backend) => {
    const ends = (options = {}) => backends[backend](ending(goneWaits[name], { timeout: 2000, ...options }))
    const story = (title, widgets, change, expected) =>
      it.effect(
        title,
        scripted(function* () {
          const app = yield* launch(...widgets)
          yield* later(400, change(app))
          expect(yield* ends()).toEqual(expected)
        }),
      )
    const removed = (app) => app.remove("spinner")
    const also = (first) => (app) => Effect.zipRight(first(app), removed(app))

    story("is gone at once from beside a canvas", [canvas, spinner], removed, 400)
    story("is gone at once from beside a long list", [longList(label("row", "Row")), spinner], removed, 400)
    story("is gone from a page that has a canvas", [page("page", canvas, spinner)], removed, 400)
    story("may only have been scrolled out of a long list", [longList(spinner)], removed, ["virtualized"])
    story("needs the whole window if it was never seen", [canvas], () => Effect.void, ["no_accessibility"])
    story(
      "may be in a gap that is new",
      [canvas, spinner],
      also((app) => app.add("main", { role: "group", gap: "no_accessibility" })),
      ["no_accessibility"],
    )
    story(
      "may be in what failed to be read, wherever that is",
      [canvas, { role: "group", gap: "incomplete_read" }, spinner],
      removed,
      expect.arrayContaining(["incomplete_read"]),
    )
    story("is unknown while no page has come in place of its own", [page("old", spinner)], (app) => app.remove("old"), [
      "obscured",
    ])
    story(
      "is gone once a new page has been still for a moment",
      [page("old", spinner)],
      (app) => Effect.zipRight(app.remove("old"), app.add("main", page("new", label("a", "Done")))),
      900,
    )
    story(
      "is unknown while the new page is busy",
      [page("old", spinner)],
      also((app) => Effect.zipRight(app.add("main", { ...page("new"), busy: true }), app.set("old", { hidden: true }))),
      ["obscured"],
    )
    story(
      "is still there after a reload that brings it back late",
      [page("old", spinner)],
      (app) =>
        Effect.all([
          app.remove("old"),
          app.add("main", page("new")),
          Effect.delay(app.add("new", label("a", "First half")), 400),
          Effect.delay(app.add("new", spinner), 400),
        ]),
      [],
    )

    it.effect(
      "counts the look before an action as seeing",
      scripted(function* () {
        const app = yield* launch(canvas, spinner)
        expect(yield* ends({ after: removed(app) })).toBe(0)
      }),
    )
  },
)

describe("a thing that was seen", () => {
  const spinnerGone = () => ending(goneWaits.element_gone, { timeout: 5000 })

  it.effect(
    "costs a whole read only where there are gaps",
    scripted(function* () {
      const app = yield* launch(page("page", spinner))
      const reads = []
      yield* later(400, app.remove("spinner"))
      expect(yield* likeABrowser(reads)(spinnerGone())).toBe(400)
      expect(reads).not.toContain("whole")
    }),
  )

  it.effect(
    "is gone though another window has had no tree all along",
    scripted(function* () {
      const app = yield* launch(spinner)
      yield* app.open({ title: "Preview", gap: "no_accessibility" })
      yield* later(400, app.remove("spinner"))
      expect(yield* spinnerGone()).toBe(400)
    }),
  )

  it.effect(
    "may be in a canvas that came as it went, unless it is a spinner, which gives way to what it loads",
    scripted(function* () {
      const app = yield* launch(spinner, button("Cancel"))
      yield* later(400, Effect.all([app.add("main", canvas), app.remove("spinner"), app.remove("Cancel")]))
      const cancelGone = Effect.flip(wait(Until.elementGone(editor, aButton("Cancel")), { timeout: 1000 }))
      const [timeout, at] = yield* Effect.all([cancelGone, spinnerGone()], { concurrency: 2 })
      expect([reasons(timeout), at]).toEqual([["no_accessibility"], 400])
    }),
  )

  it.effect.each(Object.keys(backends))("is gone from a pane that it leaves empty, with %s searches", (backend) =>
    scripted(function* () {
      const app = yield* launch(canvas, { id: "pane", role: "group", children: [button("Cancel")] })
      yield* later(400, Effect.zipRight(app.remove("Cancel"), app.set("pane", { unpublished: "no_accessibility" })))
      expect(yield* backends[backend](ending(Until.elementGone(editor, aButton("Cancel"))))).toBe(400)
    })(),
  )

  it.effect(
    "is not gone when one of its like was scrolled out of a list first",
    scripted(function* () {
      const app = yield* launch(longList({ ...spinner, id: "inner" }), spinner)
      yield* later(200, app.remove("inner"))
      yield* later(400, app.remove("spinner"))
      expect(yield* spinnerGone()).toEqual(["virtualized"])
    }),
  )

  it.effect(
    "stays unknown while its page lives in a background tab",
    scripted(function* () {
      const app = yield* launch(page("old", spinner))
      yield* later(400, Effect.zipRight(app.set("old", { hidden: true }), app.add("main", page("other"))))
      const inBackground = withTrees((tree) =>
        tree.root ? tree : { ...tree, gaps: [{ reason: "obscured", detail: "it is in another tab" }] },
      )
      expect(yield* inBackground(spinnerGone())).toEqual(["obscured"])
    }),
  )

  it.effect(
    "is gone from a new page that never stops growing, after 3 s",
    scripted(function* () {
      const app = yield* launch(page("old", spinner))
      yield* later(400, Effect.zipRight(app.remove("old"), app.add("main", page("feed"))))
      yield* later(450, Effect.repeatN(Effect.delay(app.add("feed", label("post", "News")), 200), 25))
      expect(yield* spinnerGone()).toBeCloseTo(3450, -2.1)
    }),
  )

  it.effect(
    "is not gone from a scope that came back empty in a reload",
    scripted(function* () {
      const panel = (...children) => ({ id: "panel", role: "group", title: "Jobs", children })
      const app = yield* launch(page("old", panel(spinner)))
      yield* later(400, Effect.zipRight(app.remove("old"), app.add("main", page("new", panel()))))
      yield* later(700, app.add("panel", spinner))
      const scoped = Until.elementGone({ ...editor, scope: { role: "group", title: "Jobs" } }, aSpinner)
      expect(yield* ending(scoped, { timeout: 2000 })).toEqual([])
    }),
  )

  /** As in a browser, where a modal dialog puts a gap on the whole window. */
  const withModal = withTrees((tree) => {
    const gap = { reason: "obscured", detail: "a modal dialog hides the page", hides: "children" }
    const isCovered = tree.root && below(tree.root).some(({ role }) => role === "dialog")
    return isCovered ? { ...tree, root: { ...tree.root, gaps: [gap] } } : tree
  })
  const sheet = (id, ...children) => ({ id, role: "dialog", title: id, children })

  it.effect(
    "is gone from a modal dialog, but not when another dialog has come over that",
    scripted(function* () {
      const app = yield* launch(sheet("First", spinner))
      yield* later(400, app.remove("spinner"))
      expect(yield* withModal(spinnerGone())).toBe(400)
      yield* app.add("First", spinner)
      yield* later(400, Effect.zipRight(app.add("main", sheet("Second")), app.set("First", { hidden: true })))
      expect(yield* withModal(spinnerGone())).toEqual(["obscured"])
    }),
  )

  it.effect.each([
    ["element_gone", Until.elementGone(editor, { role: "dialog", title: "Second" })],
    ["dialog_gone", Until.dialogGone({ ...editor, title: "Second" })],
  ])("lets a second dialog go while the first stays: %s", ([_, secondGone]) => {
    const story = Effect.gen(function* () {
      const app = yield* launch(sheet("First"))
      // Only the top one is published, and under a new ref each time.
      const swap = (from, to) => Effect.zipRight(app.add("main", sheet(to)), app.remove(from))
      yield* wait(Until.dialogAppears(editor))
      yield* swap("First", "Second")
      yield* later(400, swap("Second", "Third"))
      expect(yield* ending(secondGone, { timeout: 1000 })).toEqual(["obscured"])
      yield* swap("Third", "Second")
      yield* later(400, swap("Second", "First"))
      expect(yield* ending(secondGone)).toBe(400)
    })
    return Effect.provide(withModal(story), TestDesktop.layer())
  })

  it.effect(
    "is a dialog that its title names, with a window of its own or without",
    scripted(function* () {
      const app = yield* launch(sheet("First"), sheet("Second"))
      const byTitle = { ...editor, title: "Second" }
      expect(yield* wait(Until.dialogAppears(byTitle))).toMatchObject([{ title: "Second", role: "sheet" }])
      yield* later(400, app.remove("Second"))
      expect(yield* ending(Until.dialogGone(byTitle))).toBe(400)
      yield* app.open({ id: "one", title: "One", dialogOf: "main" })
      yield* app.open({ id: "two", title: "Second", dialogOf: "one" })
      yield* later(400, app.remove("two"))
      expect(yield* ending(Until.dialogGone(byTitle))).toBe(400)
    }),
  )

  it.effect(
    "lets a dialog go from a window that has a canvas",
    scripted(function* () {
      const app = yield* launch(canvas, sheet("Question"))
      yield* later(400, app.remove("Question"))
      expect(yield* ending(Until.dialogGone(editor))).toBe(400)
      yield* app.open({ id: "native", title: "Question", dialogOf: "main" })
      yield* later(400, app.remove("native"))
      expect(yield* ending(Until.dialogGone(editor))).toBe(400)
    }),
  )

  it.effect(
    "counts under a filter only if the filter took it",
    scripted(function* () {
      const app = yield* launch(canvas, { id: "field", role: "text_field", value: "fine" })
      const noError = Until.elementAppears(editor, { role: "text_field", any: true }).pipe(
        Condition.filterMap((fields) => Option.fromNullable(fields.find(({ value }) => value === "ERROR"))),
        Condition.not,
      )
      expect(yield* ending(noError, { timeout: 1000 })).toEqual(["no_accessibility"])
      yield* app.set("field", { value: "ERROR" })
      yield* later(400, app.set("field", { value: "fine" }))
      expect(yield* ending(noError, { timeout: 1000 })).toBe(400)
    }),
  )
})

describe("a lasting gap", () => {
  it.effect(
    "lets a window settle, and is reported",
    scripted(function* () {
      yield* launch(canvas, longList())
      const result = yield* finish(waitFor({ until: "settled" }))
      expect(result).toMatchObject({ status: "matched", elapsed_ms: 300 })
      expect(result.gaps).toEqual([
        { reason: "no_accessibility", detail: expect.any(String) },
        { reason: "virtualized", detail: expect.any(String) },
      ])
    }),
  )

  it.effect(
    "keeps a window that publishes nothing else from settling",
    scripted(function* () {
      yield* launch({ role: "group", children: [canvas] })
      expect(yield* ending(Until.settled(editor), { timeout: 1000 })).toEqual(["no_accessibility"])
    }),
  )

  it.effect(
    "lets a terminal's text change, though it can't be proved equal",
    scripted(function* () {
      const app = yield* launch({ id: "term", role: "text_area", value: "$ ", unpublished: "virtualized" })
      yield* later(400, app.set("term", { value: "$ ls" }))
      expect(yield* finish(wait(Until.textChanges(editor)))).toEqual({ before: "$ ", text: "$ ls" })
      expect(yield* ending(Until.textEquals(editor, "$ ls"), { timeout: 0 })).toEqual(["virtualized"])
    }),
  )

  describe.each(Object.keys(backends))("with %s searches", (backend) => {
    const field = { role: "text_field", title: "Name" }
    const ask = (tool, request) => backends[backend](call(tool, { ...editor, timeout_ms: 0, ...request }))

    it.effect(
      "leaves an element elsewhere the only one, for text and for actions",
      scripted(function* () {
        const app = yield* launch(longList(), canvas, { ...field, value: "Ada" }, button("Save"))
        expect((yield* ask("desktop_wait", { until: "text_equals", element: field, text: "Ada" })).status).toBe(
          "matched",
        )
        expect((yield* ask("desktop_type", { element: field, text: "Bob" })).element.value).toBe("Bob")
        yield* ask("desktop_click", { element: aButton("Save") })
        expect(yield* app.presses).toEqual(["Save"])
      }),
    )

    it.effect(
      "may hide a rival to an element inside it",
      scripted(function* () {
        const app = yield* launch(longList(button("Delete")))
        const refusal = yield* Effect.flip(ask("desktop_click", { element: aButton("Delete") }))
        expect(refusal.message).toMatch(/^Nothing was done\. Could not tell/)
        expect(yield* app.presses).toEqual([])
      }),
    )
  })

  it.effect(
    "hides no second cell with the same address, though it may hide one with the same value",
    scripted(function* () {
      yield* launch(longList({ role: "cell", title: "A3", value: "42" }))
      const flag = (element) => ({
        ...element,
        gaps: element.gaps.map((gap) => ({ ...gap, hasUniqueTitles: true })),
        children: element.children.map(flag),
      })
      const asSheet = withTrees((tree) => ({ ...tree, root: flag(tree.root) }))
      const equals42 = (cell) =>
        asSheet(waitFor({ until: "text_equals", element: { role: "cell", ...cell }, text: "42", timeout_ms: 0 }))
      expect((yield* equals42({ title: "A3" })).status).toBe("matched")
      expect(reasons(yield* equals42({ value: "42" }))).toEqual(["virtualized"])
    }),
  )
})

describe("a read that the window changes under", () => {
  /** Gives the first half of the window's children as they were when the read began, and the rest as it ended. */
  const halves = (costMs, reads = { count: 0 }) =>
    tampered((desktop) => ({
      tree: (window, query) =>
        Effect.gen(function* () {
          reads.count++
          const early = yield* desktop.tree(window, query)
          const late = yield* Effect.delay(desktop.tree(window, query), costMs)
          const half = early.root.children.length / 2
          const children = [...early.root.children.slice(0, half), ...late.root.children.slice(half)]
          return { ...late, root: { ...late.root, children } }
        }),
    }))
  const labels = (count) => Array.from({ length: count }, (_, index) => label(`l${index}`, `Text ${index}.`))

  it.effect.each([
    [150, 70],
    [150, 190],
    [600, 450],
  ])("does not lose a text that moves among %j", ([count, costMs]) =>
    scripted(function* () {
      const app = yield* launch(...labels(count))
      const last = count - 1
      const put = (first, second) =>
        Effect.all([app.set("l0", { title: `Text ${first}.` }), app.set(`l${last}`, { title: `Text ${second}.` })])
      const swap = Effect.all([Effect.delay(put(last, 0), 230), Effect.delay(put(0, last), 230)])
      yield* Effect.fork(Effect.repeatN(swap, 12))
      const waits = [
        Until.textGone(editor, `Text ${last}.`),
        Until.elementGone(editor, { role: "static_text", title: `Text ${last}.` }),
      ].map((gone) => Effect.isSuccess(wait(gone, { timeout: 4000 })))
      expect(yield* finish(halves(costMs)(Effect.all(waits, { concurrency: 2 })), 7000)).toEqual([false, false])
    })(),
  )

  it.effect(
    "does not lose a text when two reads are torn at different places",
    scripted(function* () {
      yield* launch(...labels(8))
      let reads = 0
      // The labels reverse their order in the course of every read, so the first text is never met.
      const reversing = withTrees((tree) => {
        const { children } = tree.root
        const tear = 2 + (reads++ % 2)
        const titled = children.map((each, index) => ({
          ...each,
          title: children[index < tear ? 7 - index : index].title,
        }))
        return { ...tree, root: { ...tree.root, children: titled } }
      })
      expect(yield* reversing(ending(Until.textGone(editor, "Text 0."), { timeout: 0 }))).toEqual(["incomplete_read"])
    }),
  )

  it.effect(
    "is decisive beside two clocks that never stop",
    scripted(function* () {
      const app = yield* launch(...labels(4))
      let ticks = 0
      const tick = Effect.suspend(() =>
        Effect.all([app.set("l0", { title: `Up ${++ticks}` }), app.set("l3", { title: `Left ${900 - ticks}` })]),
      )
      yield* Effect.fork(Effect.repeatN(Effect.delay(tick, 10), 100))
      expect(yield* halves(50)(ending(Until.textGone(editor, "Loading")))).toBe(100)
    }),
  )

  it.effect.each([
    [false, 2],
    [true, 1],
  ])("is made again only if the backend did not ask its finds again: %j", ([wasRechecked, count]) =>
    scripted(function* () {
      yield* launch(...labels(8))
      let reads = 0
      const counted = withTrees((tree) => {
        reads++
        return { ...tree, wasRechecked }
      })
      yield* counted(ending(Until.elementGone(editor, { role: "static_text", title: "Loading" })))
      expect(reads).toBe(count)
    })(),
  )

  it.effect(
    "is not made twice of a large page that is still",
    scripted(function* () {
      yield* launch(...labels(600))
      const reads = { count: 0 }
      expect(yield* halves(300, reads)(ending(Until.textGone(editor, "Loading")))).toBe(300)
      expect(reads.count).toBe(1)
    }),
  )
})
