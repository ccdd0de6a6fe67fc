/** Composed conditions must be as careful as their parts. */
import { describe, expect, it } from "@effect/vitest"
import { Budget, Condition, Until, wait } from "deskwait"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Option from "effect/Option"
import * as TestClock from "effect/TestClock"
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
} from "./support.js"

const { all, any, changed, filterMap, not, stableFor } = Condition
const own = (check) => Condition.make({ description: "it is so", check })
const every = (ms, effect, times = 60) => Effect.fork(Effect.repeatN(Effect.delay(effect, ms), times))
const save = Until.elementAppears(editor, aButton("Save"))
const plainTimeout = []

describe("too early to tell", () => {
  it.effect.each([
    ["not(settled)", not(Until.settled(editor))],
    ["not(stableFor)", not(save.pipe(stableFor(500)))],
    ["not(all) with it", not(all([save, Until.settled(editor)]))],
    ["not(any) with it", not(any({ no: Until.dialogAppears(editor), still: Until.settled(editor) }))],
    ["not(filterMap) of it", not(Until.settled(editor).pipe(filterMap(Option.some)))],
    ["not(gone) of what has yet to show", not(Until.elementGone(editor, aButton("Never"), { appearMs: 500 }))],
  ])("is no match on a still window: %s", ([_, condition]) =>
    scripted(function* () {
      yield* launch(button("Save"))
      for (const options of [{ timeout: 0 }, { timeout: 1000 }, { timeout: 1000, after: Effect.void }]) {
        expect(yield* ending(condition, options)).toEqual(plainTimeout)
      }
    })(),
  )

  it.effect(
    "is over once the window changes, or the thing shows",
    scripted(function* () {
      const app = yield* launch(label("status", "One"))
      yield* later(150, app.set("status", { title: "Two" }))
      expect(yield* ending(not(Until.settled(editor)))).toBe(150)
      const after = later(150, app.add("main", button("Save")))
      expect(yield* ending(not(Until.elementGone(editor, aButton("Save"))), { after })).toBe(150)
    }),
  )
})

describe("a filter", () => {
  const fields = Until.elementAppears(editor, { role: "text_field", any: true })
  const holdsError = (found) => found.some(({ value }) => value?.includes("ERROR"))
  const noError = {
    "not(some)": not(fields.pipe(filterMap(Option.liftPredicate(holdsError)))),
    every: fields.pipe(filterMap(Option.liftPredicate((found) => !holdsError(found)))),
  }
  const field = (value) => ({ role: "text_field", value })

  describe.each(Object.keys(noError))("for no ERROR, by %s,", (name) => {
    it.effect.each([
      ["sees the 25th field", [...Array(24).fill(field("fine")), field("ERROR")], plainTimeout],
      ["sees past character 4,000", [field(`${"x".repeat(5000)}ERROR`)], plainTimeout],
      ["gets no list from a failed read", [field("fine"), { role: "group", gap: "unresponsive" }], ["unresponsive"]],
      [
        "gets no part of a long list",
        [{ role: "list", unpublished: "virtualized", children: [field("")] }],
        ["virtualized"],
      ],
      ["holds when there is none", Array(25).fill(field("fine")), 0],
    ])("%s", ([_, widgets, expected]) =>
      scripted(function* () {
        yield* launch(...widgets)
        expect(yield* ending(noError[name], { timeout: 0 })).toEqual(expected)
      })(),
    )
  })

  it.effect(
    "finds something beside a canvas",
    scripted(function* () {
      yield* launch({ role: "canvas", unpublished: "no_accessibility" }, field("ERROR"))
      expect(yield* ending(fields.pipe(filterMap(Option.liftPredicate(holdsError))))).toBe(0)
    }),
  )

  it.effect(
    "gets a dialog's 60th button, its whole text, and a window's whole title",
    scripted(function* () {
      const buttons = Array.from({ length: 60 }, (_, index) => button(`B${index}`))
      const app = yield* launch()
      yield* app.open({ title: "Big", dialogOf: "main", children: [label("long", "x".repeat(5000)), ...buttons] })
      const sizes = ([dialog]) => Option.some([dialog.buttons.length, dialog.static_texts[0].length])
      expect(yield* wait(Until.dialogAppears(editor).pipe(filterMap(sizes)))).toEqual([60, 5000])
      yield* app.open({ title: "x".repeat(5000) })
      const titleLength = ([front]) => Option.some(front.window_title.length)
      expect(yield* wait(Until.windowAppears(editor).pipe(filterMap(titleLength)))).toBe(5000)
    }),
  )

  it.effect.each([
    ["misses", []],
    ["refuses", [button("Open")]],
  ])("that %s does not lose a button that moves to a new window mid-look", ([_, others]) =>
    scripted(function* () {
      const app = yield* launch(button("Save"), ...others)
      const slow = tampered((desktop) => ({ tree: (w, q) => Effect.delay(desktop.tree(w, q), 50) }))
      yield* later(
        20,
        Effect.zipRight(app.open({ title: "Torn off", children: [aButton("Save")] }), app.remove("Save")),
      )
      const isSave = (found) => Option.fromNullable(found.find(({ title }) => title === "Save"))
      const saveGone = not(Until.elementAppears(editor, { role: "button", any: true }).pipe(filterMap(isSave)))
      expect(yield* slow(ending(saveGone, { timeout: 1000 }))).toEqual(plainTimeout)
    })(),
  )

  it.effect(
    "under not, in an armed wait, still sees the window that was already there",
    scripted(function* () {
      yield* launch()
      const closed = not(Until.windowAppears(editor).pipe(filterMap(Option.some)))
      expect(yield* ending(closed, { after: Effect.void, timeout: 500 })).toEqual(plainTimeout)
    }),
  )
})

describe("stableFor and changed", () => {
  class Point {
    constructor(readonly x) {}
  }
  const cyclic = (n) => {
    const value = { n, self: undefined }
    return Object.assign(value, { self: value })
  }

  it.effect.each([
    ["an array", (n) => [n, [n]]],
    ["a Set", (n) => new Set([{ n }, "a"])],
    ["a Map", (n) => new Map([["a", [n]]])],
    ["a Date", (n) => new Date(n)],
    ["bytes", (n) => Uint8Array.of(n)],
    ["an Option of an array", (n) => Option.some([n])],
    ["an instance", (n) => new Point(n)],
    ["NaN", (n) => ({ n, ratio: Number.NaN })],
    ["a cycle", cyclic],
  ])("agree on when %s is the same", ([_, make]) =>
    Effect.gen(function* () {
      const changingAt = (ms) =>
        Effect.map(Clock.currentTimeMillis, (began) =>
          own(Effect.map(Clock.currentTimeMillis, (now) => Option.some(make(now - began < ms ? 1 : 2)))),
        )
      expect(yield* ending((yield* changingAt(200)).pipe(stableFor(300, { by: (value) => value })))).toBe(500)
      expect(yield* ending((yield* changingAt(500)).pipe(changed()))).toBe(500)
    }),
  )
})

describe("things that take turns", () => {
  /** Whole reads are slow, and see the window as it is at their end. */
  const slowText = (costMs) =>
    tampered((desktop) => ({ tree: (w, q) => Effect.delay(desktop.tree(w, q), q.roles ? 5 : costMs) }))
  const tick = Until.textContains(editor, "Tick")
  const tock = Until.elementAppears(editor, aButton("Tock"))

  it.effect.each([30, 110, 190])("are not there together, nor gone together, with reads of %i ms", (costMs) =>
    scripted(function* () {
      const app = yield* launch(label("tick", "Tick"), button("Tock", { hidden: true }))
      let isTick = true
      const swap = Effect.suspend(() => {
        isTick = !isTick
        return Effect.all([app.set("tick", { hidden: !isTick }), app.set("Tock", { hidden: isTick })])
      })
      yield* every(100, swap)
      const waits = [all([tick, tock]), all([not(tick), not(tock)]), not(any({ tick, tock }))].map((condition) =>
        Effect.isSuccess(wait(condition, { timeout: 2000 })),
      )
      expect(yield* finish(slowText(costMs)(Effect.all(waits, { concurrency: 3 })), 5000)).toEqual([
        false,
        false,
        false,
      ])
    })(),
  )

  it.effect(
    "do not keep two others that stay from being there together",
    scripted(function* () {
      const app = yield* launch(label("tick", "Tick"), button("Tock"), label("clock", ""))
      yield* every(
        20,
        Effect.flatMap(Clock.currentTimeMillis, (now) => app.set("clock", { title: `${now}` })),
      )
      expect(yield* slowText(110)(ending(all([tick, tock])))).toBeLessThan(500)
    }),
  )
})

describe("settled", () => {
  const slow = tampered((desktop) => ({ tree: (w, q) => Effect.delay(desktop.tree(w, q), 20) }))
  const blink = (app, change, back) => Effect.zipRight(app.set("a", change), Effect.delay(app.set("a", back), 10))

  it.effect.each([
    [{ title: "Busy" }, { title: "Idle" }],
    [{ hidden: true }, { hidden: false }],
  ])("is not fooled by a blink that no read sees: %j", ([change, back]) =>
    scripted(function* () {
      const app = yield* launch(label("a", "Idle"), { role: "group", title: "Calm", children: [label("b", "Still")] })
      yield* every(240, blink(app, change, back), 20)
      const beside = Until.settled({ ...editor, scope: { role: "group", title: "Calm" } })
      const waits = [Until.settled(editor), beside].map((each) => Effect.isSuccess(wait(each, { timeout: 2000 })))
      expect(yield* finish(slow(Effect.all(waits, { concurrency: 2 })))).toEqual([false, true])
    })(),
  )

  it.effect(
    "holds through hints that change nothing",
    scripted(function* () {
      const app = yield* launch(label("a", "Idle"))
      yield* every(70, app.set("a", { title: "Idle" }))
      expect(yield* ending(Until.settled(editor))).toBe(300)
    }),
  )
})

describe("a budget", () => {
  const slowToClean = (cleaned) =>
    Effect.ensuring(
      Effect.never,
      Effect.delay(
        Effect.sync(() => cleaned.push("done")),
        200,
      ),
    )

  it.effect.each([
    ["a step", (step) => Budget.within("5 seconds")(step)],
    ["a condition's check", (step) => wait(own(step))],
  ])("that is interrupted waits for the finalizers of %s", ([_, run]) =>
    Effect.gen(function* () {
      const cleaned = []
      const fiber = yield* Effect.fork(run(slowToClean(cleaned)))
      yield* TestClock.adjust(100)
      expect(yield* finish(Effect.map(Fiber.interrupt(fiber), () => [...cleaned]))).toEqual(["done"])
    }),
  )

  it.effect("that is overrun could not tell, and lets finalizers finish", () =>
    Effect.gen(function* () {
      const cleaned = []
      const overrun = Effect.flip(Budget.within("5 seconds")(slowToClean(cleaned)))
      const ended = Effect.map(overrun, (timeout) => [...reasons(timeout), ...cleaned])
      expect(yield* finish(ended)).toEqual(["truncated_deadline", "done"])
    }),
  )
})

it.effect(
  "a branch named #2 does not displace the second, unnamed one",
  scripted(function* () {
    yield* launch(label("a", "Here"))
    const has = (text, more = {}) => ({ ...editor, until: "text_contains", text, ...more })
    const run = (step) => call("desktop_workflow", { timeout_ms: 0, steps: [step] })
    expect((yield* run({ all: [has("Here"), has("Missing"), has("Here", { name: "#2" })] })).status).toBe("timed_out")
    expect((yield* run({ any: [has("Missing"), has("Here"), has("Missing", { name: "#2" })] })).status).toBe("matched")
  }),
)

describe("a dialog", () => {
  it.effect.each([{ gap: "no_accessibility" }, { unpublished: "no_accessibility" }])(
    "that comes back with no buttons says why: %j",
    (blind) =>
      scripted(function* () {
        const app = yield* launch()
        yield* app.open({ title: "Open File", dialogOf: "main", children: [{ role: "group", ...blind }] })
        const waited = yield* finish(waitFor({ until: "dialog_appears" }))
        for (const result of [waited, yield* call("desktop_dialog", editor)]) {
          expect((result.match ?? result).dialogs).toMatchObject([{ buttons: [] }])
          expect(result).toMatchObject({
            gaps: [{ reason: "no_accessibility" }],
            note: expect.stringContaining("may be incomplete"),
          })
        }
      })(),
  )

  it.effect(
    "that is modal keeps what is behind it from being pressed, or from being a rival",
    scripted(function* () {
      const app = yield* launch(button("Delete"), button("Cancel", { id: "behind" }))
      const { elements, snapshot_id } = yield* call("desktop_inspect", editor)
      const byId = { snapshot: snapshot_id, element_id: elements.find(({ title }) => title === "Delete").id }
      const click = (title) => call("desktop_click", { ...editor, element: aButton(title), timeout_ms: 0 })
      const expectBlocked = Effect.gen(function* () {
        for (const refused of [click("Delete"), call("desktop_click", byId)]) {
          expect((yield* Effect.flip(refused)).message).toMatch(/^Nothing was done.*behind the modal dialog "Sure\?"/)
        }
        yield* click("Cancel")
      })
      yield* app.open({ id: "ask", title: "Sure?", dialogOf: "main", children: [button("Cancel", { id: "native" })] })
      yield* expectBlocked
      yield* app.remove("ask")
      const children = [button("Cancel", { id: "drawn" })]
      yield* app.add("main", { role: "dialog", title: "Sure?", modal: true, children })
      yield* expectBlocked
      expect(yield* app.presses).toEqual(["native", "drawn"])
    }),
  )
})
