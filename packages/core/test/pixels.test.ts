import { describe, expect, it } from "@effect/vitest"
import { Condition, Read, Until, wait } from "deskwait"
import { TestDesktop } from "deskwait/testing"
import { Tools } from "deskwait/tools"
import * as Clock from "effect/Clock"
import * as Duration from "effect/Duration"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import * as Baseline from "../src/pixels/Baseline.js"
import { call, editor, ending, finish, label, later, launch, reasons, scripted, tampered, waitFor } from "./support.js"

const canvas = (drawn, id = "canvas") => ({
  id,
  role: "canvas" as const,
  unpublished: "no_accessibility" as const,
  drawn,
})

const size = 40

/** Each box is [x, y, width, height, colour]. */
const pictureOf = (boxes, hidden = []) => {
  const pixels = new Uint32Array(size * size)
  for (const [x, y, width, height, colour = 0xffffff] of boxes) {
    for (let row = y; row < y + height; row++) pixels.fill(colour, row * size + x, row * size + x + width)
  }
  return { width: size, height: size, pixels, scale: 1, hidden }
}

/** Replaces the camera with one that is polled, and shows the boxes for each time. */
const showing = (boxesAt, hidden = []) => {
  const take = () =>
    Effect.map(Clock.currentTimeMillis, (now) => ({ value: pictureOf(boxesAt(now), hidden), gaps: [] }))
  return tampered(() => ({ camera: () => Effect.succeed({ take }) }))
}

/** When a change is first reported within 5 s, from pictures that are taken at this interval, starting at `from`. */
const firstChange = (boxesAt, from, everyMs) => {
  const compare = Baseline.of(pictureOf(boxesAt(from)))
  for (let now = everyMs; now < 5_000; now += everyMs) {
    if (compare(pictureOf(boxesAt(from + now)), now)._tag === "Changed") return now
  }
  return undefined
}

const blinking = (box) => (now) => (now % 1_200 < 800 ? [box] : [])

const carets = {
  "a bar": blinking([5, 5, 1, 16]),
  "a block": blinking([5, 5, 6, 13]),
  "an underline": blinking([5, 20, 8, 2]),
  "a bar that fades": (now) => [[5, 5, 1, 16, 0x010101 * Math.round(127 + 127 * Math.cos(now / 190))]],
}

const motions = {
  "a spinner of three dots": (now) => [[5 + 4 * (Math.floor(now / 130) % 3), 5, 2, 2]],
  "a lamp that blinks": blinking([5, 5, 8, 8]),
  "a bar that grows by a column at a time": (now) => [[0, 5, 1 + Math.floor(now / 400), 12]],
  "one segment of a digit, which stays": (now) => (now < 1_100 ? [[5, 5, 2, 10]] : []),
  "a mark that sweeps along": (now) => [[Math.floor(now / 250) % 30, 5, 1, 12]],
}

const still = Until.settled(editor, { pixels: true, settleMs: 1_400 })
const changed = Until.pixelsChange(editor)

/** Like `ending`, for waits that start together. */
const endingsOf = (conditions, timeout) => {
  const endingOf = (condition) =>
    Effect.match(Effect.timed(wait(condition, { timeout })), {
      onSuccess: ([took]) => Duration.toMillis(took),
      onFailure: reasons,
    })
  return finish(Effect.forEach(conditions, endingOf, { concurrency: "unbounded" }))
}

describe("a caret", () => {
  const outcomes = (boxesAt) =>
    [0, 310, 790, 1_000].flatMap((from) => [50, 210].map((ms) => firstChange(boxesAt, from, ms)))

  it.each(Object.entries(carets))("may be %s", (_, boxesAt) => {
    expect(outcomes(boxesAt)).toEqual(Array(8).fill(undefined))
  })

  it.each(Object.entries(motions))("is not %s", (_, boxesAt) => {
    for (const at of outcomes(boxesAt)) expect(at).toBeLessThan(3_000)
  })

  it.effect(
    "is no change, costs settling no time, and does not show that a window is restless",
    scripted(function* () {
      yield* launch()
      const endings = endingsOf([changed, still, Condition.not(still)], 2_000)
      expect(yield* showing(carets["a block"])(endings)).toEqual([[], 1_400, []])
    }),
  )
})

describe("pixels_change", () => {
  it.effect(
    "holds at once when something is drawn, and says where",
    scripted(function* () {
      const app = yield* launch(canvas("Score 8"))
      yield* later(730, app.set("canvas", { drawn: "Score 9" }))
      expect(yield* finish(waitFor({ until: "pixels_change" }))).toMatchObject({
        elapsed_ms: 730,
        match: { area: { x: 24, y: 16, width: 4, height: 4 } },
      })
    }),
  )

  it.effect(
    "looks only at the scope",
    scripted(function* () {
      const app = yield* launch(canvas("A", "clock"), canvas("A", "plot"))
      yield* later(300, app.set("clock", { drawn: "B" }))
      yield* later(900, app.set("plot", { drawn: "B" }))
      const scope = { role: "canvas", identifier: "plot" }
      expect(yield* finish(waitFor({ until: "pixels_change", scope }))).toMatchObject({
        elapsed_ms: 900,
        match: { area: { x: 0, y: 32 } },
      })
    }),
  )

  it.effect(
    "is unknown while the window is covered, and then compares with what it was before",
    scripted(function* () {
      const app = yield* launch(canvas("A"))
      yield* later(100, app.set("main", { covered: true }))
      expect(yield* ending(changed, { timeout: 500 })).toEqual(["obscured"])
      yield* app.set("main", { covered: false })
      yield* later(100, Effect.zipRight(app.set("main", { covered: true }), app.set("canvas", { drawn: "B" })))
      yield* later(700, app.set("main", { covered: false }))
      expect(yield* ending(changed)).toBe(700)
    }),
  )

  it.effect(
    "does not say that an action changed nothing, if the window could not be seen before it",
    scripted(function* () {
      const app = yield* launch(canvas("A"))
      yield* app.set("main", { covered: true })
      const after = Effect.zipRight(app.set("canvas", { drawn: "B" }), app.set("main", { covered: false }))
      expect(yield* ending(changed, { after, timeout: 500 })).toEqual(["obscured"])
    }),
  )

  it.effect(
    "ignores what a hidden part shows, and finds a change beside it",
    scripted(function* () {
      yield* launch()
      const cover = { reason: "obscured", detail: "covered", box: { x: 0, y: 0, width: 20, height: 40 } }
      const boxesAt = (now) => [[0, 0, 20, 40, now], ...(now >= 400 ? [[25, 5, 9, 9]] : [])]
      expect(yield* showing(boxesAt, [cover])(ending(changed))).toBe(400)
    }),
  )
})

describe("settled with pixels", () => {
  it.effect(
    "waits for both the tree and the picture",
    scripted(function* () {
      const app = yield* launch(label("status", "Ready"), canvas("0"))
      yield* later(220, app.set("status", { focused: true }))
      yield* later(450, app.set("canvas", { drawn: "1" }))
      expect(yield* ending(Until.settled(editor, { pixels: true }))).toBe(750)
    }),
  )

  it.effect(
    "works where there is no tree, to which a timeout points",
    scripted(function* () {
      const windows = [{ id: "main", title: "Game", gap: "no_accessibility" as const, drawn: "Level 1" }]
      yield* (yield* TestDesktop).launch({ name: "editor", windows })
      const { note } = yield* finish(waitFor({ until: "settled", timeout_ms: 500 }))
      expect(note).toMatch(/`ocr`.*`pixels`.*pixels_change/)
      expect((yield* call("desktop_read", editor)).note).toContain("`ocr`")
      expect(yield* ending(Until.settled(editor, { pixels: true }))).toBe(300)
      const { settle } = yield* finish(call("get_app_state", { ...editor, pixels: true }))
      expect(settle).toEqual({ settled: true, waited_ms: 300 })
    }),
  )

  it.effect(
    "is unknown for a covered window, a frozen app, and a desktop with no camera",
    scripted(function* () {
      const app = yield* launch(canvas("A"))
      const settles = ending(Until.settled(editor, { pixels: true }), { timeout: 400 })
      expect(yield* tampered(() => ({ camera: undefined }))(settles)).toEqual(["incomplete_read"])
      yield* app.set("main", { covered: true })
      expect(yield* settles).toEqual(["obscured"])
      yield* app.setFrozen(true)
      expect(yield* settles).toEqual(["unresponsive"])
    }),
  )
})

describe("ocr", () => {
  const reads = (text) => Until.textContains(editor, text, { ocr: true })

  it.effect(
    "finds drawn text, and a read adds it to what is published",
    scripted(function* () {
      const app = yield* launch(label("title", "Chart"), canvas("Loading"))
      yield* later(640, app.set("canvas", { drawn: "Total 42" }))
      expect(yield* finish(waitFor({ until: "text_contains", text: "Total  42", ocr: true }))).toMatchObject({
        elapsed_ms: 640,
        note: "It was recognized in the picture.",
      })
      expect((yield* Read.text(editor, { ocr: true })).text).toBe("Chart\nTotal 42")
      const matching = (pattern) => waitFor({ until: "text_matches", pattern, ocr: true, timeout_ms: 0 })
      expect((yield* matching("Total (\\d+)")).match).toEqual({ text: "Total 42", groups: { 1: "42" } })
    }),
  )

  it.effect(
    "never proves absence, though the text was seen to go and the tree has no gap",
    scripted(function* () {
      const app = yield* launch({ id: "logo", role: "image", drawn: "Loading 1" })
      const refined = reads("Loading").pipe(Condition.filter((text) => text.includes("1")))
      const absences = [reads("Loading 1"), refined, Condition.any({ only: reads("Loading 1") })].map(Condition.not)
      yield* later(300, app.set("logo", { drawn: "Loading 2" }))
      expect(yield* endingsOf(absences, 1_000)).toEqual(Array(3).fill(["no_accessibility"]))
      const gone = Until.textGone(editor, "Loading", { ocr: true })
      expect((yield* Effect.flip(wait(gone))).message).toContain("text_gone does not use `ocr`")
      yield* app.quit
      expect(yield* ending(Condition.not(reads("Loading")))).toBe(0)
    }),
  )

  it.effect(
    "does not take a picture in which it read nothing for an empty one",
    scripted(function* () {
      yield* launch(label("title", "Chart"))
      const unreadable = tampered(() => ({ recognize: () => Effect.succeed({ value: "", gaps: [] }) }))
      expect(yield* unreadable(ending(Until.textMatches(editor, "^$", { ocr: true }), { timeout: 0 }))).toEqual([
        "no_accessibility",
      ])
    }),
  )

  it.effect(
    "reads no picture twice, in one wait or in the next",
    scripted(function* () {
      const app = yield* launch(canvas("A"))
      let count = 0
      const counting = tampered((desktop) => ({
        recognize: (...args) => Effect.tap(desktop.recognize(...args), () => count++),
      }))
      yield* later(300, app.set("canvas", { drawn: "B" }))
      yield* later(600, app.set("canvas", { drawn: "A" }))
      const twice = Effect.repeatN(waitFor({ until: "text_contains", text: "C", ocr: true, timeout_ms: 1_000 }), 1)
      expect((yield* finish(counting(twice))).last_observation.text).toBe("A")
      expect(count).toBe(2)
    }),
  )

  it.effect(
    "keeps the deadline, and stops a recognition that outlasts it",
    scripted(function* () {
      yield* launch(canvas("A"))
      let wasStopped = false
      const endless = Effect.onInterrupt(Effect.never, () => Effect.sync(() => (wasStopped = true)))
      const waiting = waitFor({ until: "text_contains", text: "A", ocr: true, timeout_ms: 500 })
      const result = yield* finish(tampered(() => ({ recognize: () => endless }))(waiting))
      expect([reasons(result)[0], result.elapsed_ms, wasStopped]).toEqual(["truncated_deadline", 2_100, true])
    }),
  )
})

it.effect(
  "a wait takes no picture unless it is asked to, and then one on a timeout too",
  scripted(function* () {
    yield* launch(canvas("A"))
    const taken = []
    const watched = tampered((desktop) => ({
      camera: () => Effect.sync(() => taken.push("camera") && { take: () => Effect.never, repaints: Stream.never }),
      capture: (...args) => Effect.tap(desktop.capture(...args), () => taken.push("capture")),
    }))
    const answer = (request) => finish(watched(Tools.desktop_wait.call({ ...editor, timeout_ms: 400, ...request })))
    for (const request of [{ until: "settled" }, { until: "text_contains", text: "B" }]) yield* answer(request)
    expect(taken).toEqual([])

    for (const request of [
      { until: "window_appears", title: "Other" },
      { until: "app_quit" },
      { until: "app_running" },
    ]) {
      expect((yield* answer({ ...request, screenshot: true })).image).toBeDefined()
    }
    expect(taken).toEqual(Array(3).fill("capture"))
    const { result } = yield* answer({ until: "app_running", app: "absent", screenshot: true })
    expect(result.note).toMatch(/There is no screenshot: .*not running/)
  }),
)
