import { describe, expect, it } from "@effect/vitest"
import { Condition, Read, wait } from "deskwait"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Option from "effect/Option"
import * as Schedule from "effect/Schedule"
import { call, editor, finish, label, later, launch, reasons, scripted, tampered, waitFor } from "./support.js"

/** When synthetic fingerprints settle, under a 5 s ceiling. An undefined one is a failed read. */
const settlesAt = (fingerprintAt, { quietMs = 300, costMs = 0 } = {}) => {
  const check = Effect.zipLeft(Clock.currentTimeMillis, costMs ? Effect.sleep(costMs) : Effect.void).pipe(
    Effect.map((now) => Option.fromNullable(fingerprintAt(now))),
  )
  const stable = Condition.make({ description: "read", check }).pipe(
    Condition.stableFor(quietMs, { by: (print) => print }),
  )
  return wait(stable, { timeout: 5000, schedule: Schedule.spaced(100) }).pipe(
    Effect.zipRight(Clock.currentTimeMillis),
    Effect.catchTag("WaitTimeout", ({ elapsedMs, gaps }) => Effect.succeed({ notAfter: elapsedMs, gaps })),
    finish,
  )
}

const never = { notAfter: 5000, gaps: [] }

it.effect.each([
  ["still", () => "a", {}, 300],
  ["loading, then stopping", (now) => Math.min(now, 2000), {}, 2300],
  ["a blip", (now) => (now === 200 ? "b" : "a"), {}, 600],
  ["never stopping", (now) => now, {}, never],
  ["a quiet period longer than the ceiling", () => "a", { quietMs: 6000 }, never],
  ["a failed read is not quiet", (now) => (now === 200 ? undefined : "a"), {}, 600],
  ["reads that always fail", () => undefined, {}, never],
  ["time inside a slow read is not quiet", () => "a", { costMs: 400 }, 1100],
])("the stability check: %s", ([_, fingerprintAt, options, expected]) =>
  Effect.map(settlesAt(fingerprintAt, options), (actual) => expect(actual).toEqual(expected)),
)

const tick = (app, untilMs) =>
  Effect.flatMap(Clock.currentTimeMillis, (now) => app.set("clock", { title: `At ${now}` })).pipe(
    Effect.repeat({ schedule: Schedule.spaced(250), times: untilMs / 250 }),
    Effect.fork,
  )

describe("get_app_state", () => {
  it.effect(
    "reads once the window has been quiet for settle_ms",
    scripted(function* () {
      yield* tick(yield* launch(label("clock", "")), 2000)
      const result = yield* finish(Read.app(editor).getAXState({ settleMs: 300 }))
      expect(result).toMatchObject({ settle: { settled: true, waited_ms: 2300 }, note: "Settled after 2300 ms." })
      expect(result.state).toContain('static_text "At 2000"')
    }),
  )

  it.effect(
    "reads after 5 s regardless, and says what kept changing",
    scripted(function* () {
      yield* tick(yield* launch(label("clock", "")), 6000)
      const { note, settle } = yield* finish(call("get_app_state", { ...editor, settle_ms: 300 }))
      expect(settle).toEqual({ settled: false, waited_ms: 5000 })
      expect(note).toMatch(/^Not settled after 5000 ms: static_text "At \d+" changed/)
    }),
  )

  it.effect(
    "lowers settle_ms to 2,000, and does not wait without it",
    scripted(function* () {
      yield* launch()
      expect((yield* finish(call("get_app_state", { ...editor, settle_ms: 9000 }))).settle.waited_ms).toBe(2000)
      expect(yield* call("get_app_state", editor)).not.toHaveProperty("settle")
    }),
  )
})

describe("settled", () => {
  it.effect(
    "waits for an element that reports itself busy",
    scripted(function* () {
      const app = yield* launch(label("status", "Loading", { busy: true }))
      yield* later(1000, app.set("status", { busy: false }))
      expect((yield* finish(waitFor({ until: "settled" }))).elapsed_ms).toBe(1300)
    }),
  )

  it.effect(
    "takes a window that moves for still",
    scripted(function* () {
      yield* launch(label("status", "Ready"))
      let x = 0
      const moved = (element) => ({
        ...element,
        bounds: { ...element.bounds, x },
        children: element.children.map(moved),
      })
      const moving = tampered((desktop) => ({
        tree: (w, q) => Effect.map(desktop.tree(w, q), (tree) => ++x && { ...tree, root: moved(tree.root) }),
      }))
      expect((yield* finish(moving(waitFor({ until: "settled" })))).elapsed_ms).toBe(300)
    }),
  )

  it.effect.each([
    ["truncated_count", "matched"],
    ["no_accessibility", "timed_out"],
  ])("reports its gap: %s", ([gap, status]) =>
    scripted(function* () {
      yield* launch({ role: "document", gap })
      const result = yield* finish(waitFor({ until: "settled", timeout_ms: 600 }))
      expect([result.status, ...reasons(result)]).toEqual([status, gap])
    })(),
  )

  it.effect(
    "says how little a splash screen holds, while a text with settle_ms waits for the content",
    scripted(function* () {
      const app = yield* launch()
      yield* later(1000, app.add("main", label("a", "Inbox")))
      yield* later(1200, app.add("main", label("b", "First message")))
      const waits = [waitFor({ until: "settled" }), waitFor({ until: "text_contains", text: "Inbox", settle_ms: 300 })]
      expect(yield* finish(Effect.all(waits, { concurrency: 2 }))).toMatchObject([
        { elapsed_ms: 300, match: { element_count: 1 } },
        { elapsed_ms: 1500, settle: { settled: true, waited_ms: 500 } },
      ])
    }),
  )

  it.effect(
    "after another condition stays inside its timeout, and the match stands",
    scripted(function* () {
      yield* tick(yield* launch(label("clock", "")), 3000)
      const result = yield* finish(waitFor({ until: "window_appears", settle_ms: 300, timeout_ms: 1000 }))
      expect(result).toMatchObject({ status: "matched", settle: { settled: false, waited_ms: 1000 } })
    }),
  )
})
