import { Desktop, type Element } from "deskwait/port"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { describe, expect, it } from "vitest"
import { allowedOverrunMs, type ChurnOptions, churn, settings } from "./churn.js"
import { fixtures } from "./Mutator.js"
import { Truth } from "./Truth.js"

describe("waits on an app that changes at random", { timeout: 180_000 }, () => {
  it.each(settings)("are never wrong or late on %s, and are certain once it is still", async (setting) => {
    const report = await churn(setting, { seed: 1, verdicts: 120 })
    expect(report).toMatchObject({ verdicts: 120, falseMatches: [], falseTimeouts: [], unknownWhenStill: [] })
    expect(report.matches).toBeGreaterThan(0)
    // A look that is cut off at the limit still has to be handed back, on a machine that other tests are loading.
    expect(report.worstOverrunMs).toBeLessThan(allowedOverrunMs + 1000)
  })
})

describe("the oracle", () => {
  const withoutAnchor = (element: Element): Element => ({
    ...element,
    children: element.children.filter(({ title }) => title !== fixtures.anchor.label).map(withoutAnchor),
  })

  const missingTheAnchor: ChurnOptions["tamper"] = Layer.map((context) => {
    const desktop = Context.get(context, Desktop)
    return Context.add(context, Desktop, {
      ...desktop,
      tree: (window, query) =>
        Effect.map(desktop.tree(window, query), (tree) => ({ ...tree, root: tree.root && withoutAnchor(tree.root) })),
    })
  })

  it("catches a backend that misses an element and reports no gap", async () => {
    const report = await churn("gtk3", { seed: 1, verdicts: 100, tamper: missingTheAnchor })
    const about = (until: string) =>
      expect.objectContaining({
        request: expect.objectContaining({ until, element: { role: "button", title: "Anchor" } }),
      })
    expect(report.falseMatches).toContainEqual(about("element_gone"))
    expect(report.falseTimeouts).toContainEqual(about("element_appears"))
  })

  it("allows a claim only if it was true at some moment of the wait", () => {
    const truth = new Truth()
    const shown = { fact: "it is shown", holds: true }
    const absent = { ...shown, holds: false }
    truth.record(shown, { at: 10, doneAt: 12 })
    truth.record(absent, { at: 20, doneAt: 22 })
    const allowed = (from: number, to: number) => [shown, absent].filter((claim) => truth.allows(claim, from, to))
    expect(allowed(0, 9)).toEqual([absent])
    expect(allowed(11, 11)).toEqual([shown, absent])
    expect(allowed(13, 19)).toEqual([shown])
    expect(allowed(13, 25)).toEqual([shown, absent])
    expect(allowed(23, 30)).toEqual([absent])
  })
})
