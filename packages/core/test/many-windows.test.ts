import { expect, it } from "@effect/vitest"
import { TestDesktop } from "deskwait/testing"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { aButton, button, finish, reasons, scripted, tampered, waitFor, withTrees } from "./support.js"

const windows = Array.from({ length: 100 }, (_, index) => ({
  id: `window ${index}`,
  title: `Note ${index}`,
  children: [button(`Save ${index}`)],
}))

const launch = Effect.flatMap(TestDesktop, (desktop) => desktop.launch({ name: "editor", windows }))

const isGone = (title) => waitFor({ until: "element_gone", element: aButton(title), timeout_ms: 1_000 })

it.effect(
  "ten waits on a hundred windows read no more than one does",
  scripted(function* () {
    yield* launch
    const readsOf = (waits) => {
      let reads = 0
      const all = Effect.all(
        Array.from({ length: waits }, (_, index) => isGone(`Save ${index}`)),
        { concurrency: "unbounded" },
      )
      return Effect.map(finish(withTrees((tree) => ++reads && tree)(all)), () => reads)
    }
    expect(yield* readsOf(10)).toBeLessThan(2 * (yield* readsOf(1)))
  }),
)

it.effect(
  "among a hundred windows, a find has its own window, and a gap in any of them keeps an absence unknown",
  scripted(function* () {
    yield* launch
    const { match } = yield* finish(waitFor({ until: "element_appears", element: aButton("Save 70"), inspect: false }))
    const owner = yield* finish(waitFor({ until: "window_appears", title: "Note 70" }))
    expect(match.matches[0].target).toEqual(owner.match.windows[0].target)
    expect((yield* finish(isGone("Absent"))).status).toBe("matched")

    const hangs = (tree) =>
      tree.root.children[0]?.title === "Save 70" ? { gaps: [{ reason: "unresponsive", detail: "" }] } : tree
    expect(reasons(yield* finish(withTrees(hangs)(isGone("Absent"))))).toEqual(["unresponsive"])
  }),
)

/** Each read of a tree takes this long. When each began is logged. */
const slowly = (ms, starts) =>
  tampered((desktop) => ({
    tree: (...args) =>
      Effect.flatMap(Clock.currentTimeMillis, (now) => starts.push(now) && Effect.delay(desktop.tree(...args), ms)),
  }))

const neverAppears = (timeout_ms) => waitFor({ until: "text_contains", title: "Note 0", text: "Absent", timeout_ms })

it.effect(
  "waits that come while two reads are running share the next, and none takes a read that began before it",
  scripted(function* () {
    yield* launch
    const starts = []
    const waits = [0, 100, 200, 300, 400].map((ms) => Effect.delay(neverAppears(0), ms))
    const results = yield* finish(slowly(500, starts)(Effect.all(waits, { concurrency: "unbounded" })))
    expect([starts, results.flatMap(reasons)]).toEqual([[0, 100, 500], []])
  }),
)

it.effect(
  "a wait with little time is not kept queueing behind slow reads",
  scripted(function* () {
    yield* launch
    const starts = []
    const waits = [0, 100, 200].map((ms) => Effect.delay(neverAppears(0), ms))
    const results = yield* finish(slowly(1_200, starts)(Effect.all(waits, { concurrency: "unbounded" })))
    expect([starts, results.flatMap(reasons)]).toEqual([[0, 100, 600], []])
  }),
)

it.effect(
  "a look that is too slow to fit after the deadline is still begun before it",
  scripted(function* () {
    yield* launch
    const starts = []
    const unhinted = tampered(() => ({ changes: () => Stream.never }))
    const result = yield* finish(unhinted(slowly(3_000, starts)(neverAppears(5_000))))
    expect([starts, reasons(result)]).toEqual([[0, 3_200], []])
  }),
)

it.effect(
  "a scheduled look that would run past the deadline gives way to the last",
  scripted(function* () {
    yield* launch
    const starts = []
    const unhinted = tampered(() => ({ changes: () => Stream.never }))
    yield* finish(unhinted(slowly(500, starts)(neverAppears(1_000))))
    expect(starts).toEqual([0, 1_000])
  }),
)
