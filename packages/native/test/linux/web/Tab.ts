import { setTimeout as sleep } from "node:timers/promises"
import { afterAll, beforeAll, expect } from "vitest"
import { appears, end, gone, type Json, patience, patiently, type Room } from "../Room.js"
import { Browser, type Engine } from "./Browser.js"

/** One browser for a suite, and the questions that its cases ask of the page that it shows. */
export class Tab {
  browser!: Browser
  private shown = 0

  constructor(
    readonly room: Room,
    readonly engine: Engine,
  ) {
    beforeAll(async () => {
      this.browser = await Browser.start(room.desktop, engine)
    })
    afterAll(() => this.browser && end(this.browser.child))
  }

  get app() {
    return { pid: this.browser.pid }
  }

  get isWebKit() {
    return this.engine.startsWith("WebKit")
  }

  /** Resolves once the page can be read. It gets a last line that no earlier page had, to tell when that is. */
  async show(html: string) {
    const mark = `End of page ${++this.shown}.`
    await this.browser.show(`${html}<p>${mark}</p>`)
    await this.holds(mark)
  }

  holds(text: string, more = {}) {
    return this.room.matches({ ...this.app, until: "text_contains", text, ...more })
  }

  has(element: object, more = {}) {
    return this.room.matches({ ...this.app, ...appears(element), ...more })
  }

  /** Expects that a text, or an element, is certainly not there. */
  lacks(sought: string | object, more = {}) {
    return this.room.matches({ ...this.app, ...goneOf(sought), ...more })
  }

  /** Expects that a text, or an element, is neither found nor gone, for these reasons. */
  async doubts(sought: string | object, reasons: ReadonlyArray<string>, more = {}) {
    return this.room.timesOut({ ...this.app, ...goneOf(sought), ...more }, reasons)
  }

  async lines(more = {}): Promise<Array<string>> {
    const read = () =>
      this.room.ask("desktop_read", { ...this.app, scope: { role: "document", title: "Page" }, ...more })
    await expect.poll(async () => (await read()).text, patiently).toBeTruthy()
    return (await read()).text.split("\n")
  }

  /** Starts a wait for something to go, and resolves once that wait has seen it. It ends with the test. */
  async awaitGoing(sought: string | object) {
    const stopped = new AbortController()
    const request = { ...this.app, ...goneOf(sought), timeout_ms: Math.min(45_000, patience * 3) }
    const ended: Promise<Json> = this.room.asker.ask("desktop_wait", request, stopped).catch((error) => error)
    this.room.afterTest(() => stopped.abort())
    // Reads that begin later, of the same window, end no sooner than the wait's own first ones.
    for (let round = 0; round < 3; round++) await this.room.ask("desktop_read", this.app)
    return {
      matches: async () => expect(await ended).toMatchObject({ status: "matched", match: { seen: true } }),
      /** Expects that it is still waiting after this long, and after a few more looks. */
      goesOnFor: async (ms: number) => {
        const looks = sleep(ms).then(() => this.room.ask("desktop_read", this.app))
        expect(await Promise.race([ended, looks.then(() => "waiting")])).toBe("waiting")
      },
    }
  }
}

const goneOf = (sought: string | object) =>
  typeof sought === "string" ? { until: "text_gone", text: sought } : gone(sought)
