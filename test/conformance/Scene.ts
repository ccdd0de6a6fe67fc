import { setTimeout as sleep } from "node:timers/promises"
import { afterAll, afterEach, beforeAll, beforeEach, expect } from "vitest"
import { type Asker, asking, type Json, type ToolName } from "../support/ask.js"
import type { Stage, StagedApp, Widget, WindowSpec } from "../support/Stage.js"

/** How a stage really differs from a native app on X11. Each changes what is expected; none skips a case. */
export interface Traits {
  /** Elements carry no identifier. */
  readonly noIdentifiers?: boolean
  /** A dialog is part of its owner's tree, with no window of its own. */
  readonly windowlessDialogs?: boolean
  /** The app is a browser: it adds to each title, has controls of its own, and can't outlive its first window. */
  readonly browser?: boolean
  /** The system hides where windows are and what they look like. */
  readonly hiddenScreen?: boolean
  /** There is no keyboard, so no app is ever in front. */
  readonly noFocus?: boolean
  /** The app draws its own title bars, so a dialog also holds its title and a button "Close". */
  readonly ownTitleBars?: boolean
  /** A box has its widget's whole size, but starts inside the widget's padding, as in GTK 4.14. */
  readonly shiftedBounds?: boolean
  /** An identifier is the widget's whole path, which ends in its own name, as in Qt 6. */
  readonly pathIdentifiers?: boolean
  /** A dialog shows its title as a heading above its text. */
  readonly headedDialogs?: boolean
  /** Nothing says that a dialog is modal. This and the three below are Qt Quick's. */
  readonly unmarkedModality?: boolean
  /** A password field has no name. */
  readonly namelessPasswords?: boolean
  /** Nothing tells a text area from a field. */
  readonly unmarkedAreas?: boolean
  /** A progress bar publishes no value. */
  readonly valuelessProgress?: boolean
}

export const mainTitle = "Conformance stage"
/** For what is meant to match: only a failing test waits this long. */
export const patience = 30_000
/** For what is meant to expire. */
export const briefly = 150

export const button = (id: string, label: string, more?: Partial<Widget>): Widget => ({
  id,
  kind: "button",
  label,
  ...more,
})
export const label = (id: string, text: string): Widget => ({ id, kind: "label", label: text })
export const field = (id: string, name: string, value = ""): Widget => ({ id, kind: "field", label: name, value })
export const group = (id: string, name: string, ...children: Array<Widget>): Widget => ({
  id,
  kind: "group",
  label: name,
  children,
})

export const aButton = (title: string, more = {}) => ({ role: "button", title, ...more })
export const aField = (title: string, more = {}) => ({ role: "text_field", title, ...more })
export const aGroup = (title: string) => ({ role: "group", title })

type Request = Record<string, unknown>

const withOwnApp = (request: Request, app: StagedApp) =>
  ["pid", "app", "bundle_id", "snapshot"].some((key) => key in request) ? request : { pid: app.pid, ...request }

/** One app that the cases share. Each case gets an empty group in its window, and whatever it opens is closed after. */
export class Scene {
  stage!: Stage
  asker!: Asker
  app!: StagedApp
  private cleanUps: Array<() => Promise<unknown>> = []
  private beat = 0

  constructor(
    makeStage: () => Promise<Stage>,
    readonly traits: Traits,
  ) {
    beforeAll(async () => {
      this.stage = await makeStage()
      this.asker = asking(this.stage.layer)
      this.app = await this.stage.launch({ id: "main", title: mainTitle, widgets: [button("beat", "Beat 0")] })
    })
    beforeEach(async () => {
      await this.app.add("main", group("case", "Case"))
      this.afterwards(() => this.app.remove("case"))
      await this.caughtUp()
    })
    afterEach(async () => {
      for (const cleanUp of this.cleanUps.splice(0).reverse()) await cleanUp()
    })
    afterAll(async () => {
      try {
        await this.asker?.dispose()
      } finally {
        await this.stage?.stop()
      }
    })
  }

  /** Runs `cleanUp` after the case, unless the case calls the returned function to run it sooner. */
  afterwards(cleanUp: () => Promise<unknown>) {
    let done: Promise<unknown> | undefined
    const once = () => (done ??= cleanUp())
    this.cleanUps.push(once)
    return once
  }

  /** Calls a tool, on the shared app unless the request names another. */
  ask(tool: ToolName, request: Request = {}): Promise<Json> {
    return this.asker.ask(tool, withOwnApp(request, this.app))
  }

  /** Expects a wait to match. With `change`, it must first keep waiting, and match only once the change is made. */
  async matches(request: Request, change?: () => Promise<unknown>): Promise<Json> {
    const waiting = this.ask("desktop_wait", { timeout_ms: patience, ...request })
    if (change) {
      expect(await Promise.race([waiting, sleep(briefly, "still waiting")])).toBe("still waiting")
      await change()
    }
    const result = await waiting
    expect(result.status, JSON.stringify(result)).toBe("matched")
    return result
  }

  /** Expects a wait to time out, with exactly these reasons for doubt: by default, none. */
  async timesOut(request: Request, gaps: ReadonlyArray<string> = []): Promise<Json> {
    const result = await this.ask("desktop_wait", { timeout_ms: briefly, ...request })
    const reasons = [...new Set(result.gaps?.map((gap: Json) => gap.reason))]
    expect({ status: result.status, reasons }, JSON.stringify(result)).toEqual({ status: "timed_out", reasons: gaps })
    return result
  }

  /** Waits until the tree shows all that the app has done so far: browsers publish theirs late. */
  async caughtUp() {
    const title = `Beat ${++this.beat}`
    await this.app.set("beat", { label: title })
    await this.matches({ until: "element_appears", element: aButton(title), inspect: false })
  }

  add(widget: Widget) {
    return this.app.add("case", widget)
  }

  async show(...widgets: ReadonlyArray<Widget>) {
    for (const widget of widgets) await this.add(widget)
    await this.caughtUp()
  }

  /** Opens a second window, and gives the function that closes it. */
  async open(window: WindowSpec) {
    await this.app.open(window)
    return this.afterwards(async () => {
      await this.app.close(window.id)
      await this.matches({ until: "window_gone", title_contains: window.title })
    })
  }

  /** Opens a dialog over the main window, and gives the function that closes it. */
  async openDialog(dialog: WindowSpec) {
    await this.app.openDialog("main", dialog)
    this.afterwards(() => this.matches({ until: "dialog_gone" }))
    return this.afterwards(() => this.app.close(dialog.id))
  }

  /** Starts another app, with a button "Ready", and waits until it can be read. */
  async launch(title: string) {
    const app = await this.stage.launch({ id: "main", title, widgets: [button("ready", "Ready")] })
    this.afterwards(() => app.quit())
    await this.matches({ until: "element_appears", pid: app.pid, element: aButton("Ready"), inspect: false })
    return app
  }

  /** Keeps renaming a widget "Tick 1", "Tick 2"…, and gives the function that stops it and says its last name. */
  tick(widget: string, everyMs = 40) {
    let isRunning = true
    let count = 0
    const ticking = (async () => {
      while (isRunning) {
        await this.app.set(widget, { label: `Tick ${++count}` })
        await sleep(everyMs)
      }
    })()
    return this.afterwards(async () => {
      isRunning = false
      await ticking
      return `Tick ${count}`
    })
  }

  /** How a request describes the one password field, which the case has given this name. */
  aPassword(title: string) {
    return this.traits.namelessPasswords ? { role: "password_field", any: true } : aField(title)
  }

  /** The identifier that a widget with this id is expected to have. */
  identifierOf(id: string) {
    if (this.traits.noIdentifiers) return undefined
    return this.traits.pathIdentifiers ? expect.stringMatching(new RegExp(`\\.${id}$`)) : id
  }

  /** A window's title, as this stage shows it. */
  titled(title: string) {
    return this.traits.browser ? expect.stringMatching(new RegExp(`^${title} . `)) : title
  }
}
