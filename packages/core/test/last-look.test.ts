import { expect, it } from "@effect/vitest"
import * as Effect from "effect/Effect"
import { aButton, button, finish, launch, scripted, tampered, waitFor } from "./support.js"

it.effect(
  "a quick search that runs far past the deadline is still followed by a proof",
  scripted(function* () {
    yield* launch(button("Save"))
    const slowAtFirst = tampered((desktop) => ({
      tree: (window, query) =>
        Effect.map(Effect.delay(desktop.tree(window, query), query.mayMiss ? 1_000 : 50), (tree) => ({
          ...tree,
          mayHaveMissed: query.mayMiss,
        })),
    }))
    const waiting = waitFor({ until: "element_appears", element: aButton("Absent"), timeout_ms: 150 })
    expect(yield* finish(slowAtFirst(waiting), 5_000)).toMatchObject({ status: "timed_out", gaps: [] })
  }),
)
