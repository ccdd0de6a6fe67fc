import { expect, it } from "@effect/vitest"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Stream from "effect/Stream"
import { aButton, button, finish, later, launch, scripted, tampered, waitFor } from "./support.js"

const saveAppears = { until: "element_appears", element: aButton("Save"), inspect: false, timeout_ms: 190 }

/** Hints of one kind at given times, each naming an element that is not the one sought. The reads are logged. */
const hinting = (kind, times, reads = []) =>
  tampered((desktop) => ({
    changes: (topic) =>
      Stream.mergeAll(
        (topic.kind === kind ? times : []).map((ms) =>
          Stream.as(Stream.fromEffect(Effect.sleep(ms)), { near: "clock" }),
        ),
        { concurrency: "unbounded" },
      ),
    windows: (...args) => reads.push("windows") && desktop.windows(...args),
    tree: (window, query) =>
      Effect.map(desktop.tree(window, query), (tree) => {
        reads.push(query.near ? "near" : "whole")
        return query.near ? { ...tree, root: { ...tree.root, children: [] }, mayHaveMissed: true } : tree
      }),
  }))

it.effect(
  "a hint about an element is followed there alone, and the rest is searched soon after, however many more come",
  scripted(function* () {
    const app = yield* launch()
    const reads = []
    yield* later(10, app.add("main", button("Save")))
    const result = yield* finish(hinting("elements", [20, 60, 100, 140], reads)(waitFor(saveAppears)))
    expect(result).toMatchObject({ status: "matched", elapsed_ms: 120 })
    expect(reads.slice(0, 7)).toEqual(["windows", "whole", "near", "near", "near", "windows", "whole"])
  }),
)

it.effect(
  "a hint about windows does not walk an unchanged tree again, unless absence is to be proved",
  scripted(function* () {
    yield* launch(button("Open"))
    const walksFor = (request) => {
      const reads = []
      const waiting = hinting(
        "desktop",
        [20, 60],
        reads,
      )(waitFor({ until: "text_contains", timeout_ms: 190, ...request }))
      return Effect.map(finish(waiting), () => reads.filter((read) => read === "whole").length)
    }
    expect([yield* walksFor({ text: "Save" }), yield* walksFor({ until: "text_gone", text: "Open" })]).toEqual([2, 4])
  }),
)

it.effect(
  "a tree that could not be read is read again on any hint",
  scripted(function* () {
    const app = yield* launch(button("Save"))
    yield* app.setFrozen(true)
    yield* later(10, app.setFrozen(false))
    const result = yield* finish(hinting("desktop", [20])(waitFor({ until: "text_contains", text: "Save" })))
    expect(result.elapsed_ms).toBe(20)
  }),
)

it.effect(
  "a hint elsewhere does not break what is holding",
  scripted(function* () {
    yield* launch(button("Save"))
    const result = yield* finish(hinting("elements", [20, 60])(waitFor({ ...saveAppears, stable_ms: 150 })))
    expect(result).toMatchObject({ status: "matched", elapsed_ms: 150 })
  }),
)

it.effect.each([
  ["the parent of what is to go is followed by a proof at once", (root) => root.ref, [false]],
  ["anything else is followed by a shortcut", (root) => root.children[1].ref, [true]],
])("a hint about %s", ([, named, expected]) =>
  scripted(function* () {
    yield* launch(button("Stop"), button("Other"))
    const shortcuts = []
    let near
    const hinted = tampered((desktop) => ({
      changes: ({ kind }) =>
        kind === "elements" ? Stream.map(Stream.fromEffect(Effect.sleep(20)), () => ({ near })) : Stream.never,
      tree: (window, query) =>
        Effect.zipWith(desktop.tree(window, { ...query, roles: undefined }), Clock.currentTimeMillis, (tree, now) => {
          near ??= named(tree.root)
          if (now === 20) shortcuts.push(query.mayMiss === true)
          return { ...tree, isNested: true }
        }),
    }))
    yield* finish(hinted(waitFor({ until: "element_gone", element: aButton("Stop"), timeout_ms: 100 })))
    expect(shortcuts).toEqual(expected)
  })(),
)

it.effect.each([
  ["element_appears", aButton("Save"), ["desktop", "elements"]],
  ["element_gone", aButton("Open"), ["desktop", "process", "elements"]],
])("%s listens for the app's exit only if that could end it", ([until, element, expected]) =>
  scripted(function* () {
    yield* launch(button("Open"))
    const kinds = []
    const noting = tampered(({ changes }) => ({ changes: (topic) => kinds.push(topic.kind) && changes(topic) }))
    yield* finish(noting(waitFor({ until, element, timeout_ms: 190 })))
    expect(kinds).toEqual(expected)
  })(),
)
