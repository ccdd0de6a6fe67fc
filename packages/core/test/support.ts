import { Desktop, wait } from "deskwait"
import { TestDesktop } from "deskwait/testing"
import { Tools } from "deskwait/tools"
import * as Clock from "effect/Clock"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as TestClock from "effect/TestClock"
import { cases } from "../../../test/support/cases.js"

export const button = (title, more = {}) => ({ id: title, role: "button" as const, title, ...more })
export const label = (id, title, more = {}) => ({ id, role: "static_text" as const, title, ...more })
export const aButton = (title, more = {}) => ({ role: "button", title, ...more })

export const editor = { app: "editor" }

export const launch = (...children) =>
  Effect.flatMap(TestDesktop, (desktop) =>
    desktop.launch({ name: "editor", windows: [{ id: "main", title: "Notes", children }] }),
  )

const nextTurn = Effect.async<void>((resume) => void setImmediate(resume, Effect.void))

/**
 * Before each step, TestClock lets other fibers finish by sleeping on three real timers, which costs more than the look
 * that the step wakes. A scripted desktop does no I/O, so its fibers have all finished after one turn of the event loop.
 */
const hurryClock = TestClock.testClockWith((clock) =>
  Effect.sync(() => Object.assign(clock, { awaitSuspended: () => nextTurn })),
)

/**
 * Runs a test's generator on a scripted desktop. It lets the event loop turn first: Vitest fails a run whose worker has
 * read no message for a minute, and on a busy machine the cases of one property can take that long.
 */
export const scripted = (body, options?) => () =>
  Effect.zipRight(Effect.zipRight(nextTurn, hurryClock), Effect.provide(Effect.gen(body), TestDesktop.layer(options)))

/** Replaces some of the Desktop's reads, for an effect. */
export const tampered = (overrides) =>
  Effect.updateService(Desktop, (desktop) => ({ ...desktop, ...overrides(desktop) }))

/** Changes each tree that the Desktop gives, for an effect. */
export const withTrees = (change) =>
  tampered((desktop) => ({
    tree: (window, query) => Effect.map(desktop.tree(window, query), (tree) => change(tree, query)),
  }))

/** Does something this long from now, in the background. */
export const later = (ms, effect) => Effect.fork(Effect.delay(effect, ms))

/** Runs an effect while a minute passes on the test clock. */
export const finish = (effect, ms = 60_000) =>
  Effect.gen(function* () {
    const fiber = yield* Effect.fork(effect)
    yield* TestClock.adjust(ms)
    return yield* Fiber.join(fiber)
  })

/** What an effect gives, and the time on the test clock when it does. */
export const timed = (effect) => finish(Effect.zip(effect, Clock.currentTimeMillis))

/** How a wait ends: the time that it took to match, or else the reasons of its gaps. */
export const ending = (condition, options?) =>
  Effect.flatMap(Clock.currentTimeMillis, (began) =>
    wait(condition, options).pipe(
      Effect.zipRight(Effect.map(Clock.currentTimeMillis, (now) => now - began)),
      Effect.catchTag("WaitTimeout", (timeout) => Effect.succeed(reasons(timeout))),
      finish,
    ),
  )

export const call = (tool, args, options?) => Effect.map(Tools[tool].call(args, options), ({ result }) => result)

export const waitFor = (request, options?) => call("desktop_wait", { ...editor, ...request }, options)

export const reasons = ({ gaps }) => gaps.map(({ reason }) => reason)

/** Hundreds of cases run as one test, which takes long on a busy machine. */
export const seeded = { fastCheck: { seed: 20_260_101, numRuns: cases(200) }, timeout: 180_000 }
