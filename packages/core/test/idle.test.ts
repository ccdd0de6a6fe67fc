import { describe, expect, it } from "@effect/vitest"
import { Until } from "deskwait"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Schedule from "effect/Schedule"
import { aButton, button, ending, later, launch, scripted, tampered } from "./support.js"

const unannounced = (body) => scripted(body, { hints: false })

/** A backend that says that the app last worked at `workedAt(now)`. The times of its reads of trees are logged. */
const working = (workedAt, reads = []) =>
  tampered((desktop) => ({
    idleMs: () => Effect.map(Clock.currentTimeMillis, (now) => now - workedAt(now)),
    tree: (window, query) =>
      Effect.zipRight(
        Effect.map(Clock.currentTimeMillis, (now) => reads.at(-1) === now || reads.push(now)),
        desktop.tree(window, query),
      ),
  }))

const never = () => -1
const onceAt = (ms) => (now) => (now < ms ? -1 : ms)
const everyLook = [0, 200, 500, 950, 1625, 2638, 4157, 6157, 8157, 10_000]

describe("an idle app", () => {
  it.effect.each([
    ["an element", (app) => Until.elementAppears(app, aButton("Save"))],
    ["a text", (app) => Until.textContains(app, "Save")],
    ["a dialog", (app) => Until.dialogAppears(app)],
  ])("is searched for %s at the start, after 5 s and at the deadline", ([, condition]) =>
    unannounced(function* () {
      const app = yield* launch(button("Open"))
      const reads = []
      expect(yield* working(never, reads)(ending(condition(app)))).toEqual([])
      expect(reads).toEqual([0, 6157, 10_000])
    })(),
  )

  it.effect(
    "is searched at the next look once it has worked",
    unannounced(function* () {
      const app = yield* launch()
      yield* later(1000, app.add("main", button("Save")))
      expect(yield* working(onceAt(1000))(ending(Until.elementAppears(app, aButton("Save"))))).toBe(1625)
    }),
  )

  it.effect.each([
    [10_000, 6157],
    [3000, 3000],
  ])("whose work went unnoticed is only found late: %j", ([timeout, foundAt]) =>
    unannounced(function* () {
      const app = yield* launch()
      yield* later(100, app.add("main", button("Save")))
      expect(yield* working(never)(ending(Until.elementAppears(app, aButton("Save")), { timeout }))).toBe(foundAt)
    })(),
  )

  it.effect(
    "is searched as soon as a hint tells of a new window",
    scripted(function* () {
      const app = yield* launch()
      yield* later(1000, app.open({ title: "Other", children: [button("Save")] }))
      expect(yield* working(never)(ending(Until.elementAppears(app, aButton("Save"))))).toBe(1000)
    }),
  )

  it.effect(
    "has its windows listed no more often than it is searched",
    unannounced(function* () {
      const app = yield* launch()
      const listings = []
      const note = Effect.map(Clock.currentTimeMillis, (now) => listings.push(now))
      const listed = tampered(({ windows }) => ({ windows: (...query) => Effect.zipRight(note, windows(...query)) }))
      yield* working(never)(listed(ending(Until.elementAppears(app, aButton("Save")))))
      expect(listings).toEqual([0, 6157, 10_000])
    }),
  )

  it.effect(
    "is searched again after a read that failed",
    unannounced(function* () {
      const app = yield* launch(button("Save"))
      yield* app.setFrozen(true)
      yield* later(1000, app.setFrozen(false))
      expect(yield* working(never)(ending(Until.elementAppears(app, aButton("Save"))))).toBe(1625)
    }),
  )

  it.effect(
    "is read at every look of a wait for absence",
    unannounced(function* () {
      const app = yield* launch(button("Save"))
      const reads = []
      yield* working(never, reads)(ending(Until.elementGone(app, aButton("Save"))))
      expect(reads).toEqual(everyLook)
    }),
  )

  it.effect(
    "is read at every look of the caller's own schedule",
    unannounced(function* () {
      const app = yield* launch()
      const reads = []
      const options = { schedule: Schedule.spaced(1000), timeout: 3000 }
      yield* working(never, reads)(ending(Until.elementAppears(app, aButton("Save")), options))
      expect(reads).toEqual([0, 1000, 2000, 3000])
    }),
  )
})

it.effect(
  "an app that keeps working is searched at every look",
  unannounced(function* () {
    const app = yield* launch()
    const reads = []
    yield* working((now) => now, reads)(ending(Until.elementAppears(app, aButton("Save"))))
    expect(reads).toEqual(everyLook)
  }),
)
