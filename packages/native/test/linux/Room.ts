import type { ChildProcess } from "node:child_process"
import { once } from "node:events"
import { fileURLToPath } from "node:url"
import { Desktop, type Hint, type Topic } from "deskwait/port"
import * as Effect from "effect/Effect"
import * as Fiber from "effect/Fiber"
import * as Stream from "effect/Stream"
import { afterAll, afterEach, beforeAll, beforeEach, expect } from "vitest"
import { startPrivateDesktop } from "../../../../scripts/lib/private-desktop.mjs"
import { signal, withDescendants } from "../../../../scripts/lib/processes.mjs"
import { type Asker, asking, type Json, type ToolName } from "../../../../test/support/ask.js"
import {
  type LaunchOptions,
  launchApp,
  type PrivateDesktop,
  type Toolkit,
} from "../../../../test/support/linux-apps.js"
import type { Widget } from "../../../../test/support/Stage.js"
import { layer } from "../../src/linux/index.js"

export type { Json }

/** For what is meant to happen: only a failing test waits this long. */
export const patience = 40_000
export const patiently = { timeout: patience, interval: 50 }

export const fixture = (name: string) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url))
export const python = "/usr/bin/python3"

export const button = (label: string): Widget => ({ id: label, kind: "button", label })
export const aButton = (title: string) => ({ role: "button", title })
export const aText = (title: string) => ({ role: "static_text", title })
export const appears = (element: object) => ({ until: "element_appears", element, inspect: false })
export const gone = (element: object) => ({ until: "element_gone", element })

export const reasonsOf = (result: Json) => [...new Set(result.gaps?.map((gap: Json) => gap.reason))]

/** Ends a process that a test started, with all that it started in turn. */
export const end = async (child: ChildProcess) => {
  if (child.exitCode !== null || child.signalCode !== null) return
  const ended = once(child, "exit")
  for (const pid of withDescendants([child.pid])) signal(pid, "SIGKILL")
  await ended
}

/** A private desktop with the Linux layer on it: one for a suite, or with `each` one for every test. */
export class Room {
  desktop!: PrivateDesktop
  asker!: Asker
  private cleanUps: Array<() => unknown> = []

  constructor({ each, ...options }: Parameters<typeof startPrivateDesktop>[0] & { readonly each?: boolean } = {}) {
    const [before, after] = each ? [beforeEach, afterEach] : [beforeAll, afterAll]
    before(async () => {
      this.desktop = await startPrivateDesktop(options)
      this.asker = asking(layer({ env: this.desktop.env }))
    })
    after(async () => {
      await this.asker?.dispose()
      await this.desktop?.stop()
    })
    afterEach(async () => {
      for (const cleanUp of this.cleanUps.splice(0).reverse()) await cleanUp()
    })
  }

  afterTest(cleanUp: () => unknown) {
    this.cleanUps.push(cleanUp)
  }

  /** A process that ends with the test. */
  own(child: ChildProcess) {
    this.afterTest(() => end(child))
    return { pid: child.pid as number }
  }

  /** A scripted app that ends with the test, once its first widget, a button, can be read. */
  async launch(toolkit: Toolkit, title: string, widgets = [button("Ready")], options?: LaunchOptions) {
    const app = await launchApp(this.desktop, toolkit, { id: "main", title, widgets }, options)
    this.afterTest(() => app.quit())
    await this.matches({ pid: app.pid, ...appears(aButton(widgets[0]?.label ?? "")) })
    return app
  }

  /** A second layer, which has seen nothing, as in a process that has just started. */
  newcomer(env: Record<string, string | undefined> = {}) {
    const asker = asking(layer({ env: { ...this.desktop.env, ...env } }))
    this.afterTest(asker.dispose)
    return asker
  }

  /** Replaces the layer with one that holds no connection and no device. */
  async restartLayer() {
    await this.asker.dispose()
    this.asker = asking(layer({ env: this.desktop.env }))
  }

  ask(tool: ToolName, request: object = {}): Promise<Json> {
    return this.asker.ask(tool, request)
  }

  wait(request: object, asker = this.asker): Promise<Json> {
    return asker.ask("desktop_wait", { timeout_ms: patience, ...request })
  }

  async matches(request: object, asker = this.asker): Promise<Json> {
    const result = await this.wait(request, asker)
    expect(result.status, JSON.stringify(result)).toBe("matched")
    return result
  }

  /** Expects that the wait never matches, and comes to time out with these reasons for doubt: by default, none. */
  async timesOut(request: object, reasons: ReadonlyArray<string> = [], asker = this.asker): Promise<Json> {
    const giveUpAt = performance.now() + patience
    for (;;) {
      const result = await this.wait({ timeout_ms: 100, ...request }, asker)
      expect(result.status, JSON.stringify(result)).toBe("timed_out")
      // A busy machine can add a doubt of its own to any one look.
      if (`${reasonsOf(result)}` === `${reasons}` || performance.now() > giveUpAt) {
        expect(reasonsOf(result), JSON.stringify(result)).toEqual(reasons)
        return result
      }
    }
  }

  /** Collects a topic's hints until the test ends, from the moment that it is live. */
  async listen(topic: Topic) {
    const hints: Array<Hint> = []
    const collect = (hint: Hint) => Effect.sync(() => hints.push(hint))
    const fiber = this.asker.runtime.runFork(
      Effect.flatMap(Desktop, ({ changes }) => Stream.runForEach(changes(topic), collect)),
    )
    const stop = () => Effect.runPromise(Fiber.interrupt(fiber))
    this.afterTest(stop)
    if (topic.kind !== "process") await expect.poll(() => hints.length, patiently).toBeGreaterThan(0)
    return { hints, stop }
  }
}
