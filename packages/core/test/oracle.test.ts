/**
 * Random compositions of conditions, on a window that changes at random, against an oracle that shares no code with
 * them. The oracle knows what is really there, behind the gaps too, and reasons about whole stretches of time.
 */

import { expect, it } from "@effect/vitest"
import { Condition, Until, wait } from "deskwait"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Either from "effect/Either"
import * as fc from "effect/FastCheck"
import * as Option from "effect/Option"
import { cases } from "../../../test/support/cases.js"
import { aButton, button, editor, finish, launch, scripted, seeded } from "./support.js"

const phaseMs = 400
const phaseCount = 4
const timeoutMs = phaseMs * phaseCount + 1_000
const names = ["Ant", "Bee"]

/** Each button is shown, or absent, or inside a box. The box may be unreadable, and the app may hang. */
const phase = fc.record({
  Ant: fc.constantFrom("shown", "shown", "absent", "absent", "boxed"),
  Bee: fc.constantFrom("shown", "shown", "absent", "absent", "boxed"),
  count: fc.integer({ min: 0, max: 2 }),
  trouble: fc.constantFrom("none", "none", "none", "none", "box", "hang"),
})

const name = fc.constantFrom(...names)
const { formula } = fc.letrec((tie) => {
  const inner = tie("formula")
  const pair = fc.tuple(inner, inner)
  return {
    formula: fc.oneof(
      { maxDepth: 3, depthSize: "large" },
      fc.oneof(
        fc.record({ button: name }),
        fc.record({ text: name }),
        fc.record({ filtered: name }),
        fc.record({ atLeast: fc.integer({ min: 1, max: 2 }) }),
        fc.constant({ changed: true }),
        fc.record({ pattern: name }),
        fc.record({ anyRole: name }),
        fc.record({ least: fc.integer({ min: 1, max: 2 }) }),
        fc.record({ least: fc.integer({ min: 0, max: 1 }), most: fc.integer({ min: 1, max: 2 }) }),
        fc.record({ nth: fc.integer({ min: 1, max: 2 }) }),
        fc.record({ first: name }),
      ),
      { arbitrary: fc.record({ not: inner }), weight: 2 },
      fc.record({ all: pair }),
      fc.record({ any: pair }),
      fc.record({ same: inner }),
      fc.record({ stable: inner, ms: fc.constantFrom(150, 550) }),
    ),
  }
})

const count = Until.text(editor, { role: "progress_bar", any: true })
const keeping = (test) => Condition.filterMap(Option.liftPredicate(test))

const anyButton = { role: "button", any: true }

const build = (f) => {
  if (f.pattern) return Until.textMatches(editor, `^${f.pattern[0]}\\w+$`)
  if (f.anyRole) return Until.elementAppears(editor, { title_matches: `^${f.anyRole[0]}..$` })
  if ("least" in f) return Until.elementCount(editor, anyButton, { minCount: f.least, maxCount: f.most })
  if (f.nth) return Until.elementAppears(editor, { role: "button", nth: f.nth })
  if (f.first) return Until.textEquals(editor, f.first, { element: { role: "button", nth: 1 } })
  if (f.button) return Until.elementAppears(editor, aButton(f.button))
  if (f.text) return Until.textContains(editor, f.text)
  if (f.filtered) {
    const buttons = Until.elementAppears(editor, { role: "button", any: true })
    return buttons.pipe(keeping((all) => all.some(({ title }) => title === f.filtered)))
  }
  if (f.atLeast) return count.pipe(keeping((text) => Number(text) >= f.atLeast))
  if (f.changed) return count.pipe(Condition.changed())
  if (f.not) return Condition.not(build(f.not))
  if (f.all) return Condition.all(f.all.map(build))
  if (f.any) return Condition.any({ ...f.any.map(build) })
  return f.same ? build(f.same).pipe(keeping(() => true)) : build(f.stable).pipe(Condition.stableFor(f.ms))
}

/** Kleene's logic, with 0.5 for what the story leaves open, such as how things were before it began. */
const truth = (f, story, ms) => {
  if (ms < 0) return 0.5
  const at = (each, time = ms) => truth(each, story, time)
  const now = story[Math.min(phaseCount - 1, Math.floor(ms / phaseMs))]
  const sought = f.button ?? f.text ?? f.filtered ?? f.pattern ?? f.anyRole
  if (sought) return Number(now[sought] !== "absent")
  const inOrder = ["shown", "boxed"].flatMap((place) => names.filter((each) => now[each] === place))
  if ("least" in f) return Number(inOrder.length >= f.least && inOrder.length <= (f.most ?? 2))
  if (f.nth) return Number(inOrder.length >= f.nth)
  if (f.first) return Number(inOrder[0] === f.first)
  if (f.atLeast) return Number(now.count >= f.atLeast)
  if (f.changed) {
    // The baseline is the first complete reading, and behind trouble it is open which one that is.
    const firstWhole = story.findIndex(({ trouble }) => trouble === "none")
    const baselines = story.slice(0, firstWhole < 0 ? phaseCount : firstWhole + 1)
    const answers = new Set(baselines.map((each) => Number(each.count !== now.count)))
    return answers.size === 1 ? [...answers][0] : 0.5
  }
  if (f.not) return 1 - at(f.not)
  if (f.all) return Math.min(...f.all.map((each) => at(each)))
  if (f.any) return Math.max(...f.any.map((each) => at(each)))
  if (f.same) return at(f.same)
  // Everything happens on a multiple of 50 ms, so these moments stand for the whole period.
  const period = Array.from({ length: f.ms / 50 + 1 }, (_, step) => ms - step * 50)
  return Math.min(...period.map((time) => at(f.stable, time)))
}

const stage = (app, now) =>
  Effect.all([
    ...names.flatMap((each) => [
      app.set(each, { hidden: now[each] !== "shown" }),
      app.set(`boxed ${each}`, { hidden: now[each] !== "boxed" }),
    ]),
    app.set("count", { value: `${now.count}` }),
    app.set("box", { gap: now.trouble === "box" ? "incomplete_read" : undefined }),
    app.setFrozen(now.trouble === "hang"),
  ])

const play = (f, story) =>
  Effect.gen(function* () {
    const box = { id: "box", role: "group", children: names.map((each) => button(each, { id: `boxed ${each}` })) }
    const app = yield* launch(...names.map((each) => button(each)), box, { id: "count", role: "progress_bar" })
    yield* stage(app, story[0])
    yield* Effect.fork(Effect.forEach(story.slice(1), (now) => Effect.delay(stage(app, now), phaseMs)))
    const began = yield* Clock.currentTimeMillis
    const ended = Effect.zip(Effect.either(wait(build(f), { timeout: timeoutMs })), Clock.currentTimeMillis)
    const [outcome, endedAt] = yield* finish(ended, timeoutMs)
    return { timeout: Option.getOrUndefined(Either.getLeft(outcome)), ms: endedAt - began }
  })

it.effect.prop(
  "a composed wait matches only what is so, matches all that it could see, and is unknown only behind a gap",
  [formula, fc.array(phase, { minLength: phaseCount, maxLength: phaseCount })],
  ([f, story]) =>
    scripted(function* () {
      const { ms, timeout } = yield* play(f, story)
      const isAllSeen = story.every(({ trouble }) => trouble === "none")
      const moments = Array.from({ length: ms / 50 + 1 }, (_, step) => step * 50)
      if (timeout === undefined) {
        const hasOpenBaseline = story[0].trouble !== "none" && JSON.stringify(f).includes("changed")
        expect(truth(f, story, ms)).toBeGreaterThanOrEqual(hasOpenBaseline ? 0.5 : 1)
      } else if (story.at(-1).trouble === "none") expect(timeout.gaps).toEqual([])
      // With no gaps, the wait is as prompt as the oracle, to within one sample of a quiet period.
      const trueSince = moments.find((at) => [0, 50, 100].every((after) => truth(f, story, at + after) === 1))
      if (isAllSeen && trueSince !== undefined)
        expect(timeout ? timeoutMs + 1 : ms).toBeLessThanOrEqual(trueSince + 100)
    })(),
  { ...seeded, fastCheck: { ...seeded.fastCheck, numRuns: cases(160) } },
)
