import { expect, it } from "@effect/vitest"
import { Until } from "deskwait"
import * as Effect from "effect/Effect"
import { aButton, button, editor, ending, finish, launch, scripted, tampered, waitFor, withTrees } from "./support.js"

/** A backend that gives only titles whenever it may. It logs the titles that are then read in full. */
const titlesFirst = (read = []) =>
  withTrees((tree, { mayMiss, near, titlesFirst }) => {
    const { children } = tree.root
    if (near) {
      const named = children.filter(({ ref }) => near.includes(ref))
      read.push(...named.map(({ title }) => title))
      return { ...tree, root: { ...tree.root, children: named }, mayHaveMissed: true }
    }
    if (!mayMiss || !titlesFirst) return tree
    const candidates = children.map(({ ref, title }) => ({ ref, title }))
    return { ...tree, root: { ...tree.root, children: [] }, mayHaveMissed: true, candidates }
  })

const launchButtons = launch(button("Save"), button("Save as"), button("Print", { enabled: false }))

it.effect(
  "only the candidates whose titles could match are read",
  scripted(function* () {
    yield* launchButtons
    const read = []
    const request = { until: "element_appears", element: { role: "button", title_contains: "Save" }, inspect: false }
    const result = yield* finish(titlesFirst(read)(waitFor(request)))
    expect(result).toMatchObject({ status: "matched", elapsed_ms: 0, match: { match_count: 2 } })
    expect(read).toEqual(["Save", "Save as"])
  }),
)

it.effect(
  "a candidate is no match until the rest of it has been read, and the last look proves the miss",
  scripted(function* () {
    yield* launchButtons
    const enabled = Until.elementAppears(editor, aButton("Print", { enabled: true }))
    expect(yield* titlesFirst()(ending(enabled))).toEqual([])
  }),
)

const byTitle = aButton("Save")
const byState = { role: "button", enabled: false, any: true }

it.effect.each([
  ["just before", [byState, byTitle]],
  ["just after", [byTitle, byState]],
])("a search that can't use candidates, made %s one that can, is given a tree", ([, searches]) =>
  scripted(function* () {
    yield* launchButtons
    const waits = searches.map((element) => waitFor({ until: "element_appears", element, inspect: false }))
    // Both waits begin before either reads the tree, so they share one read.
    const slow = tampered((desktop) => ({ windows: (...args) => Effect.delay(desktop.windows(...args), 10) }))
    const results = yield* finish(titlesFirst()(slow(Effect.all(waits, { concurrency: "unbounded" }))))
    expect(results.map(({ polls }) => polls)).toEqual([1, 1])
  })(),
)
