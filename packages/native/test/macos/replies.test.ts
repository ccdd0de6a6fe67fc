/** Whatever the helper writes, a read ends in a reading or a typed error. */

import { setImmediate as nextTurn } from "node:timers/promises"
import { afterAll, beforeEach, describe, expect, it } from "@effect/vitest"
import { Actions, Desktop, type Element, gapReasons } from "deskwait/port"
import * as Effect from "effect/Effect"
import * as fc from "effect/FastCheck"
import * as ManagedRuntime from "effect/ManagedRuntime"
import * as TestClock from "effect/TestClock"
import { cases } from "../../../../test/support/cases.js"
import { onStoppedClock } from "../../../../test/support/stopped-clock.js"
import { type Asked, line, scripted } from "./support/scripted.js"

const app = { pid: 7, startedAt: "1:0", name: "Editor", ids: ["com.example.Editor"], isActive: true }
const window = { id: 9, pid: 7, title: "Notes", bounds: null, isOnScreen: true, isMinimized: false, isKey: true }
const element: Element = { ref: "7.a.1", role: "link", nativeRole: "AXLink", states: [], children: [] }
const node = (depth: number, role: string, values: object, more = {}) => ({
  ...{ ref: `7.a.${depth}`, depth, role, isInWeb: false, isInClosedMenu: false, values },
  ...more,
})

const healthy: Record<string, unknown> = {
  status: { isTrusted: true, canCapture: false, hasPrivateCalls: true, session: "open" },
  pulse: { longestCallMs: 0 },
  apps: [app],
  surfaces: {
    session: "open",
    hasStageManager: false,
    surfaces: [{ id: 9, pid: 7, layer: 0, isOnScreen: true, isTransparent: false, frame: [0, 0, 800, 600] }],
  },
  windows: {
    windows: [
      {
        id: 9,
        role: "AXWindow",
        title: "Notes",
        isListed: true,
        isMinimized: false,
        isModal: false,
        isFocused: true,
        hasButtons: false,
        hasCancelButton: false,
        isFullScreen: false,
        size: [800, 600],
        backgroundTabs: ["Other"],
      },
    ],
    attachments: [{ owner: 9, position: [1, 2], size: [3, 4] }],
    unidentified: 0,
    isHidden: false,
    died: [8],
  },
  tree: {
    hasLazyWeb: false,
    popups: [{ id: 10, pid: 7, layer: 101, isOnScreen: true, isTransparent: false, frame: [0, 0, 80, 60] }],
    nodes: [
      node(0, "AXWindow", { AXTitle: "Notes", AXPosition: [0, 0], AXSize: [800, 600] }),
      node(1, "AXTable", { AXARIARowCount: 5 }, { cut: "children", errors: { AXTitle: -25200 }, lost: ["AXTitle"] }),
      node(2, "AXProgressIndicator", { AXValue: 1, AXMaxValue: 4 }, { clipped: ["AXValue"] }),
    ],
  },
  perform: { code: 0 },
  describe: { isInWeb: false, isReadOnly: false, values: {} },
  write: { code: 0 },
}

const withinMs = 1_000
const fields = ["title", "description", "value", "identifier", "bounds"] as const

const reads = {
  apps: Effect.flatMap(Desktop, (desktop) => desktop.apps(withinMs)),
  windows: Effect.flatMap(Desktop, (desktop) => desktop.windows([app], withinMs)),
  tree: Effect.flatMap(Desktop, (desktop) => desktop.tree(window, { fields, withinMs })),
  capture: Effect.flatMap(Desktop, (desktop) => desktop.capture(window, withinMs)),
}
const perform = (action) =>
  Effect.flatMap(Actions, (actions) =>
    actions.perform({ window, element, ...action }, { withinMs: 5_000, recheck: Effect.void }),
  )
const press = perform({ _tag: "Click", button: "left", clicks: 1 })

type Reply = Parameters<typeof scripted>[0]

const run = <A, E>(effect: Effect.Effect<A, E, Desktop | Actions>, reply: Reply) =>
  Effect.provide(effect, scripted(reply))

let currentReply: Reply = () => []
const shared = ManagedRuntime.make(scripted((request, run) => currentReply(request, run)))
afterAll(() => shared.dispose())

/** Starting the layer and its helper costs more than a case of a property does, so the cases share them. */
const runShared = <A, E>(effect: Effect.Effect<A, E, Desktop | Actions>, reply: Reply) =>
  Effect.flatMap(shared.runtimeEffect, ({ context }) => {
    currentReply = reply
    return Effect.provide(effect, context)
  })

const asTimePasses = <A, E>(effect: Effect.Effect<A, E>) =>
  Effect.raceFirst(effect, Effect.forever(TestClock.adjust("1 second")))

const atOnce = { concurrency: "unbounded" } as const
const everything = Effect.all(
  [
    Effect.all(Object.values(reads).map(Effect.either<Outcome, { reason: string }, Desktop>), atOnce),
    Effect.either(press),
  ],
  atOnce,
)
type Outcome = { readonly gaps: ReadonlyArray<{ readonly reason: string }> }

const answer = ({ id, op }: Asked) => (op === "cancel" ? [] : [line({ id, ok: healthy[op] ?? {} })])

/** Replaces, or with undefined drops, the part that `path` leads to. */
const damage = (value: unknown, [step, ...path]: ReadonlyArray<number>, junk: unknown): unknown => {
  const entries = typeof value === "object" && value !== null ? Object.entries(value) : []
  if (step === undefined || entries.length === 0) return junk
  const changed = entries.map(([key, part], index) => [
    key,
    index === step % entries.length ? damage(part, path, junk) : part,
  ])
  return Array.isArray(value) ? changed.map(([, part]) => part) : Object.fromEntries(changed)
}

const junk = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(undefined, -1, 0, 2, 1e308, "__proto__", "constructor", "AXWebArea", "AXSheet", "locked", [], {}),
)
const seeded = (count: number) => ({ fastCheck: { seed: 20_260_101, numRuns: cases(count) } })

// These tests do no I/O, and Vitest fails a run whose worker has read no message for a minute.
beforeEach(() => nextTurn())

describe("replies", () => {
  it.effect("healthy ones give readings, even a byte at a time", () =>
    Effect.gen(function* () {
      const byBytes = (request: Asked) =>
        answer(request).flatMap((bytes) => Array.from(bytes, (byte) => Uint8Array.of(byte)))
      const { apps, tree, windows } = yield* run(Effect.all(reads), byBytes)
      expect([apps.value, windows.gaps, windows.value[0]?.title]).toEqual([[app], [], "Notes"])
      expect(tree.root?.children[0]?.children[0]?.value).toBe("25")
    }),
  )

  it.live.prop(
    "a damaged part gives a reading or a typed error",
    [fc.array(fc.nat(), { maxLength: 5 }), junk],
    ([path, part]) =>
      Effect.gen(function* () {
        const damaged = ({ id, op }: Asked) => [line({ id, ok: damage(healthy[op], path, part) })]
        const [readings, pressed] = yield* runShared(everything, damaged)
        for (const reading of readings) {
          if (reading._tag === "Left") expect.fail(`a damaged reply gave ${reading.left.reason}`)
          for (const { reason } of reading.right.gaps) expect(gapReasons).toContain(reason)
        }
        expect(pressed._tag === "Left" ? pressed.left.reason : "pressed").toMatch(/^(action_failed|pressed)$/)
      }).pipe(onStoppedClock),
    seeded(200),
  )

  it.live.prop(
    "bytes that are no reply always give a gap, and never a press that worked",
    [fc.oneof(fc.uint8Array(), junk.map(line)), fc.nat(40)],
    ([bytes, kept]) =>
      Effect.gen(function* () {
        const torn = (request: Asked) =>
          answer(request).flatMap((whole) => [whole.subarray(0, kept % (whole.length - 2)), bytes, line(0)])
        const [readings, pressed] = yield* runShared(everything, torn)
        expect(readings.map((reading) => reading._tag === "Right" && reading.right.gaps.length > 0)).not.toContain(
          false,
        )
        expect(pressed).toMatchObject({ left: { message: expect.stringContaining("may have been delivered") } })
      }).pipe(onStoppedClock),
    seeded(100),
  )

  it.live.prop(
    "nodes at any depths are all kept, or else the tree is a gap",
    [fc.array(fc.integer({ min: -1, max: 3 }), { maxLength: 5 })],
    ([depths]) =>
      Effect.gen(function* () {
        const nodes = [0, ...depths].map((depth) => node(depth, "AXGroup", {}))
        const { gaps, root } = yield* runShared(reads.tree, ({ id }) => [
          line({ id, ok: { hasLazyWeb: false, popups: [], nodes } }),
        ])
        const count = ({ children }: Element): number => children.reduce((sum, child) => sum + count(child), 1)
        if (root === undefined) expect(gaps).toMatchObject([{ reason: "incomplete_read" }])
        else expect(count(root)).toBe(nodes.length)
      }).pipe(onStoppedClock),
    seeded(200),
  )
})

describe("the line to the helper", () => {
  it.effect("is started afresh when a call ignores its timeout", () =>
    Effect.gen(function* () {
      const stuck = (request: Asked, run: number) => {
        if (run > 1) return answer(request)
        return request.op === "pulse" ? [line({ id: request.id, ok: { longestCallMs: 6_000 } })] : []
      }
      const slowRead = Effect.flatMap(Desktop, (desktop) => desktop.tree(window, { fields, withinMs: 30_000 }))
      expect((yield* asTimePasses(run(slowRead, stuck))).root?.title).toBe("Notes")
    }),
  )

  it.effect("is silent while idle, and holds refs for as long as their scope", () =>
    Effect.gen(function* () {
      const heard: Array<string> = []
      const hold = Effect.flatMap(Desktop, (desktop) => desktop.retain(["7.a.1", "8.b.1", "7.a.2"]))
      const session = Effect.all([
        reads.apps,
        Effect.scoped(Effect.andThen(hold, Effect.sleep("20 seconds"))),
        reads.apps,
      ])
      const hear = (request: Asked) => {
        heard.push([request.op, ...(request.refs ?? [])].join(" "))
        return answer(request)
      }
      yield* asTimePasses(run(session, hear))
      expect(heard).toEqual([
        "apps",
        "retain 7.a.1 7.a.2",
        "retain 8.b.1",
        "release 7.a.1 7.a.2",
        "release 8.b.1",
        "apps",
      ])
    }),
  )

  it.effect("never carries half a surrogate pair, which Swift would refuse", () =>
    Effect.gen(function* () {
      const texts: Array<string | undefined> = []
      const type = perform({ _tag: "Type", text: "a\ud83d\nb" })
      yield* run(type, (request) => {
        if (request.op === "write") texts.push(request.value?.text)
        return answer(request)
      })
      expect(texts).toEqual(["a\ufffd\nb"])
    }),
  )
})
