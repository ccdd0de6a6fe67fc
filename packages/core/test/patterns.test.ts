import { describe, expect, it } from "@effect/vitest"
import { Condition, Until, wait } from "deskwait"
import * as Effect from "effect/Effect"
import { button, call, editor, ending, finish, label, later, launch, scripted, waitFor, withTrees } from "./support.js"

const once = (request) => waitFor({ timeout_ms: 0, ...request })
const matching = (pattern, more = {}) => once({ until: "text_matches", pattern, ...more })
const refusal = (request) => Effect.map(Effect.flip(once(request)), ({ message }) => message)
const outcome = ({ gaps, status }) => (gaps[0] ? gaps[0].reason : status)
const area = (value) => ({ id: "area", role: "text_area" as const, title: "Log", value })

/** Gives the element with this title a gap, as a backend does with what it has cut or could not read. */
const withGapOn = (title, gap) => {
  const mark = (element) => ({
    ...element,
    children: element.children.map(mark),
    gaps: element.title === title ? [{ detail: "part of it was not read", ...gap }] : element.gaps,
  })
  return withTrees((tree) => ({ ...tree, root: tree.root && mark(tree.root) }))
}

describe("text_matches", () => {
  it.effect(
    "gives the matched text, and its groups by number and by name",
    scripted(function* () {
      const app = yield* launch(label("status", "Working"))
      yield* later(700, app.set("status", { title: "Saved 42 files" }))
      const { elapsed_ms, match } = yield* finish(
        waitFor({ until: "text_matches", pattern: "Saved (?<count>\\d+) (folders)?" }),
      )
      expect({ elapsed_ms, match }).toEqual({
        elapsed_ms: 700,
        match: { text: "Saved 42 ", groups: { 1: "42", 2: null, count: "42" } },
      })
      expect((yield* wait(Until.textMatches(editor, /saved (\d+)/i))).groups[1]).toBe("42")
    }),
  )

  it.effect(
    "anchors at lines, runs across them, and takes what looks the same for the same",
    scripted(function* () {
      yield* launch(label("a", "Total"), label("b", "12\u00a0€"), label("c", "It’s cafe\u0301…"), area("a\tb\r\nc"))
      const found = ["^Total$", "Total\\s+(\\d+) €", "It's café\\.\\.\\.$", "It’s café…?$", "[…]", "a\\tb$", "\\u20ac"]
      for (const pattern of found) expect(outcome(yield* matching(pattern)), pattern).toBe("matched")
      for (const pattern of ["^otal", "total", "\\A12", "Total.12"])
        expect(outcome(yield* matching(pattern)), pattern).toBe("timed_out")
    }),
  )

  it.effect(
    "has a pattern go, once it certainly has",
    scripted(function* () {
      const app = yield* launch({ id: "box", role: "group", children: [label("status", "3 left")] })
      yield* later(300, app.set("box", { gap: "incomplete_read" }))
      yield* later(600, app.set("status", { title: "none left" }))
      yield* later(900, app.set("box", { gap: undefined }))
      expect(yield* ending(Until.textGone(editor, /\d+ left/))).toBe(900)
      expect(outcome(yield* once({ until: "text_gone", pattern: "^none" }))).toBe("timed_out")
    }),
  )

  it.effect(
    "believes no match that stops at a cut, or that runs across what was not read",
    scripted(function* () {
      yield* launch(area("Sent 7 of 12"), label("a", "Total"), button("Hole"), label("b", "99"))
      const cut = withGapOn("Log", { reason: "truncated_text", hides: "value" })
      const inArea = { role: "text_area", any: true }
      for (const more of [{}, { element: inArea }]) {
        expect((yield* cut(matching("Sent (\\d+)", more))).match.groups[1]).toBe("7")
        expect(outcome(yield* cut(matching("of (\\d+)", more)))).toBe("truncated_text")
      }
      const valued = (value_matches) =>
        cut(once({ until: "element_appears", element: { role: "text_area", value_matches }, inspect: false }))
      expect(outcome(yield* valued("^Sent"))).toBe("matched")
      expect(outcome(yield* valued("12$"))).toBe("truncated_text")
      expect(outcome(yield* valued("Done"))).toBe("truncated_text")

      const unread = withGapOn("Hole", { reason: "incomplete_read", hides: "children" })
      expect(outcome(yield* unread(matching("Hole\\s+(\\d+)")))).toBe("incomplete_read")
      const drawn = withGapOn("Hole", { reason: "no_accessibility", hides: "children", isLasting: true })
      expect(outcome(yield* drawn(matching("Hole\\s+(\\d+)")))).toBe("matched")
    }),
  )

  it.effect(
    "finds the first match far down a long text, and all of one that starts far above its end",
    scripted(function* () {
      yield* launch(area(`Start\n${"filler\n".repeat(5_000)}7 items\n8 items`))
      expect((yield* matching("(\\d+) items$")).match.groups[1]).toBe("7")
      for (const pattern of ["(?s)Start.*items", "(?s).*items"])
        expect((yield* wait(Until.textMatches(editor, pattern))).text).toMatch(/Start\n.*8 items$/s)
    }),
  )

  it.effect(
    "cuts a long match in a result, and not for the caller's own test",
    scripted(function* () {
      yield* launch(area("x".repeat(5_000)))
      expect((yield* matching("(x+)")).match).toMatchObject({ is_cut: true, groups: { 1: "x".repeat(4_000) } })
      const fields = Until.elementAppears(editor, { value_matches: "x+" })
      yield* wait(fields.pipe(Condition.filter(([{ text }]) => text.length === 5_000)), { timeout: 0 })
    }),
  )
})

describe("patterns in a matcher", () => {
  it.effect(
    "find labels and values, in a scope and an action too",
    scripted(function* () {
      const cart = { role: "group", title: "Cart (2)", children: [button("Pay $18"), area("line 1\nline 2")] }
      const app = yield* launch(button("Pay later"), cart)
      const element = { role: "button", title_matches: "^Pay \\$(\\d+)$" }
      const { match } = yield* once({ until: "element_appears", element, scope: { title_matches: "^Cart" } })
      expect(match).toMatchObject({ match_count: 1, text: "Pay $18", groups: { 1: "18" } })
      expect(outcome(yield* once({ until: "element_gone", element: { value_matches: "^line 2" } }))).toBe("matched")
      yield* finish(call("desktop_click", { ...editor, element }))
      expect(yield* app.presses).toEqual(["Pay $18"])
    }),
  )
})

describe("a bad pattern", () => {
  it.effect(
    "is refused by name, without being repeated, even if its app is not running",
    scripted(function* () {
      expect(yield* refusal({ until: "text_matches", pattern: "hunter2(" })).toMatch(
        /^`pattern` is not a regular expression: missing closing \)\. To match one of/,
      )
      expect(yield* refusal({ until: "element_gone", element: { title_matches: "a(?=b)" } })).toMatch(
        /^`element.title_matches` .* no lookaround/,
      )
      expect(yield* refusal({ until: "text_changes", scope: { value_matches: "(a)\\1" } })).toMatch(
        /^`scope.value_matches`/,
      )
      expect(yield* refusal({ until: "text_gone", pattern: "a".repeat(1_001) })).toMatch(/the most is 1000/)
      expect(yield* refusal({ until: "text_gone", pattern: "[ab]{1000}".repeat(11) })).toMatch(/repeats too much/)
      expect(yield* refusal({ until: "text_gone", pattern: "a", text: "a" })).toMatch(/not both/)
      expect(yield* refusal({ until: "text_gone" })).toMatch(/`text` is missing/)
      const password = { role: "password_field", value_matches: "." }
      expect(yield* refusal({ until: "element_appears", element: password })).toMatch(/never read/)
    }),
  )

  it.effect(
    "in what an action expects is refused before anything is sent",
    scripted(function* () {
      const app = yield* launch(button("Go"))
      const request = { ...editor, element: { title: "Go" }, expect: { until: "text_matches", pattern: "[" } }
      expect((yield* finish(Effect.flip(call("desktop_click", request)))).reason).toBe("invalid_request")
      expect(yield* app.presses).toEqual([])
    }),
  )
})

describe("no pattern hangs a wait", () => {
  it.effect(
    "one that backtracks elsewhere is decided",
    scripted(function* () {
      yield* launch(area(`${"a".repeat(5_000)}!`))
      expect(outcome(yield* matching("^(a+)+$"))).toBe("timed_out")
    }),
  )

  it.effect(
    "one that would take minutes on a huge text is unknown, and never gone",
    scripted(function* () {
      // Counting in binary gives the engine ever new states, so that it can remember none.
      const bits = Array.from({ length: 100_000 }, (_, n) => n.toString(2)).join("")
      yield* launch(area(bits))
      const pattern = `1${"[01]{1000}".repeat(9)}[^01\\n]`
      expect((yield* once({ until: "text_gone", pattern })).note).toMatch(/^Could not tell .* takes too long/)
    }),
  )
})
