import * as Context from "effect/Context"
import * as Deferred from "effect/Deferred"
import * as Effect from "effect/Effect"
import * as Exit from "effect/Exit"
import * as Fiber from "effect/Fiber"
import * as Logger from "effect/Logger"
import * as Option from "effect/Option"
import * as References from "effect/References"
import * as Schema from "effect/Schema"
import * as SchemaGetter from "effect/SchemaGetter"
import * as Stream from "effect/Stream"
import { describe, expect, it } from "vitest"
import {
  Act,
  Condition,
  call,
  DesktopError,
  layerWith,
  Read,
  TestDesktop,
  Until,
  WaitTimeout,
  Watch,
  wait,
} from "../src/index.js"

const editor = { app: "editor" }
const status = Until.text(editor, { role: "static_text", identifier: "status" })
const save = Act.click({ in: editor, element: { role: "button", title: "Save" } })

const launch = Effect.gen(function* () {
  const onPress = Effect.suspend(() => Effect.delay(app.set("status", { title: "12" }), 20))
  const children = [
    { id: "name", role: "text_field", title: "Name" },
    { id: "status", role: "static_text", title: "Ready" },
    { id: "save", role: "button", title: "Save", onPress },
  ] as const
  const app = yield* (yield* TestDesktop).launch({
    name: "editor",
    windows: [{ id: "main", title: "Notes", children }],
  })
  return app
})

/** Runs a test's generator beside a scripted editor. */
const scripted = (body) => () =>
  Effect.runPromise(Effect.flatMap(launch, Effect.fnUntraced(body)).pipe(Effect.provide(TestDesktop.layer())))

const own = (check, unknownWhen?) => Condition.make({ description: "mine", check, unknownWhen })

it(
  "reads and acts, on whatever it gave back",
  scripted(function* (app) {
    const [window] = (yield* Read.windows(app)).windows
    const typed = yield* Act.type(
      { in: window, element: { role: "text_field", any: true }, timeout: "1 second" },
      "Ada",
    )
    const { elements, snapshot_id, image } = yield* Read.inspect(window)
    yield* Act.click({ snapshot: snapshot_id, element_id: elements.at(-1).id })
    expect([typed.value, image, yield* app.presses]).toEqual(["Ada", expect.any(Uint8Array), ["save"]])
    expect(
      yield* Effect.all([Read.apps(), Read.dialogs(app), Read.text(app), Read.state(app, { settleMs: 50 })]),
    ).toMatchObject([
      { apps: [{ name: "editor" }] },
      { dialogs: [] },
      { text: expect.stringContaining("Ada") },
      { settle: { settled: true } },
    ])
    expect((yield* call("workflow", { steps: [{ until: "app_running", ...editor }] })).status).toBe("matched")
  }),
)

it(
  "takes a found element as a target, and says why a Schema refused its text",
  scripted(function* () {
    const [name] = yield* wait(Until.elementAppears(editor, { role: "text_field", any: true }))
    yield* Act.type(name, "7")
    expect((yield* Read.text(name)).text).toBe("7")
    const large = Until.text(name).pipe(Condition.decode(Schema.FiniteFromString.check(Schema.isGreaterThan(10))))
    const { history, message } = yield* Effect.flip(wait(large, { timeout: 0 }))
    expect([message, history.length]).toEqual([expect.stringMatching(/not accepted: .*greater than 10/), 1])
  }),
)

it(
  "races, armed by an action",
  scripted(function* () {
    const outcome = Condition.any({
      count: status.pipe(Condition.decode(Schema.FiniteFromString)),
      quit: Until.appQuit(editor),
    })
    expect(yield* wait(outcome, { after: save })).toEqual({ branch: "count", value: 12 })
  }),
)

it(
  "composes as the Effect 3 API does",
  scripted(function* () {
    const number = status.pipe(
      Condition.changed(),
      Condition.map(({ after }) => Number(after)),
      Condition.filter((n) => n > 10),
      Condition.filterMap((n) => Option.some(n + 1)),
      Condition.stableFor("20 millis"),
    )
    const all = Condition.all([number, Condition.all({ calm: Condition.not(Until.dialogAppears(editor)) })])
    expect(all.description).toContain("has changed for 20 ms, and ")
    expect(yield* wait(all, { after: save })).toEqual([13, { calm: undefined }])
  }),
)

it(
  "gives a Schema and a check the caller's services",
  scripted(function* () {
    const Greeting = Context.Service<string>("Greeting")
    const Greeted = Schema.String.pipe(
      Schema.decode({
        decode: SchemaGetter.transformEffect((text) => Greeting.useSync((word) => `${word}, ${text}`)),
        encode: SchemaGetter.passthrough(),
      }),
    )
    const both = wait(Condition.all([Condition.decode(Greeted)(status), own(Greeting.useSync(Option.some))]))
    expect(yield* Effect.provideService(both, Greeting, "Hello")).toEqual(["Hello, Ready", "Hello"])
  }),
)

describe("errors", () => {
  it(
    "of deskwait's are tagged",
    scripted(function* (app) {
      const reason = Effect.catchTag(Read.text({ app: "nothing" }), "DesktopError", ({ reason }) =>
        Effect.succeed(reason),
      )
      expect(yield* reason).toBe("not_found")
      expect(yield* Effect.flip(Stream.runDrain(Watch.changes({})))).toBeInstanceOf(DesktopError)
      yield* app.setFrozen(true)
      const timeout = yield* Effect.flip(wait(Until.textGone(editor, "Ready"), { timeout: 0 }))
      expect(timeout).toBeInstanceOf(WaitTimeout)
      expect(timeout).toMatchObject({
        _tag: "WaitTimeout",
        gaps: [{ reason: "unresponsive" }],
        message: expect.stringMatching(/^Could not tell/),
      })
    }),
  )

  it(
    "of the caller's come back as they were: a failure as a failure, a defect as a defect",
    scripted(function* () {
      const outcome = (effect) =>
        effect.pipe(
          Effect.catch((error) => Effect.succeed({ error })),
          Effect.catchDefect((defect) => Effect.succeed({ defect })),
        )
      for (const [mine, expected] of [
        [Effect.fail("denied"), { error: "denied" }],
        [Effect.die("broken"), { defect: "broken" }],
      ]) {
        expect(yield* outcome(wait(status, { after: mine }))).toEqual(expected)
        expect(yield* outcome(wait(own(mine)))).toEqual(expected)
        expect(yield* outcome(Stream.runDrain(Watch.values(own(mine))))).toEqual(expected)
      }
      const excused = (check) => outcome(wait(own(check, String), { timeout: 0 }))
      expect(yield* excused(Effect.fail("denied"))).toMatchObject({ error: { gaps: [{ detail: "denied" }] } })
      expect(yield* excused(Effect.die("broken"))).toEqual({ defect: "broken" })
    }),
  )

  it(
    "include an option that only the Effect 3 API has",
    scripted(function* () {
      expect((yield* Effect.flip(wait(status, { schedule: {} }))).message).toContain(
        "`schedule` is not an argument here",
      )
    }),
  )

  it("include having no desktop, whose causes go to the Logger", async () => {
    const lines = []
    const error = await Read.apps().pipe(
      Effect.provide(layerWith({ env: {} })),
      Effect.provide(Logger.layer([Logger.make(({ logLevel, message }) => lines.push(`${logLevel} ${message}`))])),
      Effect.provideService(References.MinimumLogLevel, "Debug"),
      Effect.flip,
      Effect.runPromise,
    )
    expect(error).toMatchObject({ _tag: "DesktopError", reason: "desktop_unavailable" })
    expect(lines).toContainEqual(expect.stringMatching(/^Debug .*DISPLAY is not set/))
  })
})

it.each([
  ["an action before a wait", (hung) => wait(status, { after: hung })],
  ["a wait's check", (hung) => wait(own(hung))],
  ["a stream's check", (hung) => Stream.runDrain(Watch.values(own(hung)))],
])("an interruption reaches %s, and awaits its finalizer", (_, run) =>
  scripted(function* () {
    const [started, finished] = [yield* Deferred.make(), yield* Deferred.make()]
    const hung = Effect.andThen(Deferred.succeed(started, 0), Effect.never).pipe(
      Effect.ensuring(Effect.delay(Deferred.succeed(finished, 0), 50)),
    )
    const fiber = yield* Effect.forkChild(run(hung))
    yield* Deferred.await(started)
    yield* Fiber.interrupt(fiber)
    expect([yield* Deferred.isDone(finished), Exit.hasInterrupts(yield* Fiber.await(fiber))]).toEqual([true, true])
  })(),
)

it(
  "an action that is interrupted while it looks for its element is never sent",
  scripted(function* (app) {
    yield* app.set("save", { enabled: false })
    expect(yield* Effect.timeoutOption(save, 50)).toEqual(Option.none())
    yield* Effect.andThen(app.set("save", { enabled: true }), Effect.sleep(300))
    expect(yield* app.presses).toEqual([])
  }),
)

it(
  "streams changes and values, and can run one stream twice",
  scripted(function* (app) {
    const twoOf = (stream, change) =>
      stream.pipe(
        Stream.tap(() => change),
        Stream.take(2),
        Stream.runCollect,
      )
    const values = Watch.values(status)
    expect(yield* twoOf(values, save)).toEqual(["Ready", "12"])
    expect(yield* twoOf(values, app.set("status", { title: "13" }))).toEqual(["12", "13"])
    expect(yield* twoOf(Watch.changes(editor), app.set("name", { hidden: true }))).toMatchObject([
      { added: { length: 4 } },
      { removed: [{ title: "Name" }] },
    ])
  }),
)
