// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is the workflow format's own syntax
import { readFileSync } from "node:fs"
import { describe, expect, it } from "@effect/vitest"
import { Workflow } from "deskwait"
import { AfterStep, readWorkflow, runWorkflow } from "deskwait/tools"
import * as Effect from "effect/Effect"
import { TestDesktop } from "../src/testing/index.js"
import { aButton, button, call, editor, finish, label, later, launch, reasons, scripted } from "./support.js"

const run = (steps, more = {}) => finish(call("desktop_workflow", { version: 2, steps, ...more }))
const refusal = (steps, more = {}) => Effect.flip(call("desktop_workflow", { version: 2, steps, ...more }))

const field = { role: "text_field", title: "Note" }
const open = { name: "editor", until: "window_appears", ...editor }
const type = (text) => ({ do: "type", in: "editor", element: field, text })
const click = (title, more = {}) => ({ do: "click", in: "editor", element: aButton(title), ...more })
const reads = (text, more = {}) => ({ until: "text_contains", in: "editor", text, ...more })
const tip = { name: "tip", until: "dialog_appears", in: "editor", optional: true }
const item = (more = {}) => ({ role: "menu_item", title: "Print", ...more })
const typed = ({ steps }) => steps.at(-1).element.value
const statuses = ({ steps }) => steps.map(({ status, step }) => `${step} ${status}`)

/** An app whose "Add" counts up, a moment after each press. */
const counter = (...more) =>
  Effect.tap(launch(button("Add"), label("count", "0 items"), field, ...more), (app) => {
    const show = Effect.flatMap(app.presses, ({ length }) => app.set("count", { title: `${length} items` }))
    return app.set("Add", { onPress: Effect.delay(show, 10) })
  })

it.effect(
  "a version 2 file runs",
  scripted(function* () {
    const children = [
      { role: "password_field", title: "Password" },
      field,
      button("Add"),
      button("Pay"),
      label("count", "0 items"),
      label("total", "Total: $4.50"),
    ]
    const app = yield* (yield* TestDesktop).launch({ name: "shop", windows: [{ title: "Shop", children }] })
    yield* app.set("Add", {
      onPress: Effect.flatMap(app.presses, ({ length }) => app.set("count", { title: `${length} items` })),
    })
    const given = { vars: { buyer: "Ann" }, env: () => "hunter2", mayPassCap: true }
    const file = yield* readWorkflow(readFileSync(new URL("fixtures/version-2.yaml", import.meta.url)), given)
    const { result } = yield* finish(runWorkflow(file))
    expect(result).toMatchObject({ status: "matched", skipped: [3, 10] })
    expect(result.steps[6].element.value).toBe("Ann, 007, ${code} stays as it is, 3 for $4.50 (Total: $4.50) ${code}")
    expect(yield* app.presses).toEqual(["Add", "Add", "Add", "Pay"])
  }),
)

describe("a value", () => {
  it.effect.each(["${other}", "${env.HOME}", '{"role":"button"}', "null", "007", " two\nlines ", "$&", ""])(
    "stays the text %j",
    (value) =>
      scripted(function* () {
        yield* launch(field, label("a", "A"))
        const found = { name: "found", until: "text_matches", in: "editor", pattern: "A" }
        const result = yield* run([open, found, type("${value}${found.text}")], { vars: { value, other: "x" } })
        expect(typed(result)).toBe(`${value}A`)
      })(),
  )

  it.effect(
    "that an app showed is not read as a reference, nor as a pattern",
    scripted(function* () {
      yield* launch(field, label("a", "${secret} (1.5+"))
      const shown = {
        name: "shown",
        until: "element_appears",
        in: "editor",
        element: { role: "static_text", any: true },
      }
      const again = { until: "text_matches", in: "editor", pattern: "^${shown.text}$" }
      expect(typed(yield* run([open, shown, again, type("${shown.text}")], { vars: { secret: "x" } }))).toBe(
        "${secret} (1.5+",
      )
    }),
  )

  it.effect(
    "is plain text in version 1, as it is with no version",
    scripted(function* () {
      yield* launch(field)
      for (const version of [1, undefined]) {
        expect(typed(yield* run([open, type("${a} ${env.HOME} ${$} ${")], { version }))).toBe(
          "${a} ${env.HOME} ${$} ${",
        )
      }
    }),
  )

  it.effect(
    "can be a window's title, a dialog's text, or what an action left in a field",
    scripted(function* () {
      const app = yield* launch(field)
      const first = yield* run([
        open,
        { ...type("${editor.text}"), name: "named" },
        reads("${named.text}"),
        type("${named.text}!"),
      ])
      yield* app.open({ title: "Sent", dialogOf: "main", children: [label("a", "Order 12"), field] })
      const second = yield* run([open, { ...tip, optional: false }, { ...type("${tip.text}"), in: "tip" }])
      expect([typed(first), typed(second)]).toEqual(["Notes!", "Order 12"])
    }),
  )

  it.effect.each([
    [
      "empty",
      { until: "text_matches", pattern: "A(x*)" },
      "${found.groups.1}",
      /`title` is empty once its value is filled in/,
    ],
    [
      "one of two",
      { until: "element_appears", element: { role: "static_text", any: true } },
      "${found.text}",
      /had 2 matches/,
    ],
    ["cut short", { until: "text_contains", text: "A" }, "${found.text}", /over 4000 characters/],
  ])("that turns out to be %s fails its step", ([, finding, title, message]) =>
    scripted(function* () {
      yield* launch(label("a", "A"), label("b", "b".repeat(5000)))
      const { steps } = yield* run([
        open,
        { ...finding, name: "found", in: "editor" },
        { until: "window_appears", ...editor, title },
      ])
      expect(steps[2]).toMatchObject({ status: "failed", error: { message: expect.stringMatching(message) } })
    })(),
  )

  it.effect(
    "can be given with the source, in the library",
    scripted(function* () {
      yield* launch(field)
      const source = JSON.stringify({ version: 2, vars: { who: "nobody" }, steps: [open, type("${who}")] })
      expect(typed(yield* Workflow.runSource(source, { vars: { who: "Ann" } }))).toBe("Ann")
      const { message } = yield* Effect.flip(Workflow.runSource(source, { vars: { whom: "Ann" } }))
      expect(message).toContain('no variable "whom". It has `who`')
    }),
  )
})

describe("an optional step", () => {
  it.effect(
    "lets the run go on after 2 s, and what depends on it is skipped",
    scripted(function* () {
      const app = yield* launch(button("Save"))
      const result = yield* run([open, tip, click("Close", { if: "tip", in: "tip" }), click("Save")])
      expect(result).toMatchObject({ status: "matched", elapsed_ms: 2000, skipped: [3] })
      expect([statuses(result), result.steps[1].optional]).toEqual([["1 matched", "2 timed_out", "4 matched"], true])
      expect(yield* app.presses).toEqual(["Save"])
    }),
  )

  it.effect(
    "that holds lets what depends on it run",
    scripted(function* () {
      const app = yield* launch(button("Save"))
      yield* later(500, app.open({ title: "Tip", dialogOf: "main", children: [button("Close")] }))
      const result = yield* run([open, tip, click("Close", { if: "tip", in: "tip" })])
      expect([result.status, result.skipped, yield* app.presses]).toEqual(["matched", undefined, ["Close"]])
    }),
  )

  it.effect(
    "stops the run when it could not tell, or when the workflow's time ran out under it",
    scripted(function* () {
      const app = yield* launch(button("Save"))
      const cutShort = yield* run([open, reads("Tip", { optional: true, timeout_ms: "5s" })], { timeout_ms: "3s" })
      yield* app.setFrozen(true)
      const unknown = yield* run([open, reads("Tip", { optional: true }), click("Save")])
      expect([cutShort, unknown].map(({ status, steps }) => [status, steps.length, ...reasons(steps[1])])).toEqual([
        ["timed_out", 2, "truncated_deadline"],
        ["timed_out", 2, "unresponsive"],
      ])
    }),
  )

  it.effect.each([
    ["is not there", [], "matched"],
    ["is disabled", [button("OK", { enabled: false })], "failed"],
    ["is there twice", [button("OK"), button("OK")], "failed"],
    ["could be in a gap", [{ role: "group", gap: "incomplete_read" }], "failed"],
  ])("that acts is passed over only if its element is certainly absent: one that %s", ([, children, status]) =>
    scripted(function* () {
      const app = yield* launch(...children)
      const result = yield* run([open, click("OK", { name: "ok", optional: true }), reads("never", { if: "ok" })])
      expect([result.status, yield* app.presses]).toEqual([status, []])
    })(),
  )

  it.effect.each([
    ["is not there", [], "matched"],
    ["is disabled", [item({ enabled: false })], "failed"],
    ["is there twice", [item(), item()], "failed"],
    ["could be in a gap", [{ role: "group", gap: "incomplete_read" }], "failed"],
  ])("is passed over likewise when it chooses from a closed menu: an item that %s", ([, children, status]) =>
    scripted(function* () {
      yield* launch({ role: "menu_bar", children: [{ role: "menu", title: "File", popup: "listed", children }] })
      const result = yield* run([open, click("", { element: { role: "menu_item", title: "Print" }, optional: true })])
      expect(result.status).toBe(status)
    })(),
  )

  it.effect(
    "that acts has held only once its expect has",
    scripted(function* () {
      const app = yield* counter()
      const hoping = (name, text) => click("Add", { name, optional: true, expect: { until: "text_contains", text } })
      const steps = [
        open,
        hoping("no", "9 items"),
        type("no"),
        hoping("yes", "2 items"),
        { ...type("?"), if: "no" },
        { ...type("yes"), if: "yes" },
      ]
      const result = yield* run(steps)
      expect([result.status, result.skipped, typed(result), yield* app.presses]).toEqual([
        "matched",
        [5],
        "yes",
        ["Add", "Add"],
      ])
    }),
  )

  it.effect(
    "when skipped, leaves the action before it to arm the next wait",
    scripted(function* () {
      yield* launch({ ...field, value: "before" })
      const { steps } = yield* run([
        open,
        tip,
        type("after"),
        reads("x", { if: "tip" }),
        { until: "text_changes", in: "editor", element: field },
      ])
      expect(steps.at(-1).match).toEqual({ before: "before", text: "after" })
    }),
  )
})

describe("a repeat", () => {
  const adding = (repeat, more = {}) => ({ repeat: { steps: [click("Add")], ...repeat }, ...more })

  it.effect.each([
    ["until its wait holds", adding({ until: reads("3 items") }), "matched", 3],
    ["until one of its waits holds", adding({ until: { any: [reads("9 items"), reads("2 items")] } }), "matched", 2],
    [
      "until a step of its own holds",
      adding({ steps: [click("Add"), reads("4 items", { name: "full", optional: true })], until: "full" }),
      "matched",
      4,
    ],
    ["max times, with no until", adding({ max: "${rounds}" }), "matched", 5],
    ["no more than max times", adding({ until: reads("never"), max: 4 }), "timed_out", 4],
    [
      "no more than max times, and goes on if it is optional",
      adding({ until: reads("never"), max: 2 }, { optional: true }),
      "matched",
      2,
    ],
    ["no longer than the workflow", adding({ until: reads("never", { timeout_ms: "20s" }) }), "timed_out", 3],
    [
      "no further than a branch that fails",
      adding({ until: { any: [reads("2 items", { fail: true }), reads("never")] } }),
      "failed",
      2,
    ],
  ])("runs %s", ([, step, status, rounds]) =>
    scripted(function* () {
      const app = yield* counter()
      const result = yield* run([open, step], { vars: { rounds: 5 } })
      expect([result.status, result.steps[1].rounds, (yield* app.presses).length]).toEqual([status, rounds, rounds])
    })(),
  )

  it.effect(
    "does not act again when it could not tell",
    scripted(function* () {
      const app = yield* counter()
      yield* later(500, app.setFrozen(true))
      const { steps } = yield* run([open, adding({ until: reads("3 items") }, { optional: true })])
      expect([steps[1].status, reasons(steps[1]), yield* app.presses]).toEqual(["timed_out", ["unresponsive"], ["Add"]])
    }),
  )

  it.effect(
    "forgets each round's findings, and leaves those of the last",
    scripted(function* () {
      const app = yield* counter(button("Once"))
      const first = reads("1 items", { name: "first", optional: true })
      const steps = [
        click("Add"),
        { until: "text_changes", in: "editor" },
        first,
        click("Once", { if: "first" }),
        { name: "seen", until: "text_matches", in: "editor", pattern: "(\\d) items" },
      ]
      const result = yield* run([open, { repeat: { steps, max: 2 } }, type("${seen.groups.1}")])
      expect([typed(result), result.steps[1].skipped, yield* app.presses]).toEqual(["3", [4], ["Add", "Once", "Add"]])
    }),
  )

  it.effect(
    "is not blamed for the action before it",
    scripted(function* () {
      yield* counter()
      const hoping = click("Add", { expect: { until: "text_contains", text: "never", timeout_ms: 100 } })
      expect(statuses(yield* run([open, hoping, { repeat: { steps: [reads("items")], max: 2 } }]))).toEqual([
        "1 matched",
        "2 timed_out",
      ])
    }),
  )
})

describe("the cap", () => {
  const slow = (version, timeout_ms) =>
    Buffer.from(JSON.stringify({ version, timeout_ms, steps: [open, reads("Done")] }))

  it.effect(
    "gives way to a version 2 file's own timeout, for a caller that allows it",
    scripted(function* () {
      const app = yield* launch(label("status", "Working"))
      const file = yield* readWorkflow(slow(2, "2m"), { mayPassCap: true })
      yield* later(100_000, app.set("status", { title: "Done" }))
      expect((yield* finish(runWorkflow(file), 120_000)).result).toMatchObject({
        status: "matched",
        elapsed_ms: 100_000,
      })
    }),
  )

  it.effect(
    "holds for version 1, for the library, and over MCP",
    scripted(function* () {
      const errors = yield* Effect.all([
        Effect.flip(readWorkflow(slow(1, 120_000), { mayPassCap: true })),
        Effect.flip(Workflow.runSource(slow(2, "2m"))),
        refusal([open], { timeout_ms: "2m" }),
      ])
      for (const { message } of errors) expect(message).toContain("above the cap of 45000 ms")
    }),
  )

  it.effect(
    "does not count the time that a trace takes",
    scripted(function* () {
      yield* launch(label("status", "Done"))
      const traced = Effect.provideService(
        run([open, reads("Done"), reads("never")], { timeout_ms: "2s" }),
        AfterStep,
        () => Effect.sleep(15_000),
      )
      expect(yield* traced).toMatchObject({
        elapsed_ms: 2000,
        steps: [{}, { status: "matched" }, { elapsed_ms: 2000, gaps: [] }],
      })
    }),
  )
})

describe("a mistake is refused, with its path, before anything runs", () => {
  const pattern = { name: "n", until: "text_matches", in: "editor", pattern: "(\\d+)" }
  const race = { any: [reads("a", { name: "a" }), reads("b", { name: "b" })] }
  it.effect.each([
    [[type("${nmae}")], /`text`: \$\{nmae\} is not a variable. Did you mean \$\{name\}/, "text"],
    [[type("${needed}")], /has no value. Give it one in `vars`, or with --var needed=VALUE/, "text"],
    [[type("${name")], /is not closed/, "text"],
    [[type("${env.HOME}")], /only for a file that is run by deskwait run/, "text"],
    [[type("${later.text}")], /names "later", which is not an earlier step/, "text"],
    [[tip, type("${tip.text}")], /sure to have matched. Give this step `if`: "tip"/, "text"],
    [[race, { ...type("${b.text}"), if: "a" }], /Give this step `if`: "b"/, "text"],
    [[tip, click("OK", { in: "tip" })], /`in` is "tip", which is not an earlier step that is sure/, "in"],
    [[{ name: "still", until: "settled", in: "editor" }, type("${still.text}")], /finds no text/, "text"],
    [[type("${editor.groups.1}")], /has no pattern/, "text"],
    [[pattern, type("${n.groups.2}")], /has no group 2/, "text"],
    [[{ ...pattern, pattern: "(" }], /`pattern` is not a regular expression/, "pattern"],
    [[click("${blank}")], /`element.title` is empty/, "element.title"],
    [[{ ...click("OK"), element: "${name}" }], /must be an object, and a variable holds only text/, "element"],
    [[reads("a", { timeout_ms: "soon" })], /must be a duration such as/, "timeout_ms"],
    [
      [reads("a", { if: "nothing" })],
      /`if` is "nothing", which is no earlier step or branch. Use one of "editor"/,
      "if",
    ],
    [[{ any: [reads("a", { optional: true })] }], /A branch of `any` is a plain wait/, "any.0.optional"],
    [[{ repeat: { steps: [click("OK")] } }], /needs `until`, `max` or both/, "repeat"],
    [[{ repeat: { steps: [click("OK")], max: 5000 } }], /at most 1000/, "repeat.max"],
    [[{ repeat: { steps: [click("OK")], until: "editor" } }], /no step of the repeat/, "repeat.until"],
    [[{ repeat: { steps: [click("OK")], ...reads("a") } }], /A wait goes inside it/, "repeat.until"],
    [[{ repeat: { steps: [click("OK")], until: click("OK") } }], /`until`: It is a wait/, "repeat.until.do"],
    [
      [{ repeat: { steps: [{ repeat: { steps: [click("OK")], max: 1 } }], max: 1 } }],
      /can't hold another/,
      "repeat.steps.0.repeat",
    ],
    [[{ do: "open", command: ["true"] }], /`command` is never taken over MCP/, "command"],
  ])("%#", ([steps, message, path]) =>
    scripted(function* () {
      const app = yield* launch(button("Save"))
      const error = yield* refusal([open, click("Save"), ...steps], { vars: { name: "Ann", blank: "", needed: null } })
      expect([error.message, error.path.join("."), yield* app.presses]).toEqual([
        expect.stringMatching(message),
        `steps.${steps.length + 1}.${path}`,
        [],
      ])
    })(),
  )

  it.effect.each([
    [{ vars: { a: "b" }, steps: [open] }],
    [{ steps: [open, tip] }],
    [{ steps: [open, reads("a", { if: "editor" })] }],
    [{ steps: [{ repeat: { steps: [open], max: 1 } }] }],
  ])("version 1 has none of version 2: %#", ([workflow]) =>
    scripted(function* () {
      expect((yield* Effect.flip(call("desktop_workflow", workflow))).message).toContain("needs `version` 2")
    })(),
  )
})
