import { describe, expect, it } from "@effect/vitest"
import { Actions } from "deskwait"
import { Progress } from "deskwait/tools"
import * as Effect from "effect/Effect"
import { aButton, button, call, editor, finish, label, later, launch, scripted, tampered } from "./support.js"

const run = (steps, more = {}) => finish(call("desktop_workflow", { steps, ...more }))
const open = { name: "editor", until: "window_appears", ...editor }
const clickSave = { do: "click", in: "editor", element: aButton("Save") }
const saved = { name: "saved", until: "text_contains", in: "editor", text: "Saved" }
const refused = { name: "refused", until: "dialog_appears", in: "editor", fail: true }
const question = { id: "question", title: "Replace?", dialogOf: "main", children: [aButton("Save", { id: "confirm" })] }

const whenSaving = (reaction) =>
  Effect.tap(launch(button("Save"), label("status", "Draft")), (app) => app.set("Save", { onPress: reaction(app) }))

describe("a workflow", () => {
  it.effect(
    "may take all of its 45 s in one step, and reports each step as it ends",
    scripted(function* () {
      yield* whenSaving((app) => Effect.delay(app.set("status", { title: "Saved" }), 44_000))
      const ended = []
      const listener = (event) => event._tag === "StepEnded" && ended.push(event.step)
      const result = yield* Effect.provideService(run([open, clickSave, { any: [saved, refused] }]), Progress, listener)
      expect(result).toMatchObject({
        status: "matched",
        elapsed_ms: 44_000,
        steps: [
          { step: 1, name: "editor" },
          { do: "click", element: { title: "Save" } },
          { branch: "saved", match: { text: "Save\nSaved" } },
        ],
      })
      expect(ended).toEqual(result.steps)
    }),
  )

  it.effect(
    "fails when a fail branch holds, even together with another",
    scripted(function* () {
      yield* whenSaving((app) => Effect.zipRight(app.set("status", { title: "Saved" }), app.open(question)))
      const result = yield* run([open, clickSave, { any: [saved, refused] }, clickSave])
      expect(result).toMatchObject({ status: "failed", steps: [{}, {}, { status: "failed", branch: "refused" }] })
    }),
  )

  it.effect(
    "keeps the finished steps and the last observation on a timeout",
    scripted(function* () {
      const app = yield* whenSaving(() => Effect.void)
      expect(yield* run([open, saved, clickSave], { timeout_ms: 3000 })).toMatchObject({
        status: "timed_out",
        elapsed_ms: 3000,
        steps: [{ status: "matched" }, { status: "timed_out", last_observation: { text: "Save\nDraft" } }],
      })
      expect(yield* app.presses).toEqual([])
    }),
  )

  it.effect(
    "starts no step once its time is up, and ends within 10 s of that whatever hangs",
    scripted(function* () {
      const app = yield* whenSaving(() => Effect.void)
      const slow = tampered((desktop) => ({ tree: (w, q) => Effect.delay(desktop.tree(w, q), 900) }))
      const drafts = Array(50).fill({ until: "text_contains", in: "editor", text: "Draft" })
      const late = yield* slow(run([open, ...drafts, clickSave], { timeout_ms: 2000 }))
      expect(late).toMatchObject({ status: "timed_out", elapsed_ms: 2700 })
      expect([late.steps.at(-1).note, yield* app.presses]).toEqual([
        expect.stringMatching(/^The workflow's 2.0 s ran out/),
        [],
      ])

      const stuck = Effect.provideService(run([open, clickSave], { timeout_ms: 2000 }), Actions, {
        perform: () => Effect.never,
      })
      expect(yield* stuck).toMatchObject({ status: "timed_out", elapsed_ms: 12_000, steps: [{}, { do: "click" }] })
    }),
  )

  it.effect(
    "arms the step after an action",
    scripted(function* () {
      yield* launch({ role: "text_field", title: "Name", value: "before" })
      const element = { role: "text_field", any: true }
      const { steps } = yield* run([
        open,
        { do: "type", in: "editor", element, text: "" },
        { until: "text_changes", in: "editor", element },
      ])
      expect(steps[2].match).toEqual({ before: "before", text: "" })
    }),
  )

  it.effect(
    "acts in the dialog that an earlier step found, and in another window when a step names one",
    scripted(function* () {
      const app = yield* whenSaving((app) => app.open(question))
      const asked = { name: "asked", until: "dialog_appears", in: "editor" }
      const elsewhere = { until: "text_contains", in: "asked", title: "Notes", text: "Draft" }
      expect((yield* run([open, clickSave, asked, { ...clickSave, in: "asked" }, elsewhere])).status).toBe("matched")
      expect(yield* app.presses).toEqual(["Save", "confirm"])
    }),
  )

  it.effect(
    "stops at an action that fails, or whose expect times out",
    scripted(function* () {
      const app = yield* whenSaving(() => Effect.void)
      expect(yield* run([open, { ...clickSave, element: aButton("save"), timeout_ms: 100 }, saved])).toMatchObject({
        status: "failed",
        steps: [{}, { error: { code: "action_failed", message: expect.stringContaining('"Save" (another case)') } }],
      })
      const expecting = { ...clickSave, expect: { until: "dialog_appears", timeout_ms: 100 } }
      expect(yield* run([open, expecting, saved])).toMatchObject({
        status: "timed_out",
        steps: [{}, { status: "timed_out" }],
      })
      expect(yield* app.presses).toEqual(["Save"])
    }),
  )

  it.effect(
    "gives each part of all its match, and its last step's elements their ids",
    scripted(function* () {
      const app = yield* whenSaving(() => Effect.void)
      yield* later(500, app.set("status", { title: "Saved" }))
      const appears = { until: "element_appears", in: "editor", element: aButton("Save") }
      const { steps } = yield* run([open, appears, { all: [saved, appears] }, appears])
      expect(steps[1]).not.toHaveProperty("inspection")
      expect(steps[2]).toMatchObject({
        elapsed_ms: 500,
        branches: { saved: { until: "text_contains" }, "#2": { match: { match_count: 1 } } },
      })
      expect(steps[3].inspection.elements).toMatchObject([{ title: "Save" }])
    }),
  )
})

describe("a mistake is reported with its step before anything runs", () => {
  it.effect.each([
    [{ ...saved, in: "editr" }, /^step 3 \("saved"\): `in` is "editr", which is not an earlier step.* "editor"/],
    [{ ...saved, app: "editor" }, /`in` supplies the app/],
    [open, /^step 3 \("editor"\): `name` "editor" is taken/],
    [{ ...saved, timeout_ms: 50_000 }, /above the cap/],
    [{ ...saved, do: "click" }, /only one of `until` and `do`/],
    [{ untill: "settled" }, /Did you mean `until`/],
    [{ ...saved, fail: true }, /`fail` belongs on a branch of `any`/],
    [{ ...clickSave, do: "press" }, /"press" is not an action/],
    [{ ...clickSave, do: "type" }, /`text` is missing/],
    [{ ...clickSave, expect: { until: "text_contains" } }, /^step 3: `expect`: `text` is missing/],
    [{ any: [saved, { any: [refused] }] }, /^step 3: branch 2: A branch of `any` is a plain wait/],
    [{ any: Array(17).fill({ until: "settled", in: "editor" }) }, /`any` must list 1 to 16, not 17/],
    ["settled", /^step 3: A step must be an object/],
  ])("%#", ([step, message]) =>
    scripted(function* () {
      const app = yield* whenSaving(() => Effect.void)
      const error = yield* Effect.flip(call("desktop_workflow", { steps: [open, clickSave, step] }))
      expect([error.reason, error.message, yield* app.presses]).toEqual([
        "invalid_request",
        expect.stringMatching(message),
        [],
      ])
    })(),
  )

  it.effect(
    "too many steps, and actions where they are not allowed",
    scripted(function* () {
      const refusal = (steps) =>
        Effect.map(Effect.flip(call("desktop_workflow", { steps }, { allowActions: false })), (e) => e.message)
      expect(yield* refusal(Array(101).fill({ until: "settled", ...editor }))).toBe(
        "`steps` must list 1 to 100, not 101.",
      )
      expect(yield* refusal([open, clickSave])).toContain("--allow-actions")
    }),
  )
})
