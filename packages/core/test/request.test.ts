import { describe, expect, it } from "@effect/vitest"
import { Role } from "deskwait/port"
import { outputs, Tools } from "deskwait/tools"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as fc from "effect/FastCheck"
import * as Schema from "effect/Schema"
import { cases } from "../../../test/support/cases.js"
import { onStoppedClock } from "../../../test/support/stopped-clock.js"
import * as WaitRequest from "../src/request/WaitRequest.js"
import { aButton, button, editor, launch, scripted, seeded } from "./support.js"

const decoded = (input) => Either.merge(Either.mapLeft(WaitRequest.decode(input, 10_000), ({ message }) => message))

describe("sloppy input keeps its meaning", () => {
  const clean = { until: "element_appears", pid: 123, element: { role: "button", title: "5", enabled: true } }

  it.each([
    { pid: "123" },
    { element: JSON.stringify(clean.element) },
    { element: { role: "button", title: 5, enabled: "true", any: false, identifier: "" } },
    { title: null, scope: {}, text: "", from: "", app: "" },
    { scope: "{}" },
    { until: "Element-Appears" },
  ])("%j", (sloppy) => expect(decoded({ ...clean, ...sloppy })).toEqual(clean))

  it.each([
    { until: "text_equals", text: "" },
    { until: "text_changes", from: "" },
    { until: "element_gone", element: { role: "text_field", value: "" } },
  ])("an empty string is meant in %j", (request) => expect(decoded({ ...editor, ...request })).toMatchObject(request))
})

describe("a bad request names the field and the fix", () => {
  const running = { until: "app_running", ...editor }
  const appears = { until: "element_appears", ...editor }

  it.each([
    [{ until: "app_running", pid: "12abc" }, "`pid` must be a whole number."],
    [{ until: "app_running" }, "Name the app with `app`, `pid` or `bundle_id`."],
    [{ ...running, pid: 4 }, "Name the app once: `app` and `pid` were both given."],
    [{ ...running, until: "window_apears" }, /^"window_apears" is not a condition\. The nearest are window_appears,/],
    [{ ...running, title: "Notes" }, /^app_running does not use `title`\. It takes `app`, /],
    [{ ...running, timeout: 5 }, "`timeout` is not an argument here. Did you mean `timeout_ms`?"],
    [{ ...appears, titel: "x" }, "`titel` is not an argument here. Did you mean `title`?"],
    [{ ...running, timeout_ms: -1 }, "`timeout_ms` must be a whole number of milliseconds, 0 or more."],
    [{ ...running, stable_ms: 10_000 }, /^`stable_ms` \(10000 ms\) can't fit in a timeout of 10000 ms/],
    [{ ...running, until: "settled", timeout_ms: 200 }, /^`settle_ms` \(300 ms\) can't fit/],
    [{ ...running, app: "x".repeat(8193) }, "`app` is 8193 characters long; the most is 8192."],
    [{ ...running, app: "x".repeat(1_000_001) }, /over 1 MB/],
    [appears, "`element` is missing."],
    [
      { ...appears, element: { role: "buton", title: "OK" } },
      /^`element.role` is "buton", which is not a role. The nearest are button,/,
    ],
    [{ ...appears, element: { role: "button" } }, /^`element` needs more than a role: add `element.title`/],
    [{ ...appears, element: aButton("\u200e") }, /^`element.title` has no visible character/],
    [{ ...appears, element: aButton("OK"), scope: { snapshot: "s1" } }, /^`scope` must be either/],
    [{ ...running, until: "text_contains", text: "" }, /^`text` is missing\./],
    ["wait", "The request must be an object."],
  ])("%#", (input, message) =>
    expect(decoded(input)).toEqual(typeof message === "string" ? message : expect.stringMatching(message)),
  )
})

it("every native role name leads to a portable role, in any case", () => {
  for (const role of Role.all) {
    for (const name of Object.values(Role.nativeNames(role)).flat())
      expect(Role.meantBy(name.toUpperCase())).not.toEqual([])
  }
  expect([Role.meantBy("AXButton")[0], Role.meantBy("push button")[0]]).toEqual(["button", "button"])
})

const plausible = fc.constantFrom(
  ...WaitRequest.conditions,
  "editor",
  "button",
  "Save",
  "",
  "{",
  "{}",
  0,
  1,
  true,
  null,
  aButton("Save"),
)
const names = [
  ...Object.keys(WaitRequest.fields),
  "steps",
  "any",
  "do",
  "expect",
  "snapshot",
  "element_id",
  "role",
  "__proto__",
]
const { junk } = fc.letrec((tie) => ({
  junk: fc.oneof(
    { maxDepth: 3 },
    plausible,
    fc.jsonValue({ maxDepth: 1 }),
    fc.array(tie("junk"), { maxLength: 2 }),
    fc.dictionary(fc.constantFrom(...names), tie("junk"), { maxKeys: 3 }),
  ),
}))

it.live.prop(
  "any input to any tool gives a result of its schema or a typed error",
  [
    fc.constantFrom(...Object.keys(Tools)),
    fc.dictionary(fc.constantFrom(...names), junk, { maxKeys: 2 }),
    fc.boolean(),
  ],
  ([name, input, isPlausible]) =>
    scripted(function* () {
      yield* launch(button("Save"))
      const timing = Tools[name].input.ast.toString().includes("timeout_ms") && { timeout_ms: 0 }
      const base = isPlausible ? { ...editor, ...(name === "desktop_wait" && { until: "window_appears" }) } : {}
      const answer = yield* Effect.either(Tools[name].call({ ...base, ...input, ...timing, settle_ms: undefined }))
      if (Either.isRight(answer)) expect(Schema.is(outputs[name])(answer.right.result)).toBe(true)
      else expect(answer.left).toMatchObject({ _tag: "DesktopError", message: expect.stringMatching(/^\P{Cc}+$/u) })
    })().pipe(onStoppedClock),
  { ...seeded, fastCheck: { ...seeded.fastCheck, numRuns: cases(1000) } },
)
