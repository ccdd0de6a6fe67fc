import { describe, expect, it } from "@effect/vitest"
import { Condition, Until, Watch, wait } from "deskwait"
import { TestDesktop } from "deskwait/testing"
import * as Effect from "effect/Effect"
import * as FastCheck from "effect/FastCheck"
import * as Fiber from "effect/Fiber"
import * as Stream from "effect/Stream"
import * as TestClock from "effect/TestClock"
import { aButton, button, editor, finish, label, launch, reasons, scripted, seeded, tampered } from "./support.js"

const group = (id, ...children) => ({ id, role: "group" as const, children })
const names = (elements) => elements.map(({ identifier }) => identifier)

/** Runs a stream in the background. The result lets time pass, and gives what has come since it was last run. */
const following = (stream) =>
  Effect.gen(function* () {
    const elements = []
    yield* Effect.fork(Stream.runForEach(stream, (element) => Effect.sync(() => elements.push(element))))
    return Effect.map(TestClock.adjust(2_500), () => elements.splice(0))
  })

const brief = ({ added, changed, gaps, removed }) => [
  ...names(added).map((name) => `+${name}`),
  ...names(removed).map((name) => `-${name}`),
  ...changed.map(({ after }) => `~${after.identifier}`),
  ...reasons({ gaps }),
]

/** As `following`, for the changes after the first, in brief. */
const changesIn = (target = editor) =>
  Effect.gen(function* () {
    const news = yield* following(Watch.changes(target))
    yield* news
    return Effect.map(news, (all) => all.flatMap(brief))
  })

/** Counts the reads of trees and the open subscriptions. */
const metered = (usage) =>
  tampered((desktop) => ({
    tree: (window, query) => Effect.tap(desktop.tree(window, query), () => usage.reads++),
    changes: (topic) =>
      Stream.flatMap(
        Stream.acquireRelease(
          Effect.sync(() => usage.listening++),
          () => Effect.sync(() => usage.listening--),
        ),
        () => desktop.changes(topic),
      ),
  }))

/** Changes each tree that the desktop gives. */
const editingTrees = (edit) =>
  tampered((desktop) => ({ tree: (window, query) => Effect.map(desktop.tree(window, query), edit) }))

describe("Watch.changes", () => {
  for (const hints of [true, false]) {
    it.effect(
      `lists what is there, and then only the few of 500 that change (hints: ${hints})`,
      scripted(
        function* () {
          const app = yield* launch(...Array.from({ length: 500 }, (_, n) => button(`b${n}`)), label("status", "Idle"))
          const news = yield* following(Watch.changes(editor))
          expect((yield* news).map(({ added }) => added.length)).toEqual([502])
          expect(yield* news).toEqual([])

          yield* Effect.all([app.remove("b7"), app.add("main", button("Stop")), app.set("status", { title: "Busy" })])
          const all = yield* news
          expect(all.flatMap(brief).sort()).toEqual(["+Stop", "-b7", "~status"])
          expect(all.flatMap(({ changed }) => changed)).toMatchObject([
            { before: { title: "Idle" }, after: { title: "Busy", target: { pid: app.pid } } },
          ])
        },
        { hints },
      ),
    )
  }

  it.effect(
    "follows an app from before its start to after its end, with its dialogs",
    scripted(function* () {
      const news = yield* following(Watch.changes(editor))
      expect(yield* news).toMatchObject([{ added: [], note: expect.stringMatching(/^Nothing to watch: .*editor/) }])
      const app = yield* launch(button("Save"))
      expect((yield* news).flatMap(brief)).toEqual(["+main", "+Save"])
      yield* app.open({ id: "ask", title: "Sure?", dialogOf: "main", children: [button("Yes")] })
      expect((yield* news).flatMap(brief)).toEqual(["+ask", "+Yes"])
      yield* app.quit
      expect((yield* news).flatMap(brief)).toEqual(["-ask", "-Yes", "-main", "-Save"])
    }),
  )

  it.effect(
    "keeps to a scope, and does not take a lost scope for an empty one",
    scripted(function* () {
      const app = yield* launch(group("cart", button("Tea")), button("Help"))
      const news = yield* changesIn({ ...editor, scope: { role: "group", identifier: "cart" } })
      yield* Effect.all([app.remove("Help"), app.set("Tea", { enabled: false })])
      expect(yield* news).toEqual(["~Tea"])
      yield* app.remove("cart")
      expect(yield* news).toEqual(["scope_missing"])
    }),
  )

  for (const reason of ["incomplete_read", "virtualized", "obscured"]) {
    it.effect(
      `lists nothing as removed while a gap (${reason}) hides it, and catches up when that closes`,
      scripted(function* () {
        const app = yield* launch(group("list", button("a"), button("b")))
        const news = yield* changesIn()
        yield* app.set("list", { gap: reason })
        yield* app.remove("a")
        expect(yield* news).toEqual([reason])
        yield* app.set("list", { gap: undefined })
        expect(yield* news).toEqual(["-a"])
      }),
    )
  }

  it.effect(
    "lists nothing as removed while the app hangs or the screen is locked",
    scripted(function* () {
      const app = yield* launch(button("a"))
      const news = yield* changesIn()
      yield* app.setFrozen(true)
      expect(yield* news).toEqual(["unresponsive"])
      yield* (yield* TestDesktop).setLocked(true)
      yield* app.setFrozen(false)
      expect(yield* news).toEqual(["locked"])
      yield* (yield* TestDesktop).setLocked(false)
      expect(yield* news).toEqual([])
    }),
  )

  it.effect(
    "sees a removal beside a gap that was there all along, but not beside a new one, which it may have moved into",
    scripted(function* () {
      const app = yield* launch(
        { ...group("canvas"), gap: "no_accessibility" },
        group("pane"),
        button("a"),
        button("b"),
      )
      const news = yield* changesIn()
      yield* app.remove("a")
      expect(yield* news).toEqual(["-a", "no_accessibility"])
      yield* Effect.zipRight(app.set("pane", { gap: "incomplete_read" }), app.remove("b"))
      expect(yield* news).not.toContain("-b")
    }),
  )

  it.effect(
    "does not take a page that reloads for removed, until the next has loaded and been still",
    scripted(function* () {
      const page = (id, ...children) => ({ id, role: "document" as const, children })
      const app = yield* launch(page("old", button("a")), button("Stop"))
      const news = yield* changesIn()
      yield* Effect.zipRight(app.remove("old"), app.remove("Stop"))
      expect((yield* news).filter((each) => each !== "obscured")).toEqual(["-Stop"])
      yield* app.add("main", { ...page("new", button("b")), busy: true })
      expect(yield* news).toEqual(["+new", "+b", "obscured"])
      yield* app.set("new", { busy: false })
      expect(yield* news).toEqual(["-old", "-a"])
    }),
  )

  it.effect(
    "does not believe one read that misses an element",
    scripted(function* () {
      yield* launch(button("a"))
      let reads = 0
      const torn = (tree) => (++reads % 3 === 0 ? { ...tree, root: { ...tree.root, children: [] } } : tree)
      const news = yield* editingTrees(torn)(changesIn())
      expect([...(yield* news), ...(yield* news), ...(yield* news)]).toEqual([])
      expect(reads).toBeGreaterThan(6)
    }),
  )

  it.effect(
    "does not take a title that could not be read for one that changed",
    scripted(function* () {
      const app = yield* launch()
      let isUnread = false
      const gaps = [{ reason: "incomplete_read", detail: "no title", hides: "title" }]
      const unread = (tree) => (isUnread ? { ...tree, root: { ...tree.root, title: undefined, gaps } } : tree)
      const news = yield* editingTrees(unread)(changesIn())
      isUnread = true
      expect(yield* news).toEqual(["incomplete_read"])
      yield* app.set("main", { title: "Letters" })
      isUnread = false
      expect(yield* news).toEqual(["~main"])
    }),
  )

  it.effect(
    "says nothing of a password",
    scripted(function* () {
      const app = yield* launch({ id: "secret", role: "password_field" })
      let value = "a"
      const leaky = ({ root, ...tree }) => ({ ...tree, root: { ...root, children: [{ ...root.children[0], value }] } })
      const news = yield* editingTrees(leaky)(changesIn())
      value = "hunter2"
      yield* app.set("secret", { value })
      expect(yield* news).toEqual([])
    }),
  )

  it.effect(
    "refuses a bad target",
    scripted(function* () {
      const error = yield* Effect.flip(Stream.runDrain(Watch.changes({})))
      expect(error).toMatchObject({ reason: "invalid_request", message: expect.stringContaining("Name the app") })
    }),
  )

  const step = FastCheck.tuple(FastCheck.constantFrom("add", "remove", "rename", "cover", "uncover"), FastCheck.nat(2))

  it.effect.prop(
    "never lists what is still there as removed, and its changes add up to what is there",
    [FastCheck.array(step, { maxLength: 12 })],
    ([steps]) =>
      scripted(function* () {
        const app = yield* launch(group("g0"), group("g1"), group("g2"))
        const truth = new Map()
        const replica = new Map()
        const news = yield* following(Watch.changes(editor))
        const catchUp = Effect.map(news, (all) => {
          for (const { added, changed, removed } of all) {
            expect(names(removed).filter((name) => truth.has(name))).toEqual([])
            for (const name of names(removed)) replica.delete(name)
            for (const each of [...added, ...changed.map(({ after }) => after)]) {
              if (each.role === "button") replica.set(each.identifier, each.title)
            }
          }
        })
        for (const [turn, [kind, n]] of steps.entries()) {
          const id = kind === "add" ? `b${turn}` : [...truth.keys()][n]
          if (kind.endsWith("cover")) yield* app.set(`g${n}`, { gap: kind === "cover" ? "virtualized" : undefined })
          else if (kind === "add" && truth.set(id, id)) yield* app.add(`g${n}`, button(id))
          else if (kind === "remove" && truth.delete(id)) yield* app.remove(id)
          else if (id !== undefined && truth.set(id, `t${turn}`)) yield* app.set(id, { title: `t${turn}` })
          yield* catchUp
        }
        for (const id of ["g0", "g1", "g2"]) yield* app.set(id, { gap: undefined })
        yield* catchUp
        expect(replica).toEqual(truth)
      })(),
    { fastCheck: { ...seeded.fastCheck, numRuns: 15 } },
  )
})

describe("Watch.values", () => {
  const status = Until.text(editor, { role: "static_text", identifier: "status" })

  it.effect(
    "gives each new value once, though a gap comes between",
    scripted(function* () {
      const app = yield* launch(label("status", "1"))
      const news = yield* following(Watch.values(Condition.map((text) => ({ digits: [text] }))(status)))
      expect(yield* news).toEqual([{ digits: ["1"] }])
      yield* app.setFrozen(true)
      expect(yield* news).toEqual([])
      yield* app.setFrozen(false)
      expect(yield* news).toEqual([])
      yield* app.set("status", { title: "2" })
      expect(yield* news).toEqual([{ digits: ["2"] }])
    }),
  )

  it.effect(
    "gives the same value again when the condition holds again",
    scripted(function* () {
      const app = yield* launch(button("OK"))
      const news = yield* following(
        Watch.values(Condition.map(() => "shown")(Until.elementAppears(editor, aButton("OK")))),
      )
      for (const hidden of [false, true, false]) {
        yield* app.set("OK", { hidden })
        expect(yield* news).toEqual(hidden ? [] : ["shown"])
      }
    }),
  )

  it.effect(
    "does not give a list that a gap has shortened",
    scripted(function* () {
      const app = yield* launch(button("a"), group("pane", button("b")))
      const news = yield* following(
        Watch.values(Condition.map(names)(Until.elementAppears(editor, { role: "button", any: true }))),
      )
      expect(yield* news).toEqual([["a", "b"]])
      yield* app.set("pane", { gap: "incomplete_read" })
      expect(yield* news).toEqual([])
    }),
  )

  it.effect(
    "tells each time that a window has settled",
    scripted(function* () {
      const app = yield* launch(label("status", "1"))
      const news = yield* following(Watch.values(Until.settled(editor)))
      expect([yield* news, yield* news]).toEqual([[{ element_count: 2 }], []])
      yield* app.set("status", { title: "2" })
      expect(yield* news).toEqual([{ element_count: 2 }])
    }),
  )

  it.effect(
    "compares with the last value that it gave, so that small steps add up",
    scripted(function* () {
      const app = yield* launch(label("status", "0"))
      const news = yield* following(Watch.values(status, { equivalence: (a, b) => Math.abs(a - b) < 10 }))
      const given = yield* news
      for (const title of ["6", "12", "18"]) given.push(...(yield* Effect.zipRight(app.set("status", { title }), news)))
      expect(given).toEqual(["0", "12"])
    }),
  )

  it.effect(
    "follows each branch of a race, though one holds all along and one hangs",
    scripted(function* () {
      const app = yield* launch(label("status", "1"))
      const hung = Condition.make({ description: "never", check: Effect.never })
      const news = yield* following(Watch.values(Condition.any({ runs: Until.appRunning(editor), hung, status })))
      expect((yield* news).map(({ branch }) => branch).sort()).toEqual(["runs", "status"])
      yield* app.set("status", { title: "2" })
      expect(yield* news).toEqual([{ branch: "status", value: "2" }])
    }),
  )

  it.effect(
    "fails as its condition does",
    scripted(function* () {
      const broken = Condition.make({ description: "broken", check: Effect.fail("no disk") })
      expect(yield* Effect.flip(Stream.runDrain(Watch.values(broken)))).toBe("no disk")
    }),
  )
})

describe.each([
  ["changes", Watch.changes(editor)],
  ["values", Watch.values(Until.text(editor))],
])("the cost of Watch.%s", (_, watch) => {
  it.effect(
    "when idle is no more reads than a wait's; it outlasts the cap, and leaves nothing listening",
    scripted(function* () {
      yield* launch(label("status", "Idle"))
      const [waiting, watching] = [0, 1].map(() => ({ reads: 0, listening: 0 }))
      yield* finish(Effect.ignore(metered(waiting)(wait(Until.textContains(editor, "Done"), { timeout: 45_000 }))))
      const fiber = yield* Effect.fork(metered(watching)(Stream.runDrain(watch)))
      yield* TestClock.adjust(45_000)
      expect(watching.reads).toBeLessThanOrEqual(waiting.reads)
      yield* TestClock.adjust(60_000)
      expect(watching.reads).toBeGreaterThan(waiting.reads)
      expect(watching.listening).toBeGreaterThan(0)
      yield* Fiber.interrupt(fiber)
      yield* TestClock.adjust(10)
      expect(watching.listening).toBe(0)
    }),
  )

  it.effect(
    "is nothing while its consumer is busy, who then gets the latest state in one element",
    scripted(function* () {
      const app = yield* launch(label("status", "Step 0"))
      const usage = { reads: 0, listening: 0 }
      const slowly = Stream.tap(watch, () => Effect.sleep(20_000))
      const fiber = yield* Effect.fork(metered(usage)(Stream.runCollect(Stream.take(slowly, 2))))
      yield* TestClock.adjust(1)
      const { reads } = usage
      for (let step = 1; step <= 40; step++) {
        yield* Effect.zipRight(app.set("status", { title: `Step ${step}` }), TestClock.adjust(10))
      }
      expect(usage.reads).toBe(reads)
      const [, second] = yield* finish(Fiber.join(fiber))
      expect(JSON.stringify(second)).toContain("Step 40")
    }),
  )
})
