import { describe, expect, it } from "@effect/vitest"
import { Budget, Condition, Until, wait } from "deskwait"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Option from "effect/Option"
import * as Schedule from "effect/Schedule"
import * as Stream from "effect/Stream"
import * as TestClock from "effect/TestClock"
import { aButton, button, editor, finish, later, launch, reasons, scripted, tampered, waitFor } from "./support.js"

/** A condition that never holds, and the times of its looks. */
const watched = (options: { hints?; costMs? } = {}) => {
  const times: Array<number> = []
  const check = Clock.currentTimeMillis.pipe(
    Effect.tap((now) => times.push(now)),
    Effect.tap(() => options.costMs && Effect.sleep(options.costMs)),
    Effect.as(Option.none()),
  )
  return { times, condition: Condition.make({ description: "never", check, hints: options.hints }) }
}

const hintsAt = (...times) =>
  Stream.mergeAll(
    times.map((ms) => Stream.fromEffect(Effect.sleep(ms))),
    { concurrency: "unbounded" },
  )

const saveAppears = { until: "element_appears", element: aButton("Save"), inspect: false }

describe("pace", () => {
  it.effect("looks at once, backs off from 200 ms by half up to 2 s, and looks last at the 10 s default", () =>
    Effect.gen(function* () {
      const { condition, times } = watched()
      const timeout = yield* finish(Effect.flip(wait(condition)))
      expect(times).toEqual(
        [0, 200, 500, 950, 1625, 2637, 4155, 6155, 8155, 10_000].map((ms) => expect.closeTo(ms, -0.7)),
      )
      expect(timeout).toMatchObject({ _tag: "WaitTimeout", elapsedMs: 10_000, polls: 10, gaps: [] })
    }),
  )

  it.effect("takes one look with a timeout of zero", () =>
    Effect.gen(function* () {
      const { condition, times } = watched()
      yield* Effect.flip(wait(condition, { timeout: 0 }))
      expect(times).toEqual([0])
    }),
  )

  it.effect("follows a caller's schedule, and still looks at the deadline once that has ended", () =>
    Effect.gen(function* () {
      const { condition, times } = watched()
      const schedule = Schedule.intersect(Schedule.spaced(100), Schedule.recurs(2))
      yield* finish(Effect.flip(wait(condition, { timeout: 1000, schedule })))
      expect(times).toEqual([0, 100, 200, 1000])
    }),
  )

  it.effect("looks at once on a hint, which does not advance the backoff", () =>
    Effect.gen(function* () {
      const { condition, times } = watched({ hints: hintsAt(50, 120) })
      yield* finish(Effect.flip(wait(condition, { timeout: 1000 })))
      expect(times).toEqual([0, 50, 120, 200, 500, 950, 1000])
    }),
  )

  it.effect("does not lose a hint that arrives during a look", () =>
    Effect.gen(function* () {
      const { condition, times } = watched({ hints: hintsAt(230), costMs: 50 })
      yield* finish(Effect.flip(wait(condition, { timeout: 600 })))
      // Listening starts after the first look, so the hint comes at 280 ms, in the look that began at 250.
      expect(times.slice(0, 3)).toEqual([0, 250, 300])
    }),
  )

  it.effect("rests as long as a look takes under a flood of hints", () =>
    Effect.gen(function* () {
      const { condition, times } = watched({ hints: Stream.tick(20), costMs: 100 })
      yield* finish(Effect.flip(wait(condition, { timeout: 2000, schedule: Schedule.stop })), 2200)
      expect(times.slice(0, 7)).toEqual([0, 100, 200, 300, 500, 700, 900])
    }),
  )

  it.effect(
    "sees a change that falls between the first look and the subscription",
    scripted(function* () {
      const app = yield* launch()
      const lateToListen = tampered((desktop) => ({
        changes: (topic) => Stream.unwrap(Effect.as(Effect.sleep(30), desktop.changes(topic))),
      }))
      yield* later(10, app.add("main", button("Save")))
      expect(yield* finish(lateToListen(waitFor(saveAppears)))).toMatchObject({ status: "matched", elapsed_ms: 30 })
    }),
  )

  it.effect(
    "finds a change on its schedule when the toolkit is silent",
    scripted(
      function* () {
        const app = yield* launch()
        yield* later(600, app.add("main", button("Save")))
        expect(yield* finish(waitFor(saveAppears))).toMatchObject({ status: "matched", elapsed_ms: 950, polls: 4 })
      },
      { hints: false },
    ),
  )
})

describe("deadlines", () => {
  it.effect("ignores a wall clock that jumps an hour", () =>
    Effect.gen(function* () {
      const clock = yield* Effect.clock
      let offset = 0
      const jumping = Object.create(clock, {
        currentTimeMillis: { value: Effect.map(clock.currentTimeMillis, (ms) => ms + offset) },
        unsafeCurrentTimeMillis: { value: () => clock.unsafeCurrentTimeMillis() + offset },
      })
      yield* later(
        700,
        Effect.sync(() => (offset = 3_600_000)),
      )
      const timeout = yield* finish(
        Effect.flip(Effect.withClock(wait(watched().condition, { timeout: 2000 }), jumping)),
      )
      expect(timeout).toMatchObject({ elapsedMs: 2000, polls: 6 })
    }),
  )

  it.effect(
    "ends within 2 s of the deadline, as unknown, when a read never returns and can't be interrupted",
    scripted(function* () {
      yield* launch()
      const stuck = tampered(() => ({
        tree: () => Effect.uninterruptible(Effect.andThen(Effect.sleep(30_000), Effect.interrupt)),
      }))
      const result = yield* finish(
        stuck(waitFor({ until: "element_gone", element: aButton("Save"), timeout_ms: 2000 })),
      )
      expect(result.status).toBe("timed_out")
      expect(result.elapsed_ms).toBeLessThanOrEqual(4000)
      expect(reasons(result)).toEqual(["truncated_deadline"])
    }),
  )

  it.effect("refuses a timeout above 45 s, unless the cap is raised", () =>
    Effect.gen(function* () {
      const long = wait(watched().condition, { timeout: "46 seconds", schedule: Schedule.stop })
      expect(yield* Effect.flip(long)).toMatchObject({ reason: "invalid_request" })
      const raised = Effect.provide(long, Budget.maxTimeout("1 minute"))
      expect(yield* finish(Effect.flip(raised))).toMatchObject({ _tag: "WaitTimeout", elapsedMs: 46_000 })
    }),
  )

  it.effect(
    "gives a step with no timeout what is left of the budget, and clips one that asks for more",
    scripted(function* () {
      const app = yield* launch()
      yield* later(12_000, app.add("main", button("Save")))
      const steps = (options) =>
        wait(Until.elementAppears(editor, aButton("Save"))).pipe(
          Effect.andThen(wait(Until.appQuit(editor), options)),
          Budget.within("30 seconds"),
          Effect.flip,
        )
      const timeouts = yield* finish(Effect.all([steps({}), steps({ timeout: "40 seconds" })], { concurrency: 2 }))
      expect(timeouts).toMatchObject([{ elapsedMs: 18_000 }, { elapsedMs: 18_000 }])
    }),
  )

  it.effect("interrupts whatever still runs 10 s past a budget", () =>
    Effect.gen(function* () {
      const overrun = Effect.flip(Budget.within("5 seconds")(Effect.never))
      const [timeout, endedAt] = yield* finish(Effect.zip(overrun, Clock.currentTimeMillis))
      expect([timeout._tag, endedAt]).toEqual(["WaitTimeout", 15_000])
    }),
  )
})

describe("sharing", () => {
  const counting = (counts) =>
    tampered((desktop) => ({
      tree: (window, query) =>
        Effect.sync(() => counts.reads++).pipe(
          Effect.zipRight(Effect.zipLeft(desktop.tree(window, query), Effect.sleep(5))),
          Effect.onInterrupt(() => Effect.sync(() => counts.interrupted++)),
        ),
      changes: (topic) =>
        Stream.ensuring(
          Stream.onStart(
            desktop.changes(topic),
            Effect.sync(() => counts.listening++),
          ),
          Effect.sync(() => counts.listening--),
        ),
    }))

  const costOf = (waits) =>
    Effect.gen(function* () {
      const counts = { reads: 0, interrupted: 0, listening: 0 }
      const each = (_, index) => waitFor({ ...saveAppears, element: aButton(`Save ${index}`), timeout_ms: 3000 })
      const fiber = yield* Effect.fork(
        counting(counts)(Effect.all(Array.from({ length: waits }, each), { concurrency: "unbounded" })),
      )
      yield* TestClock.adjust(100)
      const [first, listening] = [counts.reads, counts.listening]
      yield* TestClock.adjust(3000)
      yield* Fiber.join(fiber)
      return { reads: counts.reads - first, listening }
    })

  it.effect(
    "fifty waits on one window share their reads and subscriptions",
    scripted(function* () {
      yield* launch()
      const [one, fifty] = [yield* costOf(1), yield* costOf(50)]
      expect(one.reads).toBeGreaterThan(4)
      expect(fifty.reads).toBeLessThanOrEqual(2 * one.reads)
      expect(fifty.listening).toBe(one.listening)
    }),
  )

  it.effect(
    "a first look never uses a read that began before it",
    scripted(function* () {
      const app = yield* launch(button("Save"))
      const slow = tampered((desktop) => ({ tree: (w, q) => Effect.zipLeft(desktop.tree(w, q), Effect.sleep(100)) }))
      const late = Effect.delay(Effect.zipRight(app.remove("Save"), waitFor({ ...saveAppears, timeout_ms: 0 })), 50)
      const results = yield* finish(slow(Effect.all([waitFor(saveAppears), late], { concurrency: 2 })))
      expect(results.map(({ status }) => status)).toEqual(["matched", "timed_out"])
    }),
  )

  it.effect(
    "a wait is neither hurried nor held up by the read of another",
    scripted(function* () {
      yield* launch(button("Open"))
      const cut = { root: undefined, gaps: [{ reason: "truncated_deadline", detail: "too slow" }] }
      const slowWhole = (costMs) =>
        tampered((desktop) => ({
          tree: (window, query) => {
            if (query.roles) return desktop.tree(window, query)
            return Effect.delay(
              query.withinMs < costMs ? Effect.succeed(cut) : desktop.tree(window, query),
              Math.min(costMs, query.withinMs),
            )
          },
        }))
      const text = (timeout_ms) => waitFor({ until: "text_contains", text: "Save", timeout_ms })
      const impatient = waitFor({ ...saveAppears, timeout_ms: 0 })
      const race = (costMs, ...waits) => finish(slowWhole(costMs)(Effect.all(waits, { concurrency: 2 })))
      for (const results of [yield* race(1000, impatient, text(0)), yield* race(5000, text(10_000), impatient)]) {
        expect(results.filter(({ until }) => until === "element_appears")).toMatchObject([{ gaps: [] }])
      }
      expect((yield* race(1000, impatient, text(0)))[1].gaps).toEqual([])
    }),
  )

  it.effect(
    "cancelling a wait stops its read and its listening",
    scripted(function* () {
      yield* launch()
      const counts = { reads: 0, interrupted: 0, listening: 0 }
      const fiber = yield* Effect.fork(counting(counts)(waitFor(saveAppears)))
      yield* TestClock.adjust(207)
      expect(counts.listening).toBeGreaterThan(0)
      yield* Fiber.interrupt(fiber)
      const { reads } = counts
      yield* TestClock.adjust(20_000)
      expect(counts).toEqual({ reads, interrupted: 1, listening: 0 })
    }),
  )
})

it.effect(
  "an element that the last search misses, and the search for near misses then sees, is a match",
  scripted(function* () {
    const app = yield* launch()
    let searches = 0
    const lagging = tampered(({ tree }) => ({
      tree: (window, query) =>
        Effect.tap(tree(window, query), () => query.roles && ++searches === 1 && app.add("main", button("Save"))),
    }))
    const request = { until: "element_appears", element: aButton("Save"), timeout_ms: 0, inspect: false }
    expect(yield* finish(lagging(waitFor(request)))).toMatchObject({ status: "matched", polls: 1 })
  }),
)
