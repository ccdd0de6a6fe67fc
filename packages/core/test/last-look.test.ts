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

it.effect(
  "a note names the closest text only if it has not just quoted that text whole",
  scripted(function* () {
    yield* launch(button("Sum 42"), button("Other"))
    const noteOn = (more) =>
      Effect.map(finish(waitFor({ until: "text_contains", text: "Sum 43", ...more })), ({ note }) => note)
    expect(yield* noteOn({})).toContain('The closest is "Sum 42"')
    expect(yield* noteOn({ element: aButton("Sum 42") })).not.toContain("The closest")
  }),
)
