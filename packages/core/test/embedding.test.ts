import { describe, expect, it } from "@effect/vitest"
import { Act, Actions, Budget, Condition, Desktop, defaultSchedule, Read, Until, Workflow, wait } from "deskwait"
import { makeDesktop, stubDesktop, wrapDesktop } from "deskwait/port"
import { TestDesktop } from "deskwait/testing"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import * as Logger from "effect/Logger"
import * as LogLevel from "effect/LogLevel"
import * as Schedule from "effect/Schedule"
import * as Schema from "effect/Schema"
import * as Tracer from "effect/Tracer"
import { z } from "zod"
import {
  aButton,
  button,
  call,
  editor,
  ending,
  finish,
  label,
  later,
  launch,
  scripted,
  tampered,
  waitFor,
} from "./support.js"

const progress = Until.text(editor, { role: "progress_bar", any: true })

/** Runs an effect, and gives its result with all that it logged and traced. */
const recorded = (effect, level = LogLevel.Debug) =>
  Effect.gen(function* () {
    const [logs, spans, real] = [[], [], yield* Effect.tracer]
    const logger = Logger.make(({ annotations, logLevel, message }) =>
      logs.push({ level: logLevel.label, message: `${message}`, ...Object.fromEntries(annotations) }),
    )
    const tracer = Tracer.make({ context: real.context, span: (...args) => spans[spans.push(real.span(...args)) - 1] })
    const result = yield* effect.pipe(
      Logger.withMinimumLogLevel(level),
      Effect.provide(Logger.replace(Logger.defaultLogger, logger)),
      Effect.withTracer(tracer),
    )
    return { result, logs, spans: spans.map(({ attributes, name }) => ({ name, ...Object.fromEntries(attributes) })) }
  })

describe("a refined condition", () => {
  const atLeast90 = z.coerce.number().min(90, "too little")

  it.effect.each([
    ["Effect's", Schema.NumberFromString.pipe(Schema.greaterThanOrEqualTo(90, { message: () => "too little" }))],
    ["Zod's", atLeast90],
    ["an async one", z.coerce.number().refine(async (n) => n >= 90, "too little")],
  ])("takes a schema, and its timeout says why the value was refused: %s", ([_, schema]) =>
    scripted(function* () {
      const app = yield* launch({ id: "bar", role: "progress_bar", value: "12" })
      const once = wait(progress.pipe(Condition.decode(schema)), { timeout: 0 })
      expect((yield* Effect.flip(once)).message).toMatch(/it reads "12", which was not accepted: too little\.$/)
      yield* app.set("bar", { value: "93" })
      expect(yield* once).toBe(93)
    })(),
  )

  it.effect(
    "names the part of a value that was refused",
    scripted(function* () {
      yield* launch()
      const front = Until.windowAppears(editor).pipe(Condition.decode(z.array(z.object({ is_key: z.literal(false) }))))
      expect((yield* Effect.flip(wait(front, { timeout: 0 }))).message).toContain("not accepted: 0.is_key: ")
    }),
  )

  it("refuses what is no schema", () => {
    expect(() => Condition.decode({})).toThrow(/needs an Effect 3 Schema or a Standard Schema/)
  })

  it.effect(
    "takes a plain test",
    scripted(function* () {
      const app = yield* launch({ id: "bar", role: "progress_bar", value: "12" })
      yield* later(400, app.set("bar", { value: "100" }))
      expect(yield* finish(wait(progress.pipe(Condition.filter((text) => text.length === 3))))).toBe("100")
    }),
  )
})

it.effect(
  "a schedule is given each look's outcome",
  scripted(
    function* () {
      const app = yield* launch(label("status", "Loading"))
      yield* later(100, app.setFrozen(true))
      const looks = []
      const schedule = Schedule.tapInput(defaultSchedule, (look) => Effect.sync(() => looks.push(look)))
      yield* ending(Until.textContains(editor, "Done"), { schedule, timeout: 400 })
      expect(looks).toMatchObject([
        { verdict: "does_not_hold", summary: 'it reads "Loading"', observation: { text: "Loading" }, gaps: [] },
        { verdict: "unknown", gaps: [{ reason: "unresponsive" }] },
      ])
    },
    { hints: false },
  ),
)

describe("the time for an inspection", () => {
  it.effect.each([
    ["10 seconds", null],
    ["30 seconds", expect.any(String)],
  ])("can be set: %s", ([duration, snapshot_id]) =>
    scripted(function* () {
      yield* launch(button("Save"))
      const slow = tampered((desktop) => ({
        tree: (w, q) => Effect.delay(desktop.tree(w, q), q.roles || q.rootOnly ? 0 : 15_000),
      }))
      const waiting = waitFor({ until: "element_appears", element: aButton("Save") })
      const { inspection } = yield* finish(slow(Effect.provide(waiting, Budget.inspection(duration))))
      expect(inspection.snapshot_id).toEqual(snapshot_id)
    })(),
  )

  it.effect("is what a budget may be overrun by", () =>
    Effect.gen(function* () {
      const overrun = Effect.flip(Budget.within("5 seconds")(Effect.never))
      expect((yield* finish(Effect.provide(overrun, Budget.inspection("3 seconds")))).elapsedMs).toBe(8000)
    }),
  )
})

describe("the port", () => {
  const kiosk = { pid: 7, startedAt: "boot", name: "kiosk", ids: [], isActive: true }
  const window = { id: 1, pid: 7, title: "Menu", bounds: null, isOnScreen: true, isMinimized: false, isKey: true }
  const root = { ref: "1", role: "static_text", nativeRole: "label", title: "Welcome", states: [], children: [] }
  const reading =
    (...value) =>
    () =>
      Effect.succeed({ value, gaps: [] })

  it.effect("takes a Desktop of three reads", () =>
    Effect.gen(function* () {
      expect(yield* wait(Until.textContains({ app: "kiosk" }, "Welcome"))).toBe("Welcome")
      expect((yield* Read.inspect({ pid: 7 })).note).toContain("takes no pictures")
    }).pipe(
      Effect.provideService(
        Desktop,
        makeDesktop({ apps: reading(kiosk), windows: reading(window), tree: () => Effect.succeed({ root, gaps: [] }) }),
      ),
    ),
  )

  it.effect("takes a stub, whose missing reads fail and never pass for absence", () =>
    Effect.gen(function* () {
      expect(yield* wait(Until.appRunning({ app: "kiosk" }))).toMatchObject([{ pid: 7 }])
      expect((yield* Effect.flip(wait(Until.windowGone({ app: "kiosk" })))).message).toContain("has no `windows`")
    }).pipe(Effect.provide(stubDesktop({ apps: reading(kiosk) }))),
  )

  it.effect("lets a Desktop be wrapped", () => {
    const asked = []
    const recording = wrapDesktop((desktop) => ({ tree: (w, q) => asked.push(w.title) && desktop.tree(w, q) }))
    return Effect.gen(function* () {
      yield* launch(label("a", "Hello"))
      expect([(yield* Read.text(editor)).text, ...asked]).toEqual(["Hello", "Notes"])
    }).pipe(Effect.provide(Layer.provideMerge(recording, TestDesktop.layer())))
  })

  it.effect.each([{}, undefined, { ready: Effect.void, apps: reading(kiosk) }])("names what %j lacks", (given) =>
    Effect.gen(function* () {
      for (const use of [
        wait(Until.appRunning(editor)),
        Read.apps(),
        Workflow.run({ steps: [{ until: "settled", pid: 1 }] }),
      ]) {
        expect(yield* Effect.flip(Effect.provideService(use, Desktop, given))).toMatchObject({
          reason: "desktop_unavailable",
          message: expect.stringMatching(/^The Desktop .* is incomplete: it lacks .*`windows`, `tree`.*makeDesktop/),
        })
      }
    }),
  )

  it.effect(
    "names what Actions lack",
    scripted(function* () {
      yield* launch(button("Save"))
      const click = Effect.provideService(Act.click({ in: editor, element: aButton("Save") }), Actions, {})
      expect((yield* Effect.flip(click)).message).toContain("it lacks `perform`. Nothing was sent")
    }),
  )
})

it.effect(
  "a workflow runs from data or from source",
  scripted(function* () {
    const app = yield* launch(button("Save"))
    const steps = [{ do: "click", ...editor, element: aButton("Save") }]
    expect((yield* Workflow.run({ steps })).status).toBe("matched")
    expect((yield* Workflow.runSource(`version: 1\nsteps: ${JSON.stringify(steps)}`)).status).toBe("matched")
    expect((yield* Effect.flip(Workflow.runSource("version: 1\nsteps:\n  - until: never"))).message).toMatch(/line 3/i)
    expect(yield* app.presses).toEqual(["Save", "Save"])
  }),
)

describe("the log", () => {
  it.effect(
    "warns of arguments that a condition ignores, and is otherwise silent by default",
    scripted(function* () {
      yield* launch(label("a", "Hello"))
      const [window] = yield* wait(Until.windowAppears(editor))
      const waits = [
        Until.windowAppears({ ...editor, scope: { role: "group", any: true } }),
        Until.textContains(editor, "Hello", { appearMs: 5 }),
        Until.appRunning(window),
        Until.textGone(editor, "Bye", { appearMs: 0 }),
      ]
      const { logs } = yield* recorded(
        Effect.forEach(waits, (each) => wait(each)),
        LogLevel.Info,
      )
      expect(logs).toEqual([
        { level: "WARN", message: "window_appears does not use `scope`, which is ignored. Leave it out." },
        { level: "WARN", message: "text_contains does not use `appearMs`, which is ignored. Leave it out." },
      ])
    }),
  )

  it.effect(
    "has each look and hint at debug level, and each call to the port is a span",
    scripted(function* () {
      const app = yield* launch(label("status", "Loading"))
      yield* later(100, app.set("status", { title: "Done" }))
      const { logs, result, spans } = yield* recorded(finish(waitFor({ until: "text_contains", text: "Done" })))
      const looks = logs.filter(({ message }) => message.startsWith("look"))
      expect(looks).toHaveLength(result.polls)
      expect(looks[0]).toMatchObject({ level: "DEBUG", message: 'look: it reads "Loading"', verdict: "DoesNotHold" })
      expect(logs).toContainEqual(expect.objectContaining({ message: "hint: trees may have changed", at_ms: 100 }))
      expect(spans.map(({ name }) => name)).toEqual(
        expect.arrayContaining(["ready", "apps", "windows", "tree"].map((method) => `deskwait.port.${method}`)),
      )
    }),
  )
})

describe("a timeout's history", () => {
  it.effect(
    "folds like looks, in the error and in the result",
    scripted(
      function* () {
        const app = yield* launch(label("status", "Loading"))
        yield* later(600, app.set("status", { title: "Failed" }))
        yield* later(1700, app.setFrozen(true))
        const library = Effect.flip(wait(Until.textContains(editor, "Done"), { timeout: 2000 }))
        const tool = waitFor({ until: "text_contains", text: "Done", timeout_ms: 2000 })
        for (const { history } of yield* finish(Effect.all([library, tool], { concurrency: 2 }))) {
          expect(history).toEqual([
            '3 × it reads "Loading"',
            '2 × it reads "Failed"',
            "1 × could not tell: editor (pid 1001) is not responding",
          ])
        }
      },
      { hints: false },
    ),
  )

  it.effect(
    "stays short, and accounts for every look",
    scripted(function* () {
      const app = yield* launch(label("count", "0"))
      let count = 0
      yield* Effect.fork(
        Effect.repeatN(
          Effect.delay(
            Effect.suspend(() => app.set("count", { title: `${++count}` })),
            40,
          ),
          50,
        ),
      )
      const { history, polls } = yield* finish(waitFor({ until: "text_contains", text: "Done", timeout_ms: 2500 }))
      expect([history.length, history[0], history.at(-1)]).toEqual([
        21,
        expect.stringContaining('"0"'),
        expect.stringContaining('"51"'),
      ])
      expect(history.reduce((sum, line) => sum + Number.parseInt(line, 10), 0)).toBe(polls)
    }),
  )
})

it.effect(
  "typed text is in no log, span or history, even where the app repeats it",
  scripted(function* () {
    const text = "hunter2 is my password"
    const search = { role: "text_field", title: "Search" }
    const app = yield* launch(search, label("echo", "Nothing yet"), { role: "text_area", value: "s3cret, by hand" })
    yield* later(100, app.set("echo", { title: `${"-".repeat(45)} No results for ${text}` }))
    const steps = [
      { do: "type", ...editor, element: search, text },
      { any: [{ element: search }, {}].map((each) => ({ until: "text_contains", ...editor, text: "Found", ...each })) },
    ]
    const { logs, result, spans } = yield* recorded(finish(call("desktop_workflow", { timeout_ms: 500, steps })))
    const { history } = result.steps[1]
    expect(history.join()).toContain("Nothing yet")
    expect(spans.map(({ name }) => name)).toContain("deskwait.port.perform")
    // A call of its own, as over MCP, which inherits nothing from the one that typed.
    const next = Effect.provide(
      waitFor({ until: "text_contains", text: "Found", timeout_ms: 0 }),
      yield* Effect.context(),
    )
    expect((yield* Effect.promise(() => Effect.runPromise(next))).history).toEqual([expect.stringContaining('"…"')])
    expect(JSON.stringify([logs, spans, history])).not.toMatch(/hunter|s3cret/)
  }),
)
