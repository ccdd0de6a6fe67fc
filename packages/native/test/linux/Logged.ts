import type { ChildProcess } from "node:child_process"
import { createInterface } from "node:readline"
import { afterAll, beforeAll, beforeEach, expect } from "vitest"
import { appears, end, type Json, type Room } from "./Room.js"

export interface Program {
  readonly command: ReadonlyArray<string>
  readonly debian13?: boolean
}

type Request = { readonly do: string; readonly [field: string]: unknown }

/** One app for a suite, which prints a line for each thing that is done to it. */
export class Logged {
  private child!: ChildProcess
  private readonly lines: Array<string> = []

  constructor(
    private readonly room: Room,
    { command: [program = "", ...args], debian13 }: Program,
    ready: object,
  ) {
    beforeAll(async () => {
      const env = { QT_FORCE_STDERR_LOGGING: "1" }
      this.child = room.desktop.spawn(program, args, { debian13, env, stdio: ["ignore", "pipe", "pipe"] })
      const { stderr, stdout } = this.child
      if (stdout) createInterface(stdout).on("line", (line) => this.lines.push(line))
      // QML's console prints among Qt's own warnings.
      if (stderr) createInterface(stderr).on("line", (line) => this.lines.push(...(/(?<=^qml: ).*/.exec(line) ?? [])))
      await this.shows(ready)
    })
    beforeEach(() => {
      this.lines.length = 0
    })
    afterAll(() => end(this.child))
  }

  get target() {
    return { pid: this.child.pid }
  }

  shows(element: object) {
    return this.room.matches({ ...this.target, ...appears(element) })
  }

  send(request: Request): Promise<Json> {
    return this.room.ask("desktop_act", { ...this.target, ...request })
  }

  /** Expects that the action is confirmed. */
  async act(request: Request) {
    const result = await this.send(request)
    expect(result.confirmed, JSON.stringify(result)).toBe(true)
    return result
  }

  /** Expects that the app has printed these lines, and no others, since the last such check. */
  async got(...lines: Array<string>) {
    await expect.poll(() => this.lines, { timeout: 3000 }).toEqual(lines)
    this.lines.length = 0
  }

  /** For typing, which passes through other values on its way. */
  async endedWith(line: string) {
    await expect.poll(() => this.lines.at(-1), { timeout: 3000 }).toBe(line)
    this.lines.length = 0
  }
}
