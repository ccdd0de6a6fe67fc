import { existsSync, readFileSync, writeFileSync } from "node:fs"
import { join } from "node:path"
import { fileURLToPath } from "node:url"
import { expect } from "vitest"
import { aButton, appears, type Json, patiently, type Room } from "../../packages/native/test/linux/Room.js"

const script = fileURLToPath(new URL("receiver.py", import.meta.url))

/** A window that writes down the keys and clicks that it gets. It lasts as long as its desktop. */
export class Receiver {
  private forgotten = 0

  private constructor(
    readonly target: { readonly pid: number },
    private readonly log: string,
  ) {}

  /** The length of its title sets its width, by which GNOME's windows are told apart. */
  static async start(room: Room, gtk: 3 | 4, title: string, env: Record<string, string | undefined> = {}) {
    const log = join(room.desktop.home, `${title}.log`)
    const { pid } = room.desktop.spawn("python3", [script, String(gtk), title, log], { debian13: true, env })
    const target = { pid: pid as number }
    await room.matches({ ...target, until: "window_appears" })
    if (!env.NO_AT_BRIDGE) await room.matches({ ...target, ...appears(aButton("Pad")) })
    return new Receiver(target, log)
  }

  /** What it has written down of one kind, since it was last told to forget. */
  got(kind: "text" | "key" | "press" | "button time" | "motion" | "close" | "tooltip" | "obeyed"): Array<Json> {
    const lines = this.lines().slice(this.forgotten)
    return lines.map((line) => JSON.parse(line)).flatMap(([each, value]) => (each === kind ? [value] : []))
  }

  get text() {
    return this.got("text").join("")
  }

  /** Without the modifier keys themselves. */
  get chords() {
    return this.got("key").filter((name) => !/(_[LR]|Caps_Lock)$/.test(name))
  }

  forget() {
    this.forgotten = this.lines().length
  }

  async tell(command: "stubborn" | "yielding" | "minimize" | "menu" | "tooltip" | "no tooltip" | "on top") {
    const before = this.got("obeyed").length
    writeFileSync(`${this.log}.in`, command)
    await expect.poll(() => this.got("obeyed").length, patiently).toBe(before + 1)
  }

  private lines() {
    return existsSync(this.log) ? readFileSync(this.log, "utf8").split("\n").slice(0, -1) : []
  }
}
