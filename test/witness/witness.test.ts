import { Desktop, type Element, type Tree } from "deskwait/port"
import * as Context from "effect/Context"
import * as Effect from "effect/Effect"
import * as Layer from "effect/Layer"
import { describe, expect, it } from "vitest"
import { apps, subjectsNamed } from "./apps.js"
import { misread, painted } from "./exceptions.js"
import { faultsOf, missedShares, needlessExceptions, tally } from "./targets.js"
import { onScreen, type Testimony, type WitnessOptions, witness } from "./witness.js"

const subject = (name: string) => subjectsNamed(name)[0]

/** How soon a spinner is gone is for the full run to judge: here, other tests load the machine. */
const anyDelay = Number.POSITIVE_INFINITY
const patient = { patienceMs: 30_000 }

describe("the screen of a stock app", { timeout: 240_000 }, () => {
  // With each, the least share of its words that is found. The two low ones show what their app does not publish.
  it.each([
    ["text-editor/menu", 0.9],
    ["text-editor/dialog", 0.9],
    ["nautilus/first", 0.9],
    ["calculator/preferences", 0.7],
    ["console/first", 0.9],
    ["kwrite/menu", 0.4],
    ["kclock/first", 0.9],
  ])("bears out what the waits say of %s", async (name, leastFound) => {
    const testimony = await witness(subject(name), patient)
    expect(faultsOf(testimony, anyDelay)).toEqual([])
    const { found, words, spinners } = tally([testimony])
    expect(found / words, JSON.stringify(testimony)).toBeGreaterThanOrEqual(leastFound)
    expect(spinners).toBe(1)
  })
})

describe("the judge", { timeout: 240_000 }, () => {
  const changingTrees = (change: (tree: Tree) => Tree): WitnessOptions => ({
    tamper: Layer.map((context) => {
      const desktop = Context.get(context, Desktop)
      const tree: typeof desktop.tree = (window, query) => Effect.map(desktop.tree(window, query), change)
      return Context.add(context, Desktop, { ...desktop, tree })
    }),
  })

  it("catches a backend that drops the menu bar and reports no gap", async () => {
    const withoutMenus = (element: Element): Element => ({
      ...element,
      children: element.children.filter(({ role }) => role !== "menu_bar").map(withoutMenus),
    })
    const tampered = changingTrees((tree) => ({ ...tree, root: tree.root && withoutMenus(tree.root) }))
    const testimony = await witness(subject("mousepad/first"), { ...tampered, withSpinner: false })
    expect(faultsOf(testimony, anyDelay)).toEqual([expect.stringMatching(/^falsely gone: .*Search.*Document/)])
    expect(testimony.words).toContainEqual({ text: "pilot", verdict: "found", gaps: [] })
  })

  it("catches a backend that is never sure, and does not say where", async () => {
    const gap = { reason: "incomplete_read", detail: "something went wrong" } as const
    const tampered = changingTrees((tree) => ({ ...tree, gaps: [gap] }))
    const testimony = await witness(subject("mousepad/first"), tampered)
    expect(faultsOf(testimony, anyDelay)).toEqual([
      expect.stringMatching(/^a gap names no area/),
      expect.stringMatching(/^spinner: text_gone still waited/),
    ])
    expect(missedShares([testimony])).toEqual(["absence is certain on only 0 of 1 screens"])
  })

  it("refuses a step that would pass with no new screen", async () => {
    const idle = { ...subject("xterm/first"), steps: "see pilot, key F10, see vessel" }
    await expect(onScreen(idle, async () => {})).rejects.toThrow(/"vessel" was on the screen before/)
  })
})

describe("the targets", () => {
  const [{ app, words: listed }] = painted
  const screenOf = (...groups: Array<[count: number, text: string, verdict: string]>) =>
    ({
      app,
      screen: "first",
      toolkit: "Qt 6",
      words: groups.flatMap(([count, text, verdict]) => Array(count).fill({ text, verdict, gaps: [] })),
      changed: [],
      doubts: [],
    }) as Testimony

  it("want nine words in ten found", () => {
    expect(missedShares([screenOf([90, "here", "found"], [10, "there", "unknown"])])).toEqual([])
    expect(missedShares([screenOf([89, "here", "found"], [11, "there", "unknown"])])).toEqual(["only 89.0% are found"])
  })

  it("excuse a listed word only in its own app, and only below 2%", () => {
    const excused = screenOf([99, "here", "found"], [1, listed[0], "gone"])
    expect([...faultsOf(excused), ...missedShares([excused])]).toEqual([])
    expect(faultsOf({ ...excused, app: "another" })).toEqual([`falsely gone: ${listed[0]}`])
    expect(missedShares([screenOf([98, "here", "found"], [2, listed[0], "gone"])])).toEqual([
      "2.0% of words are excused",
    ])
  })

  it("report a listed word that is no longer falsely gone", () => {
    const report = expect.stringContaining(`${app}: "${listed[0]}"`)
    expect(needlessExceptions([screenOf([1, listed[0], "found"])])).toContainEqual(report)
    expect(needlessExceptions([screenOf([1, listed[0], "gone"])])).not.toContainEqual(report)
  })

  it("list words only for apps that the test runs", () => {
    expect(apps.map(({ name }) => name)).toEqual(expect.arrayContaining([...painted, ...misread].map(({ app }) => app)))
  })
})
