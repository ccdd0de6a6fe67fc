import * as OldSchema from "@effect/schema/Schema"
import { describe, expect, it } from "@effect/vitest"
import { Act, Condition, Until, wait } from "deskwait"
import { TestDesktop } from "deskwait/testing"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Schema from "effect/Schema"
import * as Tracer from "effect/Tracer"
import { aButton, button, call, editor, finish, label, later, launch, scripted, timed, waitFor } from "./support.js"

const own = (check, more = {}) => Condition.make({ description: "it is so", check, ...more })
const progress = { role: "progress_bar", any: true }

describe("composing", () => {
  it.effect(
    "any says which branch won, and a hung branch delays no other",
    scripted(function* () {
      const app = yield* launch()
      yield* later(700, app.add("main", label("status", "Saved")))
      const either = Condition.any({ hung: own(Effect.never), saved: Until.textContains(app, "Saved") })
      expect(yield* timed(wait(either))).toEqual([{ branch: "saved", value: "Saved" }, 700])
    }),
  )

  it.effect(
    "any reports each branch's last observation on a timeout",
    scripted(function* () {
      const app = yield* launch(label("status", "Busy"))
      const either = Condition.any({ saved: Until.textContains(app, "Saved"), asked: Until.dialogAppears(app) })
      const { lastObservation } = yield* Effect.flip(wait(either, { timeout: 0 }))
      expect(lastObservation.branches).toMatchObject({ saved: { text: "Busy" }, asked: { dialogs: [] } })
    }),
  )

  it.effect(
    "all needs its parts to hold at the same time",
    scripted(function* () {
      const app = yield* launch(button("One"))
      yield* later(100, app.remove("One"))
      yield* later(200, app.add("main", button("Two")))
      yield* later(900, app.add("main", button("One")))
      const both = Condition.all([Until.elementAppears(app, aButton("One")), Until.elementAppears(app, aButton("Two"))])
      expect(yield* timed(wait(both))).toMatchObject([[[{ title: "One" }], [{ title: "Two" }]], 900])
    }),
  )

  it.effect(
    "not keeps what could not be seen unknown",
    scripted(function* () {
      const app = yield* launch()
      const noSave = wait(Condition.not(Until.elementAppears(app, aButton("Save"))), { timeout: 0 })
      expect(yield* noSave).toBeUndefined()
      yield* app.setFrozen(true)
      expect((yield* Effect.flip(noSave)).gaps).toMatchObject([{ reason: "unresponsive" }])
    }),
  )

  it.effect.each([
    ["effect/Schema", Condition.decode(Schema.NumberFromString.pipe(Schema.greaterThanOrEqualTo(90)))],
    [
      "@effect/schema",
      Condition.filterMap(
        OldSchema.decodeUnknownOption(OldSchema.NumberFromString.pipe(OldSchema.greaterThanOrEqualTo(90))),
      ),
    ],
  ])("a schema from %s is a condition that yields its value", ([_, atLeast90]) =>
    scripted(function* () {
      const app = yield* launch({ id: "bar", role: "progress_bar", value: "10" })
      yield* later(100, app.set("bar", { value: "89" }))
      yield* later(400, app.set("bar", { value: "93" }))
      expect(yield* timed(wait(Until.text(app, progress).pipe(atLeast90)))).toEqual([93, 400])
    })(),
  )

  it.effect(
    "changed compares plain data by its content",
    scripted(function* () {
      const app = yield* launch()
      yield* later(1000, app.set("main", { title: "Notes (edited)" }))
      const [{ after, before }, at] = yield* timed(wait(Until.windowAppears(app).pipe(Condition.changed())))
      expect([before[0].window_title, after[0].window_title, at]).toEqual(["Notes", "Notes (edited)", 1000])
    }),
  )

  it.effect(
    "stableFor starts again after a break, and running out of time is a plain timeout",
    scripted(function* () {
      const app = yield* launch(button("Save"))
      yield* later(300, app.set("Save", { hidden: true }))
      yield* later(350, app.set("Save", { hidden: false }))
      const request = { until: "element_appears", element: aButton("Save"), stable_ms: 500, inspect: false }
      const waits = [waitFor(request), waitFor({ ...request, timeout_ms: 700 })]
      expect(yield* finish(Effect.all(waits, { concurrency: 2 }))).toMatchObject([
        { status: "matched", elapsed_ms: 850 },
        { status: "timed_out", elapsed_ms: 700, gaps: [] },
      ])
    }),
  )

  it.effect("a condition of the user's own fails the wait, or is unknown where it says so", () =>
    Effect.gen(function* () {
      const refused = Effect.fail("connection refused")
      expect(yield* Effect.flip(wait(own(refused)))).toBe("connection refused")
      const down = Condition.not(own(refused, { unknownWhen: (error) => error }))
      expect((yield* Effect.flip(wait(down, { timeout: 0 }))).gaps).toMatchObject([{ detail: "connection refused" }])
      expect(yield* wait(own(Effect.succeed(Option.some(200))))).toBe(200)
    }),
  )

  it.effect(
    "the library refuses what a request would refuse",
    scripted(function* () {
      const mistakes = [
        Until.elementGone(editor, { role: "buton", any: true }),
        Until.appQuit({}),
        Until.textGone(editor, " "),
      ]
      for (const condition of mistakes) expect((yield* Effect.flip(wait(condition))).reason).toBe("invalid_request")
    }),
  )
})

describe("arming", () => {
  it.effect(
    "takes the baseline before the action, so an instant change is not missed",
    scripted(function* () {
      const app = yield* launch(label("count", "0"))
      const changed = yield* wait(Until.textChanges(app), { after: app.set("count", { title: "1" }) })
      expect(changed).toEqual({ before: "0", text: "1" })
    }),
  )

  it.effect(
    "never matches on the look before the action",
    scripted(function* () {
      const app = yield* launch(label("status", "Saved"))
      const saved = wait(Until.textContains(app, "Saved"), {
        after: app.set("status", { title: "Saving" }),
        timeout: 0,
      })
      expect((yield* Effect.flip(saved))._tag).toBe("WaitTimeout")
    }),
  )

  it.effect(
    "ignores the windows and dialogs that were already there",
    scripted(function* () {
      const app = yield* launch()
      yield* app.open({ id: "old", title: "Old", dialogOf: "main" })
      const after = later(400, app.open({ title: "New", dialogOf: "main" }))
      const [[windows, dialogs], at] = yield* timed(
        wait(Condition.all([Until.windowAppears(app), Until.dialogAppears(app)]), { after }),
      )
      expect([windows, dialogs, at]).toMatchObject([[{ window_title: "New" }], [{ title: "New" }], 400])
    }),
  )

  it.effect(
    "does not take a window or dialog that was already there for gone",
    scripted(function* () {
      const app = yield* launch()
      yield* app.open({ title: "Old", dialogOf: "main" })
      for (const condition of [Until.windowGone(app), Until.dialogGone(app), Condition.not(Until.dialogAppears(app))]) {
        expect((yield* finish(Effect.flip(wait(condition, { after: Effect.void, timeout: 3000 }))))._tag).toBe(
          "WaitTimeout",
        )
      }
    }),
  )

  it.effect(
    "waits out a spinner that shows 150 ms after the click",
    scripted(function* () {
      const app = yield* launch(button("Send"), { id: "spinner", role: "progress_bar", hidden: true })
      const show = (hidden, ms) => Effect.delay(app.set("spinner", { hidden }), ms)
      yield* app.set("Send", { onPress: Effect.zipRight(show(false, 150), show(true, 2000)) })
      const sent = wait(Until.elementGone(app, progress), { after: Act.click({ in: app, element: aButton("Send") }) })
      expect(yield* timed(sent)).toEqual([{ reason: "element_gone", seen: true }, 2150])
    }),
  )

  it.effect.each([
    [10_000, 1000],
    [600, 300],
  ])("gives what never shows 1 s, or half the timeout: %j", ([timeout_ms, elapsed_ms]) =>
    scripted(function* () {
      yield* launch()
      const result = yield* finish(
        waitFor({ until: "element_gone", element: progress, timeout_ms }, { after: Effect.void }),
      )
      expect(result).toMatchObject({ elapsed_ms, match: { seen: false } })
    })(),
  )
})

it.effect("each wait and look is a span, and no span or error holds a password", () =>
  Effect.gen(function* () {
    const real = yield* Effect.tracer
    const spans: Array<Tracer.Span> = []
    const tracer = Tracer.make({
      context: real.context,
      span: (...args) => spans[spans.push(real.span(...args)) - 1],
    })
    const text = "hunter2"
    const said = yield* Effect.gen(function* () {
      yield* launch({ role: "password_field", title: "Password" })
      const element = { role: "text_field", any: true }
      return [
        yield* call("desktop_type", {
          ...editor,
          element,
          text,
          expect: { until: "text_contains", text, timeout_ms: 0 },
        }),
        yield* waitFor({ until: "element_appears", element: { role: "text_field", value: text }, timeout_ms: 0 }),
        (yield* Effect.flip(call("desktop_type", { ...editor, element: aButton("No"), text, timeout_ms: 0 }))).message,
      ]
    }).pipe(Effect.provide(TestDesktop.layer()), Effect.withTracer(tracer))

    expect(said.slice(0, 2)).toMatchObject([{ expect: { status: "timed_out" } }, { status: "timed_out" }])
    expect(spans.map(({ name }) => name)).toEqual(
      expect.arrayContaining(["deskwait.wait", "deskwait.look", "deskwait.type"]),
    )
    expect(JSON.stringify([said, spans.map(({ attributes }) => [...attributes])])).not.toContain(text)
  }),
)
