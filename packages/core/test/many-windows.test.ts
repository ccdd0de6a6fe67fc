import { expect, it } from "@effect/vitest"
import { TestDesktop } from "deskwait/testing"
import * as Effect from "effect/Effect"
import { aButton, button, finish, reasons, scripted, waitFor, withTrees } from "./support.js"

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
