// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is the workflow format's own syntax
import { describe, expect, it } from "@effect/vitest"
import { DesktopError, Workflow } from "deskwait"
import * as Effect from "effect/Effect"
import { vi } from "vitest"
import { Composer } from "yaml"
import { aButton, button, call, editor, finish, launch, scripted, tampered } from "./support.js"

const fileOf = (...lines) =>
  ["version: 1", "steps:", "  - { name: e, until: window_appears, app: editor }", ...lines].join("\n")
const typing = (text) =>
  fileOf("  - do: type", "    in: e", "    element: { role: text_field, any: true }", `    text: ${text}`)

const outcomeOf = (file) =>
  Effect.zipRight(
    launch({ role: "text_field", title: "Note" }, button("Yes, delete")),
    finish(Workflow.runSource(file)),
  ).pipe(Effect.match({ onFailure: ({ message }) => message, onSuccess: ({ steps }) => steps.at(-1) }))

describe("text that a comma would cut short is refused, and not repeated", () => {
  it.effect.each([
    "{ do: type, in: e, element: { role: text_field, any: true }, text: Hello, world }",
    "{ until: element_gone, in: e, element: { role: button, title: Yes, world } }",
    "{ until: element_gone, in: e, element: { role: button, title: Yes, world: } }",
    "{ until: text_gone, in: e, text: 1,000 }",
    "{ until: text_gone, in: e, text: Hello, title }",
    "{ any: [{ until: text_gone, text: Hello, world, in: e }] }",
  ])("%s", (step) =>
    scripted(function* () {
      const message = yield* outcomeOf(fileOf(`  - ${step}`))
      expect(message).toMatch(/^line 4: .*comma.* in quotes/)
      expect(message).not.toMatch(/world|000/)
    })(),
  )

  it.effect.each([
    ['{ do: type, in: e, element: { role: text_field, any: true }, text: "Hello, world" }', "Hello, world"],
    ["{ do: type, in: e, element: { role: text_field, any: true }, title: , note: null, text: Hello, }", "Hello"],
  ])("but not %s", ([step, value]) =>
    scripted(function* () {
      expect(yield* outcomeOf(fileOf(`  - ${step}`))).toMatchObject({ element: { value } })
    })(),
  )
})

describe("a password that YAML can't read gets its line, and no part of it is repeated", () => {
  it.effect.each([
    ...[
      "!",
      "!!",
      "!a!",
      "!<",
      "|",
      ">",
      "|-",
      ">2",
      "*",
      "@",
      "`",
      "%",
      ",",
      "]",
      "}",
      "[",
      "{",
      "'",
      "- ",
      "? ",
      "&a &",
    ].map((start) => `${start}zq9zq9`),
    '"\\zq9zq9"',
    '"\\uzq9zq9"',
    '"a"zq9zq9',
    "'a' zq9zq9",
    "zq9: zq9",
    "{zq9zq9}",
    "{zq9, zq9}",
    "[zq9]zq9",
  ])("%s", (password) =>
    scripted(function* () {
      const message = yield* outcomeOf(typing(password))
      expect(message).toMatch(/^line 7: .*in quotes|^line 7: .*Use single quotes/)
      expect(message).not.toContain("zq")
    })(),
  )
})

it.effect(
  "a reference inside braces is told to take quotes",
  scripted(function* () {
    expect(yield* outcomeOf(fileOf("  - { until: text_contains, in: e, text: Dear ${name} }"))).toMatch(
      /^line 4: .*needs quotes/,
    )
  }),
)

describe("a megabyte of punctuation is refused before the parser has built it", () => {
  const flood = (unit) => unit.repeat(900_000 / unit.length)
  it.effect.each(["]", ",", "a: b: "])("%j", (unit) =>
    scripted(function* () {
      const composing = vi.spyOn(Composer.prototype, "next")
      expect(yield* outcomeOf(`${unit === "," ? "[" : ""}${flood(unit)}`)).toMatch(/^line \d+: /)
      expect(composing.mock.calls.length).toBe(0)
      composing.mockRestore()
    })(),
  )
})

it.effect(
  "a wait that fails while it is armed has its own number, and its action is not sent",
  scripted(function* () {
    const app = yield* launch(button("Save"))
    const broken = tampered(() => ({
      processes: () => new DesktopError({ reason: "desktop_unavailable", message: "Gone." }),
    }))
    const steps = [
      { do: "click", ...editor, element: aButton("Save") },
      { name: "over", until: "app_quit", app: "other" },
    ]
    const result = yield* broken(finish(call("desktop_workflow", { steps })))
    expect([result.steps, yield* app.presses]).toMatchObject([[{ step: 2, name: "over", status: "failed" }], []])
  }),
)
