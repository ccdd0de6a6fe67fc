import { describe, expect, it } from "@effect/vitest"
import * as fc from "effect/FastCheck"
import * as Verdict from "../src/wait/Verdict.js"
import { seeded } from "./support.js"

const seen = { summary: "", observation: {} }
const byTag = {
  Holds: Verdict.holds(1, seen, []),
  DoesNotHold: Verdict.missed(seen, []),
  Unknown: Verdict.missed(seen, [{ reason: "locked", detail: "locked" }]),
}

const leaf = fc.constantFrom(...Object.keys(byTag))
const { formula } = fc.letrec((tie) => {
  const parts = fc.array(tie("formula"), { minLength: 1, maxLength: 3 })
  const compound = [fc.record({ not: tie("formula") }), fc.record({ some: parts }), fc.record({ every: parts })]
  return { formula: fc.oneof({ maxDepth: 4 }, leaf, ...compound) }
})

const judge = (f) => {
  if (typeof f === "string") return byTag[f]
  if (f.not) return Verdict.not(judge(f.not))
  return f.some ? Verdict.some(f.some.map(judge)) : Verdict.every(f.every.map(judge))
}

/** Every answer that plain logic could give, if each unknown could have been either. */
const possible = (f): Array<boolean> => {
  if (typeof f === "string") return { Holds: [true], DoesNotHold: [false], Unknown: [true, false] }[f]
  if (f.not) return possible(f.not).map((answer) => !answer)
  const join = f.some ? (a, b) => a || b : (a, b) => a && b
  return (f.some ?? f.every)
    .map(possible)
    .reduce((as, bs) => [...new Set(as.flatMap((a) => bs.map((b) => join(a, b))))])
}

describe("the verdict algebra", () => {
  it.prop(
    "is decisive exactly when no unknown could change the answer",
    [formula],
    ([f]) => {
      const [answer, other] = possible(f)
      expect(judge(f)._tag).toBe(other !== undefined ? "Unknown" : answer ? "Holds" : "DoesNotHold")
    },
    seeded,
  )

  it.prop(
    "gives an unknown its gaps, and a certain miss none",
    [formula],
    ([f]) => {
      const { _tag, gaps } = judge(f)
      expect(gaps.length > 0).toBe(_tag === "Unknown")
    },
    seeded,
  )

  it.prop(
    "keeps De Morgan's law and double negation",
    [fc.array(formula, { minLength: 1, maxLength: 4 })],
    ([parts]) => {
      expect(judge({ not: { some: parts } })._tag).toBe(judge({ every: parts.map((not) => ({ not })) })._tag)
      expect(judge({ not: { not: parts[0] } })._tag).toBe(judge(parts[0])._tag)
    },
    seeded,
  )
})
