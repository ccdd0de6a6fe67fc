import { describe, expect, it } from "@effect/vitest"
import { gapReasons } from "deskwait/port"
import { TestDesktop } from "deskwait/testing"
import * as Effect from "effect/Effect"
import * as fc from "effect/FastCheck"
import { onStoppedClock } from "../../../test/support/stopped-clock.js"
import {
  aButton,
  button,
  call,
  editor,
  finish,
  label,
  later,
  launch,
  reasons,
  scripted,
  seeded,
  tampered,
  waitFor,
} from "./support.js"

const saveGone = { until: "element_gone", element: aButton("Save") }

const { element } = fc.letrec((tie) => ({
  element: fc.oneof(
    { maxDepth: 3 },
    fc.record({ role: fc.constant("button"), title: fc.constantFrom("Save", "Open", "Close", "Print") }),
    fc.record({
      role: fc.constant("group"),
      gap: fc.oneof(fc.constant(undefined), fc.constant(undefined), fc.constantFrom(...gapReasons)),
      children: fc.array(tie("element"), { maxLength: 3 }),
    }),
  ),
}))

const readable = (elements) => elements.flatMap((each) => [each, ...(each.gap ? [] : readable(each.children ?? []))])

describe("a read with a gap", () => {
  it.live.prop(
    "never proves absence, still proves presence, and is the only cause of doubt",
    [fc.array(element, { maxLength: 4 })],
    ([elements]) =>
      scripted(function* () {
        yield* launch(...elements)
        const isFound = readable(elements).some(({ title }) => title === "Save")
        const hasGap = readable(elements).some(({ gap }) => gap)
        const answer = (request) =>
          Effect.map(waitFor({ ...request, timeout_ms: 0 }), ({ gaps, status }) =>
            gaps.length > 0 ? "unknown" : status === "matched",
          )
        const present = isFound || (hasGap && "unknown")
        const absent = present === "unknown" ? present : !present
        expect(yield* answer({ ...saveGone, until: "element_appears", inspect: false })).toBe(present)
        expect(yield* answer({ until: "text_contains", text: "Save" })).toBe(present)
        expect(yield* answer(saveGone)).toBe(absent)
        expect(yield* answer({ until: "text_gone", text: "Save" })).toBe(absent)
        const { text } = yield* call("desktop_read", editor)
        expect(yield* answer({ until: "text_equals", text })).toBe(hasGap ? "unknown" : true)
        const hasFailed = readable(elements).some(({ gap }) => gap && gap !== "virtualized")
        expect(yield* answer({ until: "text_changes", from: "other" })).toBe(hasFailed ? "unknown" : true)
      })().pipe(onStoppedClock),
    seeded,
  )

  it.effect(
    "never becomes a baseline",
    scripted(function* () {
      const app = yield* launch({ id: "list", role: "list", gap: "incomplete_read", children: [label("a", "One")] })
      yield* later(500, app.set("list", { gap: undefined }))
      yield* later(900, app.set("a", { title: "Two" }))
      const result = yield* finish(waitFor({ until: "text_changes" }))
      expect(result).toMatchObject({ elapsed_ms: 900, match: { before: "One", text: "Two" } })
    }),
  )

  it.effect(
    "hides nothing when the gap lies outside the scope",
    scripted(function* () {
      yield* launch({ role: "table", gap: "virtualized" }, { role: "toolbar", title: "Tools" })
      const result = yield* waitFor({ ...saveGone, scope: { role: "toolbar", title: "Tools" }, timeout_ms: 0 })
      expect(result.status).toBe("matched")
    }),
  )

  const withGap = (gap) =>
    tampered((desktop) => ({
      tree: (window, query) =>
        Effect.map(desktop.tree(window, query), (tree) => {
          const children = tree.root.children.map((child) => ({
            ...child,
            gaps: [{ reason: "incomplete_read", detail: "x", ...gap }],
          }))
          return { ...tree, root: { ...tree.root, children } }
        }),
    }))

  it.effect.each([
    [{ hides: "value" }, "matched"],
    [{ hides: "children", only: ["cell"] }, "matched"],
    [{ hides: "title" }, "timed_out"],
    [{ hides: "children" }, "timed_out"],
  ])("counts only if it could hide what is sought: %j", ([gap, status]) =>
    scripted(function* () {
      yield* launch(button("Open"))
      expect((yield* withGap(gap)(waitFor({ ...saveGone, timeout_ms: 0 }))).status).toBe(status)
    })(),
  )

  it.effect(
    "leaves a wait its element, once that was found for certain",
    scripted(function* () {
      const app = yield* launch(button("Start"), { id: "list", role: "list" })
      yield* later(100, app.set("list", { gap: "virtualized" }))
      yield* later(200, app.set("Start", { title: "Stop" }))
      const { match } = yield* finish(waitFor({ until: "text_changes", element: aButton("Start") }))
      expect(match).toEqual({ before: "Start", text: "Stop" })
    }),
  )
})

describe("a tree that can't be trusted", () => {
  it.effect(
    "proves not even presence when it is stale",
    scripted(function* () {
      yield* launch(button("Save"))
      const stale = tampered((desktop) => ({
        tree: (w, q) => Effect.map(desktop.tree(w, q), (tree) => ({ ...tree, isStale: true })),
      }))
      const result = yield* stale(waitFor({ ...saveGone, until: "element_appears", timeout_ms: 0 }))
      expect([result.status, ...reasons(result)]).toEqual(["timed_out", "obscured"])
    }),
  )

  it.effect(
    "is read again in full when a shortcut found nothing",
    scripted(function* () {
      yield* launch(button("Save"))
      const careless = tampered((desktop) => ({
        tree: (window, query) =>
          Effect.map(desktop.tree(window, query), (tree) =>
            query.mayMiss ? { ...tree, root: { ...tree.root, children: [] }, mayHaveMissed: true } : tree,
          ),
      }))
      const result = yield* finish(careless(waitFor({ ...saveGone, timeout_ms: 1000 })))
      expect(result).toMatchObject({ status: "timed_out", gaps: [], last_observation: { match_count: 1 } })
    }),
  )

  it.effect(
    "does not prove absence when a window opened during the look",
    scripted(function* () {
      const app = yield* launch(button("Save"))
      const slow = tampered((desktop) => ({ tree: (w, q) => Effect.delay(desktop.tree(w, q), 50) }))
      yield* later(
        20,
        Effect.zipRight(app.open({ title: "Torn off", children: [aButton("Save")] }), app.remove("Save")),
      )
      expect((yield* finish(slow(waitFor({ ...saveGone, timeout_ms: 1000 })))).status).toBe("timed_out")
    }),
  )
})

describe("the desktop", () => {
  it.effect(
    "locked for 2 s makes nothing gone or changed, and a timeout meanwhile says why",
    scripted(function* () {
      const desktop = yield* TestDesktop
      const app = yield* launch(button("Save"))
      yield* app.open({ title: "Question", dialogOf: "main" })
      yield* later(500, desktop.setLocked(true))
      yield* later(2500, desktop.setLocked(false))
      const requests = [saveGone, { until: "window_gone" }, { until: "dialog_gone" }, { until: "text_changes" }]
      const all = (timeout_ms) =>
        Effect.forEach(requests, (each) => waitFor({ ...each, timeout_ms }), { concurrency: 4 })
      const [during, after] = yield* finish(Effect.all([all(1000), all(4000)], { concurrency: 2 }))
      for (const result of during) expect([result.status, ...reasons(result)]).toEqual(["timed_out", "locked"])
      for (const result of after) expect(result).toMatchObject({ status: "timed_out", gaps: [] })
    }),
  )

  it.effect(
    "giving a pid to another process means that the app quit, and the newcomer is never read",
    scripted(
      function* () {
        const app = yield* launch()
        const newcomer = { name: "editor", pid: app.pid, windows: [{ title: "Other", children: [button("Save")] }] }
        yield* later(300, Effect.zipRight(app.quit, (yield* TestDesktop).launch(newcomer)))
        const ask = (request) => call("desktop_wait", { pid: app.pid, timeout_ms: 2000, ...request })
        const waits = [ask({ until: "app_quit" }), ask({ ...saveGone, until: "element_appears" })]
        const [quit, appears] = yield* finish(Effect.all(waits, { concurrency: 2 }))
        expect([quit.status, appears.status]).toEqual(["matched", "timed_out"])
      },
      { hints: false },
    ),
  )

  it.effect(
    "that lists no such app does not make its windows gone while its process lives",
    scripted(function* () {
      yield* launch()
      const unlisted = tampered(() => ({
        apps: () => Effect.succeed({ value: [], gaps: [] }),
        windows: () => Effect.succeed({ value: [], gaps: [{ reason: "no_accessibility", detail: "it has no tree" }] }),
      }))
      const result = yield* unlisted(waitFor({ until: "window_gone", timeout_ms: 0 }))
      expect([result.status, ...reasons(result)]).toEqual(["timed_out", "no_accessibility"])
    }),
  )

  it.effect(
    "says in plain words that a frozen app could not be read",
    scripted(function* () {
      yield* (yield* launch(button("Save"))).setFrozen(true)
      expect((yield* waitFor({ ...saveGone, timeout_ms: 0 })).note).toBe(
        'Could not tell whether button "Save" is gone from editor: editor (pid 1001) is not responding.',
      )
    }),
  )

  it.effect(
    "notes that an app which is gone was never seen, and what was probably meant",
    scripted(function* () {
      yield* launch()
      expect(yield* waitFor({ until: "app_quit", app: "editr" })).toMatchObject({
        match: { reason: "app_not_running", seen: false },
        note: 'editr is not running. It was never seen, so the name may be a typo. The closest is "editor" (a close spelling).',
      })
    }),
  )
})
