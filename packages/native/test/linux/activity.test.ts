import { afterEach, beforeEach, expect, it, vi } from "vitest"
import { Activity } from "../../src/linux/apps/Activity.js"

beforeEach(() => vi.useFakeTimers())
afterEach(() => vi.useRealTimers())

/** An app that has been read once. `passes` lets time go by, of which the app uses some. */
const anApp = async () => {
  let cpuMs = 500
  const activity = new Activity(() => cpuMs)
  const passes = (ms: number, usedMs = 0) => {
    vi.advanceTimersByTime(ms)
    cpuMs += usedMs
  }
  await activity.excusing(async () => passes(10, 5))
  return { activity, passes, idleMs: () => performance.now() - activity.lastAt }
}

it("answering a read, and tidying up after it, is not an app's own work", async () => {
  const { activity, idleMs, passes } = await anApp()
  passes(100, 0.1)
  await Promise.all([activity.excusing(async () => passes(10, 5)), activity.excusing(async () => passes(10, 5))])
  expect(idleMs()).toBe(130)
})

it("work counts from when it is noticed, though a read comes between", async () => {
  const { activity, idleMs, passes } = await anApp()
  passes(100, 2)
  await activity.excusing(async () => passes(10, 5))
  expect(idleMs()).toBe(10)
})

it("slight work adds up", async () => {
  const { idleMs, passes } = await anApp()
  const afterEachStep = [1, 2, 3].map(() => passes(100, 0.12) ?? idleMs())
  expect(afterEachStep).toEqual([110, 210, 0])
})

it("a long read could hide a change, so it counts as work", async () => {
  const { activity, idleMs, passes } = await anApp()
  await activity.excusing(async () => {
    passes(150, 100)
    expect(idleMs()).toBe(0)
    passes(150, 100)
  })
  expect(idleMs()).toBe(0)
})

it("an app whose CPU time is not known is never idle", async () => {
  const activity = new Activity(() => undefined)
  await activity.excusing(async () => {})
  vi.advanceTimersByTime(1_000)
  expect(activity.lastAt).toBe(performance.now())
})
