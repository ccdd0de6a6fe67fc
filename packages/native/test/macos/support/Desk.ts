import { setTimeout as sleep } from "node:timers/promises"
import { Desktop, type DesktopService, type Element, type TreeQuery, type WindowFacts } from "deskwait/port"
import * as Effect from "effect/Effect"
import { afterEach, beforeEach, expect } from "vitest"
import { type Asker, asking, type Json, type ToolName } from "../../../../../test/support/ask.js"
import type { App } from "./App.js"
import { Mac } from "./Mac.js"
import { standInPlatform } from "./platform.js"

/** For what is meant to succeed: only a failing test waits this long. */
export const patience = 30_000

export const aButton = (title: string) => ({ role: "button", title })
export const appears = (element: object, more = {}) => ({ until: "element_appears", element, inspect: false, ...more })
export const gone = (element: object) => ({ until: "element_gone", element })
export const all = (root: Element | undefined): ReadonlyArray<Element> =>
  root ? [root, ...root.children.flatMap(all)] : []

export const isRunning = (pid: number) => {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

/** Gives each test a Mac of its own, with one app, and checks that the layer leaves no process behind. */
export class Desk {
  mac!: Mac
  app!: App
  system!: ReturnType<typeof standInPlatform>
  asker!: Asker

  constructor() {
    beforeEach(async () => {
      this.mac = await Mac.start()
      this.app = this.mac.launch("Editor")
      this.system = standInPlatform(this.mac)
      this.asker = asking(this.system.layer)
    })
    afterEach(async () => {
      await this.asker.dispose()
      const survivors = this.system.started.filter(({ pid }) => isRunning(pid))
      await this.mac.stop()
      expect(survivors).toEqual([])
    })
  }

  ask(tool: ToolName, request: object = {}): Promise<Json> {
    return this.asker.ask(tool, "snapshot" in request ? request : { pid: this.app.pid, ...request })
  }

  /** With `change`, the wait must first keep waiting. */
  async matches(request: object, change?: () => unknown): Promise<Json> {
    const waiting = this.ask("desktop_wait", { timeout_ms: patience, ...request })
    if (change) {
      expect(await Promise.race([waiting, sleep(400, "still waiting")])).toBe("still waiting")
      await change()
    }
    const result = await waiting
    expect(result.status, JSON.stringify(result)).toBe("matched")
    return result
  }

  /** Expects exactly these reasons for doubt. */
  async timesOut(request: object, gaps: ReadonlyArray<string> = []): Promise<Json> {
    const result = await this.ask("desktop_wait", { timeout_ms: 100, ...request })
    const reasons = [...new Set(result.gaps.map((gap: Json) => gap.reason))]
    expect({ status: result.status, reasons }, JSON.stringify(result)).toEqual({ status: "timed_out", reasons: gaps })
    return result
  }

  /** Uses the port itself. */
  use<A, E>(f: (desktop: DesktopService) => Effect.Effect<A, E>) {
    return this.asker.runtime.runPromise(
      Effect.flatMap(Desktop, (desktop) => Effect.andThen(desktop.ready, f(desktop))),
    )
  }

  windows() {
    return this.use((desktop) =>
      Effect.flatMap(desktop.processes({ pid: this.app.pid }, patience), ({ value }) =>
        desktop.windows(value, patience),
      ),
    )
  }

  async front() {
    const [window] = (await this.windows()).value
    if (window === undefined) throw new Error("the app has no window")
    return window
  }

  tree(window: WindowFacts, query: Partial<TreeQuery> = {}) {
    return this.use((desktop) => desktop.tree(window, { fields: ["title", "value"], withinMs: patience, ...query }))
  }

  /** Signals the latest helper, which this test started. */
  signalHelper(signal: NodeJS.Signals) {
    const pid = this.system.helperPids().at(-1)
    if (pid === undefined) throw new Error("no helper was started")
    process.kill(pid, signal)
  }
}
