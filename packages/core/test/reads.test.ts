import { describe, expect, it } from "@effect/vitest"
import { Act, Actions, Read } from "deskwait"
import { TestDesktop } from "deskwait/testing"
import { Tools } from "deskwait/tools"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as fc from "effect/FastCheck"
import * as Rec from "effect/Record"
import * as TestClock from "effect/TestClock"
import { onStoppedClock } from "../../../test/support/stopped-clock.js"
import {
  aButton,
  button,
  call,
  editor,
  finish,
  label,
  later,
  launch,
  reasons,
  scripted,
  seeded,
  tampered,
  waitFor,
} from "./support.js"

const saveAppears = { ...editor, until: "element_appears", element: aButton("Save") }

describe("the inspection after element_appears", () => {
  const photographer = (times) =>
    tampered((desktop) => ({
      capture: (...args) =>
        Effect.zipRight(
          Effect.map(Clock.currentTimeMillis, (now) => times.push(now)),
          desktop.capture(...args),
        ),
    }))

  it.effect(
    "takes its one screenshot after the match, and none while polling, on a timeout or with inspect: false",
    scripted(function* () {
      const app = yield* launch()
      const times = []
      yield* later(3000, app.add("main", button("Save")))
      const calls = [{}, { inspect: false }, { timeout_ms: 2000 }].map((more) =>
        Tools.desktop_wait.call({ ...saveAppears, ...more }),
      )
      const answers = yield* finish(photographer(times)(Effect.all(calls, { concurrency: 3 })))
      expect(answers[0].result.polls).toBeGreaterThan(5)
      expect(times).toEqual([3000])
      expect(answers.map(({ image }) => image !== undefined)).toEqual([true, false, false])
    }),
  )

  it.effect(
    "notes a failed screenshot, and still gives the ids",
    scripted(function* () {
      yield* launch(button("Save"))
      const blind = tampered(() => ({
        capture: () => Effect.succeed({ gaps: [{ reason: "obscured", detail: "it is minimized" }] }),
      }))
      expect(yield* blind(waitFor(saveAppears))).toMatchObject({
        inspection: { snapshot_id: expect.any(String), elements: [{ id: 2, title: "Save" }] },
        note: "There is no screenshot: it is minimized.",
      })
    }),
  )

  it.effect.each(["vanished", "hung"])("has no snapshot, and says what to do, when the match has %s", (fate) =>
    scripted(function* () {
      const app = yield* launch(button("Save"))
      const mishap = fate === "hung" ? Effect.never : app.remove("Save")
      const unlucky = tampered((desktop) => ({
        tree: (w, query) =>
          Effect.zipRight(query.roles || query.rootOnly ? Effect.void : mishap, desktop.tree(w, query)),
      }))
      const [result, endedAt] = yield* finish(Effect.zip(unlucky(waitFor(saveAppears)), Clock.currentTimeMillis))
      expect(result).toMatchObject({ status: "matched", inspection: { snapshot_id: null, elements: [] } })
      expect(result.note).toContain("inspect with a scope before acting")
      expect(endedAt).toBeLessThanOrEqual(10_000)
    })(),
  )
})

describe("snapshots", () => {
  const take = Effect.map(Read.inspect(editor, { screenshot: false }), ({ snapshot_id }) => ({
    snapshot: snapshot_id,
    element_id: 2,
  }))
  const outcome = (subject) =>
    Effect.match(Act.click(subject), { onSuccess: () => "pressed", onFailure: ({ reason }) => reason })

  it.effect(
    "are the last 64, for 10 minutes, and hold their refs no longer",
    scripted(function* () {
      yield* launch(button("Save"))
      let retained = 0
      const counting = tampered(() => ({
        retain: () =>
          Effect.acquireRelease(
            Effect.sync(() => retained++),
            () => Effect.sync(() => retained--),
          ),
      }))
      yield* counting(
        Effect.gen(function* () {
          const [first, second] = yield* Effect.replicateEffect(take, 65)
          expect([yield* outcome(first), yield* outcome(second), retained]).toEqual(["stale_snapshot", "pressed", 64])
          yield* TestClock.adjust("601 seconds")
          expect([yield* outcome(second), retained]).toEqual(["stale_snapshot", 0])
        }),
      )
    }),
  )
})

it.effect(
  "a scope from a snapshot is gone with its window, but not for another app",
  scripted(function* () {
    const app = yield* launch({ role: "toolbar", children: [button("Save")] })
    const scope = { snapshot: (yield* Read.inspect(editor)).snapshot_id, element: 2 }
    const saveGone = { ...saveAppears, until: "element_gone", scope, timeout_ms: 0 }
    yield* (yield* TestDesktop).launch({ name: "other", windows: [{ title: "Other" }] })
    expect(reasons(yield* waitFor({ ...saveGone, app: "other" }))).toEqual(["scope_missing"])
    yield* app.open({ title: "Second" })
    yield* app.remove("main")
    expect((yield* waitFor(saveGone)).match.reason).toBe("window_closed")
  }),
)

describe("limits", () => {
  it.effect(
    "a read's text is cut at 96,000 bytes, with a gap, and never inside a character",
    scripted(function* () {
      yield* launch({ role: "text_area", value: `x${"😀".repeat(30_000)}` })
      const result = yield* Read.text(editor)
      expect([Buffer.byteLength(result.text), result.text.isWellFormed(), ...reasons(result)]).toEqual([
        95_997,
        true,
        "truncated_text",
      ])
    }),
  )

  it.effect(
    "a wait's text is cut to 4,000 characters around what matters, and says so",
    scripted(function* () {
      const filler = "lorem ".repeat(5000)
      yield* launch({ role: "text_area", value: `${filler}needle${filler}` })
      const found = yield* waitFor({ until: "text_contains", text: "needle" })
      expect(found.match).toEqual({ text: expect.stringMatching(/^(?=.*needle).{4000}$/), is_cut: true })
      const changed = yield* waitFor({ until: "text_changes", from: "lorem ".repeat(1000) })
      expect([changed.match.before.length, changed.match.text.length, changed.match.is_cut]).toEqual([4000, 4000, true])
    }),
  )
})

describe("a read's target", () => {
  it.effect(
    "is the front window, but not a nameless popup over it",
    scripted(function* () {
      const app = yield* launch(label("body", "Document"))
      yield* app.open({ title: "", children: [label("hint", "Completion")] })
      yield* (yield* TestDesktop).launch({ name: "other" })
      expect((yield* Read.text(editor)).text).toBe("Document")
    }),
  )

  it.effect(
    "can be passed to a function that gives it a key as well",
    scripted(function* () {
      yield* launch(label("body", "Document"))
      const { notes } = yield* Effect.all(Rec.map({ notes: editor }, Read.text))
      expect(notes.text).toBe("Document")
    }),
  )

  it.effect(
    "is not_found when it is certainly missing, with the next step",
    scripted(function* () {
      yield* launch()
      const missing = [
        { app: "Editr" },
        { ...editor, title: "notes" },
        { ...editor, scope: { role: "list", any: true } },
      ]
      const errors = yield* Effect.forEach(missing, (target) => Effect.flip(Read.text(target)))
      expect(errors.map(({ message, reason }) => `${reason}: ${message}`)).toEqual([
        'not_found: Nothing to read: Editr is not running. It was never seen, so the name may be a typo. The closest is "editor" (a close spelling).',
        'not_found: Nothing to read: editor has no window titled "notes", only "Notes".',
        "not_found: Nothing to read: the scope (list) can't be found.",
      ])
    }),
  )

  it.effect(
    "is a gap when it could not be looked for",
    scripted(function* () {
      yield* (yield* launch()).setFrozen(true)
      expect(reasons(yield* Read.text(editor))).toEqual(["unresponsive"])
      expect(yield* Read.inspect(editor)).toMatchObject({ snapshot_id: null, gaps: [{ reason: "unresponsive" }] })
    }),
  )
})

const awkward = fc.string({
  unit: fc.constantFrom(..."aZ5 \"'\\\n\r\t\u001b\u0085\u009b\u00a0\u200e\u202e\u2028\u2019\u2026\u0301\ufeff😀"),
  maxLength: 8,
})

it.live.prop(
  "any label that is printed matches when it is sent back, and forges no line of state",
  [awkward, awkward],
  ([before, after]) =>
    scripted(function* () {
      yield* launch(label("one", `${before}x${after}`))
      const { state } = yield* call("get_app_state", editor)
      expect(state).toMatch(/^[^\p{Cc}\u2028]+\n[^\p{Cc}\u2028\u202e]+$/u)
      const printed = [
        (yield* Read.inspect(editor)).elements[1].title,
        JSON.parse(state.match(/static_text (".*") identifier/)[1]),
      ]
      for (const title of printed) {
        const { status } = yield* waitFor({
          until: "element_appears",
          element: { role: "static_text", title },
          timeout_ms: 0,
        })
        expect(status).toBe("matched")
      }
      const { text } = yield* Read.text(editor)
      expect((yield* waitFor({ until: "text_equals", text, timeout_ms: 0 })).status).toBe("matched")
    })().pipe(onStoppedClock),
  seeded,
)

it.effect(
  "typing fails when the app keeps another value, and is not sent again",
  scripted(function* () {
    const app = yield* launch({ id: "age", role: "text_field", title: "Age" })
    let sent = 0
    const perform = () => Effect.suspend(() => ++sent && Effect.as(app.set("age", { value: "0" }), {}))
    const typing = Act.type({ in: app, element: { role: "text_field", title: "Age" } }, "ten")
    const error = yield* finish(Effect.flip(Effect.provideService(typing, Actions, { perform })))
    expect([error.reason, sent]).toEqual(["action_failed", 1])
    expect(error.message).toMatch(/^The text was sent to text_field "Age", but it now holds "0"/)
  }),
)
